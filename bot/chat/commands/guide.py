"""`/help`: three things to do, and pages to look things up in."""

from collections.abc import Callable

import discord
from discord import ButtonStyle, app_commands

from bot.chat import markup
from bot.chat.cards import share
from bot.chat.cards.card import Button, Card, Menu, embed
from bot.chat.cards.race import play_today
from bot.chat.requests.dispatcher import served
from bot.chat.requests.request import Answer, InPlace, Request
from bot.host.moderation.privacy import Operator
from bot.host.servers.modes import Mode
from bot.picture import TOKEN_SYMBOLS
from bot.text.language import N_, _
from bot.text.modes import mode_line, mode_name
from bot.text.rules import explain, finish_line
from engine import Dice, Finish
from engine.house_rules import HOUSE_RULES


def _playing(_request: Request) -> list[str]:
    return [
        _("Race to the last square. Ladders carry you up, and snakes slide you down."),
        "",
        _("🎲 `/newgame` opens a game for up to six, or for you and a computer."),
        _("⚔️ `/challenge` asks a friend to a duel."),
        _("🏃 `/daily` is today's race. Play it alone, any time, for points."),
    ]


def _commands(_request: Request) -> list[str]:
    return [
        _("**Play:** `/newgame`, then `/join` or `/addbot`, `/start`, and `/roll` or the button."),
        _("**In a game:** `/status` shows the board. `/leave`, `/pause`, `/resume`, `/endgame`."),
        _("**With a crowd:** `/race` has everyone play at once. `/daily` is a new race each day."),
        _("**In a race:** three throws lie out. Take one, and the other two stay for next turn."),
        _("**To improve:** `/practice` judges each pick, on a past daily's board."),
        _("**Team events:** `/tilerace create`, then `/join`, `/roll` and `/submit`."),
        _("**Afterwards:** `/leaderboard`, `/stats`, `/history`, `/replay`, `/verify`."),
        _("**Boards:** `/boards list` and `/boards show`."),
        _("**Moderators:** `/unseat`, `/snakesmod`, `/settings`, `/boards add`."),
        _("**Your data:** `/forgetme` erases it."),
        "",
        _("Miss your turn and I roll for you; miss three in a row and you are out."),
    ]


def _rules(_request: Request) -> list[str]:
    return [
        _("Everyone starts off the board, on 0. Roll, walk, and take any jump where you stop."),
        "",
        *(f"**{mode_name(mode)}:** {mode_line(mode)}" for mode in Mode),
        "",
        _("**The finish**, chosen with `finish`:"),
        *(f"• `{finish}` {finish_line(finish)}" for finish in Finish),
    ]


def _house_rules(_request: Request) -> list[str]:
    return [
        _("**House rules**, each an option of `/newgame`:"),
        *(f"• `{name}` {' '.join(explain(name, Dice()))}" for name in HOUSE_RULES),
    ]


def _points(_request: Request) -> list[str]:
    return [
        _("**Points:** one for each person you beat, up to three a week from any one of them."),
        _(
            "The daily and game night earn points too: 3 for par, 4 for one under, 5 for better, "
            "2 for one or two over, and 1 for any other finish."
        ),
        _("A tie goes to the better win rate in games, and then to whoever got there first."),
        _(
            "**Daily streak:** the days on which you finished `/daily`. It ends when you miss two "
            "days in a row."
        ),
    ]


def _symbols(_request: Request) -> list[str]:
    return [
        _("`10 → 15 🪜 23` is a walk from 10 to 15, and then a ladder up to 23."),
        "",
        _("🪜 A ladder goes up, and 🐍 a snake goes down."),
        _("🤸 A trampoline goes 3 forward, and 🐊 a crocodile 2 back."),
        _("↩️ A bounce back from the last square."),
        _("🛡️ A Shield and ⚡ a Double, shown beside whoever holds them."),
        _(
            "{tokens} The players, alike in the text and the picture.",
            tokens="".join(TOKEN_SYMBOLS),
        ),
        _("In the picture, a ring marks whose turn it is, and dots trace a person's last move."),
        _("With `choice` or `pool`, a numbered badge marks where each throw on offer ends."),
        _(
            "In a run's row, {best} is a best pick, {weak} a weaker one, and {none} not judged.",
            best=share.BEST,
            weak=share.WEAK,
            none=share.NO_VERDICT,
        ),
    ]


def _odds(_request: Request) -> list[str]:
    return [
        _("The percentage beside each player is their exact chance to win from here."),
        _(
            "It counts every way that the dice could fall, and whose turn it is. So a player "
            "further back can be the favourite, with ladders ahead or snakes behind them."
        ),
        _("With `choice` it assumes best picks, and ignores the throws on offer."),
        _("A Tactics duel has exact odds too, for best picks by both, and a review at its end."),
        _("Other games with `bump`, `power_ups` or `pool` have no exact chance, so show none."),
        _("Nobody can change the dice once a game starts, and `/verify` checks them afterwards."),
        "",
        _("**Par** is how many turns the best picks take on average. Races round it."),
        _("**Turns lost** is how many turns your weaker picks cost, on average."),
        _("**Luck** is how many turns your throws saved, against average ones."),
        _("So your turns are par, plus turns lost, minus luck."),
        _("**Skill** is 100 for the best picks, and 0 for picks made at random."),
    ]


def _privacy(request: Request) -> list[str]:
    """This page and the next must say the same as docs/privacy.md."""
    operator, application = (
        request.services.privacy.operator,
        request.interaction.client.application,
    )
    assert application is not None  # Logging in fetched it.
    link = operator.policy_url or application.privacy_policy_url
    return [
        _(
            "**Operator:** {contact}. Write to them to report a problem, or for a copy or "
            "correction of your data.",
            contact=_contact(operator, application),
        ),
        *([_("**The operator's privacy policy:** {link}", link=link)] if link else []),
        "",
        _(
            "**What is stored:** your user id and display name; your games, runs, results and "
            "totals; any ban, pause or champion's role of yours; and each server's settings and "
            "boards."
        ),
        _("That includes your points, your daily streak, and each week, month or season you won."),
        _(
            "**In a tile race:** your team, your rolls, your notes and your verdicts. Moderators "
            "can download those. A proof's picture stays in its Discord message, which a "
            "moderator can delete."
        ),
        _(
            "**Your avatar** is drawn on your token. I hold it in memory for up to a day, and "
            "never store it. `/forgetme` drops it at once."
        ),
        _(
            "A server's managers can download its leaderboard, with names, user ids, "
            "skill and days played."
        ),
        _(
            "**Who sees it:** the operator, and the members of the same server. I send it to "
            "nobody but Discord. I cannot read a channel's messages."
        ),
    ]


def _erasing(request: Request) -> list[str]:
    operator = request.services.privacy.operator
    return [
        _(
            "**Erasing:** `/forgetme` erases your id, names and results on every server. Your "
            "games stay, with nobody named."
        ),
        _(
            "So that erasing is no way to cheat, a ban stays, and so do the champion's role, your "
            "entry in an open race and the week's cap on points, until each ends."
        ),
        _("A moderator's action and its reason are kept until they are posted, a week at most."),
        _("A server's data is deleted 30 days after I am removed from it."),
        _("**Backups:** erased data stays in a backup until that backup is deleted."),
        *(
            [_("Daily backups kept: {count}", count=operator.backups_kept)]
            if operator.backups_kept
            else []
        ),
    ]


def _contact(operator: Operator, application: discord.AppInfo) -> str:
    if operator.contact:
        # Not `markup.plain`, which would break an email address or a link.
        return discord.utils.escape_markdown(operator.contact)
    # If a team owns the application, its `owner` is a stand-in that nobody can write to.
    team = application.team
    owner = team.owner if team else application.owner
    if owner is None:
        return markup.plain(team.name if team else application.name)
    return f"{markup.plain(owner.name)} (<https://discord.com/users/{owner.id}>)"


# Buttons and menus that are already posted carry these keys, so they must not change.
_PAGES: dict[str, tuple[str, Callable[[Request], list[str]]]] = {
    "playing": (N_("How to play"), _playing),
    "commands": (N_("Commands"), _commands),
    "rules": (N_("Rules"), _rules),
    "house": (N_("House rules"), _house_rules),
    "points": (N_("Points"), _points),
    "symbols": (N_("Symbols"), _symbols),
    "odds": (N_("Odds"), _odds),
    "privacy": (N_("Privacy and contact"), _privacy),
    "erasing": (N_("Erasing your data"), _erasing),
}


def _page(request: Request, shown: str) -> Card:
    title, lines = _PAGES[shown]
    heading = f"🐍 {_('Snakes and Ladders') if shown == 'playing' else _(title)}"
    pages = Menu(("help",), {key: _(label) for key, (label, _lines) in _PAGES.items()}, shown)
    to_do = (
        Button(_("New game"), ("newgame",), ButtonStyle.primary, "🎲"),
        Button(_("Challenge a friend"), ("whom",), ButtonStyle.primary, "⚔️"),
        play_today(),
    )
    buttons = to_do if shown == "playing" else ()
    return Card(embed=embed(heading, lines(request)), buttons=buttons, menus=(pages,))


@app_commands.command(name="help", description=N_("How to play"))
@served(private=True)
async def guide(request: Request) -> Answer:
    return _page(request, "playing")


async def turn_page(request: Request, page: str) -> Answer:
    return InPlace(_page(request, page))
