"""A game is a value: a command gives a new game and its events, or raises `Refusal`."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple, assert_never

from engine import events
from engine.board import Board
from engine.commands import Command, End, Join, Leave, Pause, Reason, Refusal, Resume, Roll, Start
from engine.dice import Dice, Faces, Throws
from engine.events import EndCause, Event, PauseCause, PlayerId
from engine.house_rules import kind_of_throw, offer_of, rolls_for
from engine.move import Move
from engine.movement import play_out
from engine.offers import Table
from engine.phases import Phase, require_allowed
from engine.power_ups import PowerUp, PowerUpSquares
from engine.rollers import Roller
from engine.rules import MAX_PLAYERS, MAX_ROLLS, MIN_PLAYERS, Rules


@dataclass(frozen=True, slots=True)
class Player:
    id: PlayerId
    token: int
    square: int = 0
    held: tuple[PowerUp, ...] = ()
    turns: int = 0


class Outcome(NamedTuple):
    game: "Game"
    events: tuple[Event, ...]


class Pick(NamedTuple):
    """One way to play a throw that lies out. `left` has the throws that then stay."""

    roll: Roll
    faces: Faces
    end: int
    again: bool
    left: Throws


@dataclass(frozen=True, slots=True)
class Game:
    """Made by `new_game`, which checks the board.

    `players` are in turn order once the game has started, and `turn` indexes them. `step` rises
    with every roll and change of turn, so it tells a late request from a current one. With
    `choice` or `pool`, `throws` are those that the player on turn chooses from.
    """

    board: Board
    rules: Rules
    power_ups: PowerUpSquares = ()
    phase: Phase = Phase.WAITING
    players: tuple[Player, ...] = ()
    turn: int = 0
    on_bonus: bool = False
    rolls: int = 0
    step: int = 0
    pause_cause: PauseCause | None = None
    end_cause: EndCause | None = None
    winner: PlayerId | None = None
    throws: tuple[Faces, ...] = ()

    @property
    def current(self) -> Player:
        """The player on turn, in a game that is playing or paused."""
        return self.players[self.turn]

    @property
    def allowed_rolls(self) -> tuple[Roll, ...]:
        """What the player on turn may do, with plain rolls first."""
        if self.phase is not Phase.PLAYING:
            return ()
        rolls = rolls_for(self.rules, self.current.id, self.current.held)
        return tuple(pick.roll for pick in _distinct_picks(self, rolls)) if self.throws else rolls

    @property
    def picks(self) -> tuple[Pick, ...]:
        """The same, each with where it ends. Empty if no throws lie out, so that the player rolls.

        Picks that come to the same in every way are listed once.
        """
        if self.phase is not Phase.PLAYING:
            return ()
        return _distinct_picks(self, rolls_for(self.rules, self.current.id, self.current.held))

    @property
    def left_over(self) -> Throws:
        """The throws that the last roll left lying. They are the first of `throws`."""
        offer = offer_of(self.rules)
        return offer.stay(self.throws[:-1]) if offer and self.rolls else ()

    @property
    def new_throws(self) -> Throws:
        return self.throws[len(self.left_over) :]

    def player(self, player_id: PlayerId) -> Player:
        for player in self.players:
            if player.id == player_id:
                return player
        raise Refusal(Reason.NOT_SEATED)

    def play(self, command: Command, roller: Roller) -> Outcome:
        game, happened = self._play(command, roller)
        if game.step != self.step or game.phase is Phase.FINISHED:
            game = show_throws(game, roller)
        return Outcome(game, happened)

    def _play(self, command: Command, roller: Roller) -> Outcome:
        require_allowed(self.phase, type(command))
        match command:
            case Join():
                return _join(self, command.player)
            case Leave():
                return _leave(self, command)
            case Start() if self.phase is Phase.WAITING:
                return _start(self, roller)
            case Roll():
                return _roll(self, command, roller)
            case Pause(cause):
                paused = replace(self, phase=Phase.PAUSED, pause_cause=cause)
                return Outcome(paused, (events.GamePaused(cause),))
            case Start() | Resume():
                resumed = replace(self, phase=Phase.PLAYING, pause_cause=None)
                return Outcome(resumed, (events.GameResumed(),))
            case End(cause):
                return _end(self, cause)
            case _:
                assert_never(command)


def next_dice(game: Game) -> Dice:
    return game.rules.dice_for(game.board.size - game.current.square)


def try_move(game: Game, faces: Faces, double: bool, *, trial: bool = False) -> Move:
    """Where these faces would take the player on turn."""
    player = game.current
    others = {other.id: other.square for other in game.players if other is not player}
    move = Move(game.board, game.rules, faces, player.square, player.id, player.held, double)
    move.power_ups, move.others, move.trial = game.power_ups, others, trial
    return play_out(move)


def pick_of(game: Game, roll: Roll) -> Pick:
    """For a roll that names one of the throws on offer."""
    return _pick(game, roll)[0]


def _pick(game: Game, roll: Roll) -> tuple[Pick, Move]:
    offer, keep = offer_of(game.rules), roll.keep or 0
    assert offer
    move = try_move(game, game.throws[keep], roll.double, trial=True)
    left = offer.stay(game.throws[:keep] + game.throws[keep + 1 :])
    return Pick(roll, move.faces, move.square, move.again, left), move


def _distinct_picks(game: Game, rolls: tuple[Roll, ...]) -> tuple[Pick, ...]:
    picks: dict[object, Pick] = {}
    for roll in rolls:
        for keep in range(len(game.throws)):
            pick, move = _pick(game, Roll(roll.player, roll.double, keep))
            bumps = any(isinstance(event, events.PlayerBumped) for event in move.events)
            left = Counter(kind_of_throw(game.rules, faces) for faces in pick.left)
            picks.setdefault(
                (pick.end, move.held, pick.again, bumps, frozenset(left.items())), pick
            )
    return tuple(picks.values())


def show_throws(game: Game, roller: Roller) -> Game:
    """Deals the throws of the roll that has come up, where the rules lay any out."""
    if not (offer := offer_of(game.rules)):
        return game
    if game.phase is Phase.FINISHED:
        return replace(game, throws=())
    squares_left = game.board.size - game.current.square
    table = Table(game.rules, game.throws, squares_left, game.rolls, game.step)
    return replace(game, throws=offer.deal(table, roller))


def _throw(game: Game, command: Roll, roller: Roller) -> tuple[Faces, Throws, list[Event]]:
    """The throw to play, those that stay, and the events that say what became of the others."""
    if command.keep is not None and command.keep not in range(len(game.throws)):
        raise Refusal(Reason.NOT_ON_OFFER)
    if not (offer := offer_of(game.rules)):
        return roller.roll(next_dice(game), game.rolls + 1), (), []
    if command.keep is None and len(_distinct_picks(game, (command,))) > 1:
        raise Refusal(Reason.KEEP_ONE)
    keep = command.keep or 0
    others = game.throws[:keep] + game.throws[keep + 1 :]
    return game.throws[keep], offer.stay(others), offer.tell(command.player, others)


def _join(game: Game, player_id: PlayerId) -> Outcome:
    if any(player.id == player_id for player in game.players):
        raise Refusal(Reason.ALREADY_SEATED)
    if len(game.players) >= game.rules.max_players:
        raise Refusal(Reason.LOBBY_FULL)
    token = min(set(range(MAX_PLAYERS)) - {player.token for player in game.players})
    joined = replace(game, players=(*game.players, Player(player_id, token)))
    return Outcome(joined, (events.PlayerJoined(player_id, token),))


def _leave(game: Game, command: Leave) -> Outcome:
    place = game.players.index(game.player(command.player))
    left = events.PlayerLeft(command.player, command.cause)
    game = replace(game, players=game.players[:place] + game.players[place + 1 :])
    if game.phase is Phase.WAITING:
        return Outcome(game, (left,)) if game.players else _end(game, EndCause.DESERTED, left)
    if len(game.players) == 1:
        return _win(replace(game, turn=0, step=game.step + 1), left, forfeit=True)
    if place == game.turn:
        return _give_turn(replace(game, step=game.step + 1), place, left)
    return Outcome(replace(game, turn=game.turn - (place < game.turn)), (left,))


def _start(game: Game, roller: Roller) -> Outcome:
    if len(game.players) < MIN_PLAYERS:
        raise Refusal(Reason.TOO_FEW_PLAYERS)
    players = tuple(game.players[place] for place in roller.order(len(game.players)))
    started = replace(game, phase=Phase.PLAYING, players=players, step=game.step + 1)
    return _give_turn(started, 0, events.GameStarted(tuple(player.id for player in players)))


def _roll(game: Game, command: Roll, roller: Roller) -> Outcome:
    player = game.player(command.player)
    if player is not game.current:
        raise Refusal(Reason.NOT_YOUR_TURN)
    if Roll(player.id, command.double) not in rolls_for(game.rules, player.id, player.held):
        raise Refusal(Reason.NO_DOUBLE)
    faces, lying, told = _throw(game, command, roller)
    move = try_move(game, faces, command.double)
    mover = Player(
        player.id, player.token, move.square, move.held, player.turns + (not game.on_bonus)
    )
    sent = {hop.player: hop.end for hop in move.events if isinstance(hop, events.Hop)}
    players = tuple(
        mover if p is player else replace(p, square=sent[p.id]) if p.id in sent else p
        for p in game.players
    )
    game = replace(
        game,
        throws=lying,
        players=players,
        on_bonus=move.again,
        rolls=game.rolls + 1,
        step=game.step + 1,
    )
    happened = (events.DiceRolled(player.id, faces), *told, *move.events)
    if move.square == game.board.size:
        return _win(game, *happened, forfeit=False)
    if game.rolls >= MAX_ROLLS:
        return _end(game, EndCause.TOO_LONG, *happened)
    return Outcome(game, happened) if move.again else _give_turn(game, game.turn + 1, *happened)


def _give_turn(game: Game, place: int, *before: Event) -> Outcome:
    game = replace(game, turn=place % len(game.players), on_bonus=False)
    return Outcome(game, (*before, events.TurnStarted(game.current.id)))


def _win(game: Game, *before: Event, forfeit: bool) -> Outcome:
    winner = game.current
    won = replace(game, phase=Phase.FINISHED, pause_cause=None, winner=winner.id)
    return Outcome(won, (*before, events.GameWon(winner.id, winner.turns, forfeit)))


def _end(game: Game, cause: EndCause, *before: Event) -> Outcome:
    ended = replace(game, phase=Phase.FINISHED, pause_cause=None, end_cause=cause)
    return Outcome(ended, (*before, events.GameEnded(cause)))
