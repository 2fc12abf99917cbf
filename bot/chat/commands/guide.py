"""`/help`."""

from discord import app_commands

from bot.chat.cards.card import Card, embed
from bot.chat.reception import served
from bot.chat.visit import Visit
from bot.text.language import N_, _


@app_commands.command(name="help", description=N_("How to play"))
@served(private=True)
async def guide(visit: Visit) -> None:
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
    await visit.reply.send(Card(embed=embed("🐍 " + _("Snakes and Ladders"), lines)), private=True)
