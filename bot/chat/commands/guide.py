"""`/help`."""

from discord import app_commands

from bot.chat.cards.card import Card, embed
from bot.chat.requests.dispatcher import served
from bot.chat.requests.request import Answer, Request
from bot.text.language import N_, _


@app_commands.command(name="help", description=N_("How to play"))
@served(private=True)
async def guide(request: Request) -> Answer:
    lines = [
        _("Race to the last square. Ladders carry you up, and snakes slide you down."),
        "",
        _("**Play:** `/newgame`, then `/join` or `/addbot`, `/start`, and `/roll` or the button."),
        _("**In a game:** `/status` shows the board. `/leave`, `/pause`, `/resume`, `/endgame`."),
        _("**Afterwards:** `/leaderboard`, `/stats`, `/history`, `/replay`, `/verify`."),
        _("**Boards:** `/boards list` and `/boards show`."),
        _("**Moderators:** `/unseat`, `/snakesmod`, `/settings`, `/boards add`."),
        _("**Your data:** `/forgetme` erases it."),
        "",
        _("Miss your turn and I roll for you; miss three in a row and you are out."),
    ]
    return Card(embed=embed("🐍 " + _("Snakes and Ladders"), lines))
