"""Why something was refused in a tile race."""

from bot.host.denial import Why
from bot.text.language import N_
from engine import Reason

WORDS: dict[Reason | Why, str] = {
    Why.TILE_RACE_HERE: N_("This channel has a tile race. `/status` shows it."),
    Why.NO_TILE_RACE: N_(
        "This channel has no tile race. A moderator can open one with `/tilerace create`."
    ),
    Why.TILES_NEED_THE_CHANNEL: N_(
        "A tile race is its channel's game, so wait until this channel is free, or use another."
    ),
    Why.TILES_NEED_POSTS: N_(
        "A tile race needs me to post in {channel}. I need these permissions there: {permissions}."
    ),
    Why.TILES_NEED_TASKS: N_("Attach a `file` of tasks, or pick a `starter`, but not both."),
    Why.TOO_MANY_TILE_RACES: N_("A server can have {most} tile races at a time."),
    Why.TILES_NOT_STARTED: N_(
        "The tile race has not started. A moderator starts it with `/start`."
    ),
    Why.TILES_STARTED: N_("The tile race has started already."),
    Why.TILES_CLOSED: N_("The tile race has closed."),
    Why.TILES_PAUSED: N_("The tile race is paused until a moderator resumes it."),
    Why.TILES_NOT_PAUSED: N_("The tile race is not paused."),
    Why.NO_TEAMS: N_("Nobody has joined yet. Members join with `/join`."),
    Why.BAD_NAME: N_(
        "A name needs 1 to {most} characters that can be seen, and cannot start with #."
    ),
    Why.NO_SUCH_TEAM: N_("There is no such team. Pick one of those that I suggest."),
    Why.TEAM_FULL: N_("That team is full. The most in a team is {most}."),
    Why.TOO_MANY_TEAMS: N_("The race is full. The most teams is {most}."),
    Why.IN_THAT_TEAM: N_("That changes nothing: it is the same team."),
    Why.TEAMS_ARE_FIXED: N_("Only a moderator can put you in a team now."),
    Why.NO_TEAM: N_("You have no team in this race. Join with `/join`."),
    Why.NOT_YOUR_TEAM: N_("That button is another team's. `/status` shows yours."),
    Why.TARGET_HAS_NO_TEAM: N_("That member has no team in this race."),
    Why.OWN_TEAM: N_("You cannot judge or move your own team. Ask another moderator."),
    Why.TEAM_HAS_MOVED_ON: N_(
        "That button is out of date, so nothing changed. `/status` shows where your team stands."
    ),
    Why.JUST_ROLLED: N_("Your team has just rolled, so this roll was not made."),
    Why.ROLL_FIRST: N_("Your team has no task to do. Roll with `/roll`."),
    Why.TASK_FIRST: N_(
        "Your team has a task to do first. `/status` shows it, and `/submit` sends the proof."
    ),
    Why.PROOF_WAITS: N_(
        "Your team's proof is waiting for a verdict. You are pinged when it comes."
    ),
    Why.TEAM_FINISHED: N_("Your team has finished."),
    Why.MUST_WAIT: N_("Your team can roll again {when}."),
    Why.NO_REROLL: N_("Your team has no reroll to spend here."),
    Why.TOO_MANY_PROOFS: N_("Your team has sent too many proofs in this race."),
    Why.PROOF_IS_EMPTY: N_("A proof needs a picture, a note, or both."),
    Why.NOT_A_PICTURE: N_("That is not a picture. Send a PNG, JPEG, GIF or WebP file."),
    Why.PICTURE_TOO_LARGE: N_(
        "That picture is over {most} MB. Send a smaller one, such as a screenshot of it."
    ),
    Why.PROOF_IS_SETTLED: N_("That proof is no longer waiting."),
    Why.NO_SUCH_SQUARE: N_("The squares run from 1 to {most}."),
    Why.NO_TASK_ON_A_JUMP: N_(
        "A snake or a ladder starts on that square, so it cannot have a task."
    ),
    Why.NOTHING_TO_EDIT: N_(
        "Give something to change. To change a task, give both `square` and `task`."
    ),
    Why.DEADLINE_HAS_PASSED: N_(
        "The race has already lasted longer than that. `/endgame` ends it now."
    ),
}
