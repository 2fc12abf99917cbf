"""Why something was refused, and what to do instead."""

from collections.abc import Iterator, Mapping
from typing import Any

from bot.host.denial import Denied, Why
from bot.host.next_steps import NextSteps
from bot.text import tile_refusals
from bot.text.advice import advice
from bot.text.events import Namer
from bot.text.language import N_, _
from engine import Reason, Refusal
from engine.problems import Problem

_WORDS: dict[Reason | Why, str] = {
    Reason.NOT_STARTED: N_("The game has not started."),
    Reason.ALREADY_STARTED: N_("The game has already started."),
    Reason.PAUSED: N_("The game is paused."),
    Reason.NOT_PAUSED: N_("The game is not paused."),
    Reason.FINISHED: N_("That game is over."),
    Reason.ALREADY_SEATED: N_("You already have a seat."),
    Reason.NOT_SEATED: N_("You have no seat in this game."),
    Reason.LOBBY_FULL: N_("The lobby is full."),
    Reason.TOO_FEW_PLAYERS: N_("A game needs at least two players."),
    Reason.NOT_YOUR_TURN: N_("It is not your turn."),
    Reason.NO_DOUBLE: N_("You hold no Double. Roll without it."),
    Reason.KEEP_ONE: N_("Keep one of your throws."),
    Reason.NOT_ON_OFFER: N_("That throw is not on offer."),
    Why.NO_CHOICE: N_("This game has no throws to pick from. Use `/roll` alone."),
    Why.NO_REVIEW: N_("Only its players have a review of this game."),
    Why.NO_GAME: N_("There is no game in this channel."),
    Why.GAME_HERE: N_("There is already a game in this channel."),
    Why.OLD_BUTTON: N_("That button is old, so nothing happened."),
    Why.DAMAGED: N_("This game's record is damaged, so it was set aside."),
    Why.NEWER_RELEASE: N_(
        "A newer release of the bot saved this game, so I cannot open it. It is safe, and goes on "
        "once the bot is upgraded."
    ),
    Why.BUSY: N_("I am busy just now, so nothing happened. Try again in a moment."),
    Why.COOLDOWN: N_("You used that a moment ago. Try again in {seconds} s."),
    Why.SERVERS_ONLY: N_("Games are played in a server's channels. Try it there."),
    Why.CHANNEL_NOT_ALLOWED: N_("Games are not allowed in this channel. Try {channels}."),
    Why.CHANNEL_HIDDEN: N_("You cannot view that channel. Pick one that you can."),
    Why.BANNED: N_("A moderator has stopped you from playing on this server. Ask them about it."),
    Why.NOT_BANNED: N_("That member is not banned from playing, so there is nothing to undo."),
    Why.ALREADY_BANNED: N_(
        "That member is already banned. To change how long, use `/snakesmod unban` first."
    ),
    Why.BOTS_DO_NOT_PLAY: N_(
        "Bots do not play, so they need no ban. `/unseat` takes out a computer."
    ),
    Why.LOG_UNWRITABLE: N_(
        "Nothing was changed: to write in that log channel I need these permissions there: "
        "{permissions}."
    ),
    Why.NO_CHANNEL_TO_TRY: N_(
        "Games are not allowed in this channel. A server manager chooses where they are, in the "
        "bot's settings."
    ),
    Why.BARRED: N_("You were unseated from this game, so you cannot rejoin it. Join the next one."),
    Why.LOBBY_WORN_OUT: N_("This lobby has been changed too many times."),
    Why.NO_THREAD_HERE: N_(
        "A thread can be opened only in a text channel. Leave out `thread` to play here."
    ),
    Why.BOT_LACKS_FOR_THREAD: N_(
        "To open a thread I need these permissions here: {permissions}. Ask a server manager, or "
        "leave out `thread`."
    ),
    Why.MEMBER_LACKS_FOR_THREAD: N_(
        "To open a thread you need these permissions here: {permissions}. Leave out `thread` to "
        "play in this channel."
    ),
    Why.THREAD_REFUSED: N_(
        "Discord did not open the thread. The server may have too many active ones. Leave out "
        "`thread`, or try again later."
    ),
    Why.HOSTING_TOO_MANY: N_(
        "You already host {most} games on this server. Finish or leave one first."
    ),
    Why.TIMER_RANGE: N_("A timer is {least} to {most} seconds, or 0 for none."),
    Why.TIMER_TOO_LONG: N_(
        "Members of this server can pick a timer of up to {most} seconds in a shared channel. Pick "
        "a shorter one, or use `thread: True` in a text channel for a thread of its own."
    ),
    Why.HOST_ONLY: N_("Only the host or a moderator can do that."),
    Why.MODERATOR_ONLY: N_(
        "Only a moderator can do that: someone with Manage Messages in the channel, Manage Server, "
        "or the moderator role."
    ),
    Why.SERVER_MODERATOR_ONLY: N_(
        "That takes a moderator of the whole server, not of one channel."
    ),
    Why.MANAGER_ONLY: N_("That needs the Manage Server permission. Ask someone who has it."),
    Why.MODERATORS_PAUSE: N_("A moderator paused this game, so only a moderator can resume it."),
    Why.NO_PAUSES_LEFT: N_("You have used both of your pauses. Play on, or ask a moderator."),
    Why.TARGET_NOT_SEATED: N_("That player has no seat in this game."),
    Why.ALREADY_ASKED: N_(
        "You have already asked to end the game. It ends when every player has used `/endgame`."
    ),
    Why.NOT_YOUR_REMATCH: N_("Only its players can call a rematch."),
    Why.NOT_A_RIVAL: N_("Challenge another person, or challenge me to play a computer."),
    Why.LEVEL_OF_A_PERSON: N_("Only a computer has a `level`. Leave it out, or challenge me."),
    Why.RIVAL_CANNOT_PLAY: N_("That member cannot play in this channel."),
    Why.ALREADY_CHALLENGED: N_(
        "You challenged them less than an hour ago. Wait, or let them challenge you."
    ),
    Why.TOO_MANY_CHALLENGES: N_(
        "{most} of your challenges in the last hour were not accepted. Wait, or use `/newgame`."
    ),
    Why.CHALLENGED_ENOUGH: N_("That member has had enough challenges for now. Try again later."),
    Why.NOT_YOUR_CHALLENGE: N_("This challenge is for someone else. `/challenge` makes your own."),
    Why.NOT_ACCEPTED: N_("The duel starts when your rival accepts. `/leave` calls it off."),
    Why.NO_SUCH_BOARD: N_("This server has no board of that name. `/boards list` shows them all."),
    Why.BOARD_NAME: N_("A board's name is 1 to {most} letters, digits, spaces and dashes."),
    Why.BOARD_NAME_TAKEN: N_("A board already has that name. Pick another."),
    Why.BOARD_CHANGED: N_(
        "Nothing was saved, as a newer board has that name. To replace it with your text, press "
        "**Edit** below and send the form again."
    ),
    Why.BOARDS_MODERATOR_ONLY: N_(
        "Only a moderator can add, edit or remove boards: someone with Manage Messages in the "
        "channel, Manage Server, or the moderator role. Anyone can use `/boards list` and "
        "`/boards show`."
    ),
    Why.TOO_MANY_BOARDS: N_("A server can keep {most} boards. Make room with `/boards remove`."),
    Why.TOO_MANY_CHANNELS: N_(
        "Up to {most} channels can be listed. Start again with `/settings clear`."
    ),
    Why.NO_SUCH_GAME: N_("No finished game that you can see has that number. See `/history`."),
    Why.NO_FINISHED_GAME: N_("No game has finished in this channel yet. Pick one from `/history`."),
    Why.NOT_OVER_YET: N_("Number {number} is not over yet. Try again once it is."),
    Why.DAILY_STILL_OPEN: N_(
        "That is today's daily race, which is open until midnight. Try again once it has closed."
    ),
    Why.TOOK_TOO_LONG: N_("That took over {seconds} seconds, so I stopped it. Try again later."),
    Why.NO_SUCH_TIME_ZONE: N_(
        "I do not know that time zone. Write it like `Europe/Paris` or `America/New_York`."
    ),
    Why.NO_SUCH_SEASON: N_("This server is in season {season}. Pick that one or an earlier one."),
    Why.NEWS_UNWRITABLE: N_(
        "Nothing was changed: to post in that news channel I need these permissions there: "
        "{permissions}."
    ),
    Why.NO_RACE: N_("There is no race in this channel."),
    Why.NO_SUCH_WEEKDAY: N_("I do not know that day. Write it like `friday`, or `off` for none."),
    Why.NO_SUCH_TIME: N_("I cannot be sure of that time. Write it like `20:00` or `8pm`."),
    Why.NIGHT_NOT_ALLOWED: N_(
        "Game night needs a channel where games are allowed. `/settings` lists them."
    ),
    Why.NIGHT_PINGS_EVERYONE: N_("I do not ping everyone. Pick a role for those who want to play."),
    Why.MEMBER_CANNOT_PING: N_("You may not ping that role here, so I will not ping it for you."),
    Why.BOT_CANNOT_PING: N_(
        "I may not ping that role. In the role's settings, allow anyone to mention it."
    ),
    Why.NIGHT_TO_COME: N_(
        "Game night starts here before that race would be over. Use fewer `minutes`, or another "
        "channel."
    ),
    Why.RACE_HERE: N_("There is already a race in this channel. Press **Play** on its card."),
    Why.RACE_NEEDS_POSTS: N_(
        "To hold a race I must be able to post here. Ask a server manager to add me to this "
        "channel with these permissions: {permissions}."
    ),
    Why.NO_ROOM_FOR_A_FINAL: N_(
        "A final needs this channel, and it has a game. Leave out `final`, or use another channel."
    ),
    Why.FINAL_TO_COME: N_(
        "This channel is kept for the final of its race. Open your game in another channel, or "
        "with `thread: True`."
    ),
    Why.NOT_A_FINALIST: N_("This final is only for the best six finishers of the race."),
    Why.PAR_TOO_HIGH: N_(
        "That board is too long for a race: its par is {par} turns, and the limit is {most}. Pick "
        "another board, or bigger dice."
    ),
    Why.RACE_FULL: N_("This race is full: {most} have entered."),
    Why.RACE_PAUSED: N_("The race is paused, and its clock with it. A moderator can resume it."),
    Why.RACE_NOT_PAUSED: N_("The race is not paused."),
    Why.ENTRIES_CLOSED: N_("The deadline has passed, so nobody can enter that race now."),
    Why.RACE_OVER: N_("That race is over. Open one with `/race`, or play `/daily`."),
    Why.RACE_ENTERED: N_("Someone has entered this race, so only a moderator can end it."),
    Why.NO_PRACTICE: N_("That board is not open for practice. Try `/practice`."),
    **tile_refusals.WORDS,
    Why.NO_RUN: N_("You did not run in this race."),
    Why.RUN_HAS_NO_SEAT: N_(
        "You are in a race, so you have no seat to give up. You can simply stop playing, or carry "
        "on with `/roll`."
    ),
    Why.OUT_OF_THE_RACE: N_("You were taken out of this race, and cannot enter it again."),
    Why.TARGET_NOT_RUNNING: N_("That player is not in the race."),
    Why.ALREADY_SHARED: N_("You have already shared this run."),
    Why.NOT_SHARED: N_(
        "Your run was not shared: you and I must both be able to post in this channel. Use "
        "`/daily` in another, and share it there."
    ),
    Why.ALREADY_VOID: N_("That has been voided already."),
    Why.NOTHING_TO_VOID: N_("A tile race earns no points, so there is nothing to void."),
    Why.OWN_GAME: N_("You played in it, so another moderator or a server manager must void it."),
    Why.ROLE_CHOOSER_GONE: N_(
        "Whoever set `champion_role` has left the server or used `/forgetme`. Set it again."
    ),
    Why.BOT_NOT_ADDED: N_("This server has my commands but not me. [This link]({link}) adds me."),
    Why.BOT_LACKS_ON_THE_SERVER: N_(
        "I need these permissions: {permissions}. [This link]({link}) grants them."
    ),
    Why.BOT_LACKS_IN_THE_CHANNEL: N_(
        "I need these permissions in {channel}: {permissions}. Allow them in that channel's "
        "settings, or pick another."
    ),
    Why.NIGHT_NEEDS_THE_CHANNEL: N_("It needs a channel where I can post."),
    Why.NIGHT_NEEDS_THE_ZONE: N_("It needs the time zone. Press **Edit** to correct that."),
    Why.ROLE_CHOOSER_UNCHECKED: N_("I could not look up whoever set `champion_role`. {answer}"),
    Why.ROLE_NOT_MADE: N_("I could not create the role. {answer}"),
    Why.ROLE_GONE: N_("The champion's role no longer exists. Choose another in `/settings`."),
    Why.ROLE_NOT_FOR_MEMBERS: N_(
        "Nobody can be given that role: it is everyone's, or it belongs to an app or to boosters."
    ),
    Why.ROLE_HAS_POWERS: N_(
        "A champion's role must not moderate or manage, on the server or in any channel. This one "
        "has: {permissions}."
    ),
    Why.ROLE_UNCHECKED: N_(
        "I cannot check what the champion's role may do in channels that are hidden from me. Give "
        "me View Channel in: {hidden}"
    ),
    Why.ROLE_MODERATES: N_(
        "A role that a champion holds or will hold cannot also be the moderator role."
    ),
    Why.BOT_CANNOT_GIVE_ROLES: N_(
        "To give a role I need the Manage Roles permission. Add it to my role in the server's "
        "settings."
    ),
    Why.ROLE_ABOVE_BOT: N_(
        "I can give only roles below my own. Move my role above it in the server's settings."
    ),
    Why.ROLE_ABOVE_CHOOSER: N_(
        "Whoever sets `champion_role` must be a member with Manage Roles and a higher role. Ask "
        "such a member to set it."
    ),
    Why.STILL_SEATED: N_(
        "You have a seat in a game. Finish it, or `/leave` it there, first: {places}"
    ),
}


def refusal(no: Refusal | Denied, steps: NextSteps, name: Namer) -> str:
    cause, values = (no.reason, {}) if isinstance(no, Refusal) else (no.why, no.values)
    return " ".join([_(_WORDS[cause], **values), *_guesses(values), *advice(cause, steps, name)])


def _guesses(values: Mapping[str, Any]) -> Iterator[str]:
    if suggestions := values.get("suggestions"):
        yield _("Perhaps you mean: {names}.", names=", ".join(f"`{each}`" for each in suggestions))


def problem(fault: Problem) -> str:
    """The problem in words.

    It may quote a user's file, so escape it before showing it as markup.
    """
    words = _(fault.template, **fault.values)
    if not fault.lines:
        return words
    return _("Line {line}: {problem}", line=", ".join(map(str, fault.lines[:10])), problem=words)
