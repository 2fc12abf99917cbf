"""Routes buttons, menus and forms by their ids, so that they work after any restart."""

from functools import partial
from typing import Any

from bot.chat.commands import (
    boards,
    challenge,
    guide,
    history,
    leaderboard,
    lobby,
    moderation,
    play,
    practice,
    privacy,
    races,
    setup,
)
from bot.chat.commands.tiles import organising, proofs, teams
from bot.chat.requests.dispatcher import Handler
from bot.chat.requests.request import Answer, Click, Request, Shown
from bot.host.denial import Denied, Why
from bot.host.games import actions

# Buttons that are already posted carry these names, so no release may change them. The first
# argument of each of these is the id of its game or race.
_IN_PLAY: dict[Shown, dict[str, Handler]] = {
    Shown.ON_THE_BOARD: {
        "join": lobby.take_seat,
        "leave": partial(play.act, action=actions.leave),
        "addbot": lobby.add_computer,
        "start": partial(play.act, action=actions.start),
        "decline": partial(play.act, action=actions.decline),
        "mode": lobby.pick_mode,
        "lobbyboard": lobby.pick_board,
        "resume": partial(play.act, action=actions.resume),
    },
    Shown.AT_A_STEP: {
        "roll": play.roll_click,
        "keep": play.keep_click,
        "double": partial(play.roll_click, double=True),
    },
    Shown.AFTER_THE_END: {
        "rematch": lobby.rematch,
        "replay": history.replay_click,
        "review": history.review_click,
        "highlights": history.highlights_click,
    },
    Shown.ON_A_RACE: {
        "run": races.play,
        "pick": races.pick,
    },
}
_ELSEWHERE: dict[str, Handler] = {
    "myrun": races.own_result,
    "runreview": races.own_review,
    "standings": races.own_standings,
    "daily": races.play_daily,
    "share": races.share,
    "practice": practice.new_board,
    "sameboard": practice.same_board,
    "tryagain": practice.try_again,
    "try": practice.pick,
    "racereplay": history.race_replay_click,
    "page": leaderboard.turn_page,
    "history": history.turn_page,
    "ranking": leaderboard.pick_ranking,
    "period": leaderboard.pick_period,
    "champions": leaderboard.past_champions,
    "csv": leaderboard.send_csv,
    "void": moderation.void_confirmed,
    "help": guide.turn_page,
    "board": boards.pasted,
    "jumps": boards.jumps_click,
    "editboard": boards.edit,
    "removeboard": boards.remove_confirmed,
    "games": moderation.turn_games_page,
    "bans": moderation.turn_bans_page,
    "reset": moderation.reset_confirmed,
    "season": moderation.season_confirmed,
    "forget": privacy.forget_confirmed,
    "setup": setup.open_form,
    "setupform": setup.submitted,
    "newgame": lobby.new_game_click,
    "threadgame": lobby.thread_click,
    "whom": challenge.ask_whom,
    "challenge": challenge.member_picked,
    "dice": leaderboard.dice_click,
    "table": partial(leaderboard.turn_page, by="points", period="season", season="0", page="1"),
    "tilestatus": teams.status,
    "tilelist": teams.list_click,
    "tilefirst": teams.first_roll_click,
    "tileroll": teams.roll_click,
    "tilereroll": teams.reroll_click,
    "tileproof": proofs.open_form,
    "tileform": proofs.form_sent,
    "tileyes": proofs.approve,
    "tileno": proofs.ask_why,
    "tilewhy": proofs.reject,
    "tilequeue": organising.turn_queue_page,
    "tileend": organising.end_confirmed,
    "cancel": privacy.cancelled,
}


async def route(request: Request) -> Answer:
    data = dict(request.interaction.data or {})
    name, *arguments = str(data.get("custom_id", "")).split(":")
    picked: Any = data.get("values", ())
    if name in _ELSEWHERE:
        return await _ELSEWHERE[name](request, *arguments, *picked)
    shown = next((shown for shown, names in _IN_PLAY.items() if name in names), None)
    if not shown or not arguments or not request.interaction.message:
        raise Denied(Why.OLD_BUTTON)
    step = int(arguments[1]) if shown is Shown.AT_A_STEP else None
    request.click = Click(shown, int(arguments[0]), step)
    if shown in (Shown.ON_THE_BOARD, Shown.AT_A_STEP):
        request.game_id = int(arguments.pop(0))
    return await _IN_PLAY[shown][name](request, *arguments, *picked)
