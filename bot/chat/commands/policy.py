"""The privacy policy as `/help` shows it. It must say the same as docs/privacy.md."""

import discord

from bot.chat import markup
from bot.host.moderation.privacy import Operator
from bot.text.language import _


def policy(operator: Operator, application: discord.AppInfo) -> list[str]:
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
            "**Your avatar** is drawn on your token. I hold it in memory for up to a day, and "
            "never store it. `/forgetme` drops it at once."
        ),
        _("A server's managers can download its leaderboard, with names and user ids."),
        _(
            "**Who sees it:** the operator, and the members of the same server. I send it to "
            "nobody but Discord. I cannot read a channel's messages."
        ),
    ]


def erasing(operator: Operator) -> list[str]:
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
