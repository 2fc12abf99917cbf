"""Rules combine freely: what holds for any board, rules and commands."""

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from engine import (
    Board,
    BoardError,
    Dice,
    End,
    Finish,
    Game,
    Join,
    Jump,
    JumpKind,
    Leave,
    Pause,
    Phase,
    Refusal,
    Resume,
    Roll,
    Rules,
    SeededRoller,
    Start,
    events,
    new_game,
)
from engine.game import pick_of
from engine.house_rules import HOUSE_RULES
from engine.strategy import sensible_roll
from storage import codec


@st.composite
def boards(draw):
    size = draw(st.integers(20, 60))
    jumps = []
    for start in draw(st.sets(st.integers(3, size - 3), max_size=8)):
        end = draw(st.sampled_from([start - 2, start + 3]) | st.integers(1, size))
        short = {start - 2: JumpKind.CROCODILE, start + 3: JumpKind.TRAMPOLINE}
        jumps.append(
            Jump(start, end, short.get(end, JumpKind.SNAKE if end < start else JumpKind.LADDER))
        )
    return Board(size, tuple(jumps))


DICE = [*map(Dice.parse, ["d6", "2d6", "d4", "d8", "d12", "d20", "3d4"]), Dice(1, 4, (3, 0, 1, 2))]
SWITCHES = dict.fromkeys(HOUSE_RULES, st.booleans())
RULES = st.builds(Rules, dice=st.sampled_from(DICE), finish=st.sampled_from(Finish), **SWITCHES)
SEAT = st.integers(0, 6)
COMMANDS = st.one_of(
    *[st.builds(Roll, SEAT, st.booleans(), st.none() | st.integers(-1, 3))] * 3,
    st.builds(Join, SEAT),
    st.builds(Leave, SEAT),
    st.sampled_from([Start(), Pause(), Resume(), *[None] * 3]),
    # Whichever of the allowed rolls has this place.
    st.integers(0, 5),
)


def checked(game, command, roller, squares):
    stored = codec.encode(game)
    try:
        after, happened = game.play(command, roller)
    except Refusal:
        assert command not in game.allowed_rolls
        assert codec.encode(game) == stored
        return game
    assert codec.decode(Game, stored).play(command, roller) == (after, happened)
    assert codec.decode_events(codec.encode_events(happened)) == happened
    for event in happened:
        match event:
            case events.PlayerJoined(player):
                squares[player] = 0
            case events.PlayerLeft(player):
                del squares[player]
            case events.Hop(player, start, end):
                assert squares[player] == start and 0 <= end <= game.board.size
                squares[player] = end
    assert squares == {player.id: player.square for player in after.players}
    assert all(len(player.held) <= 2 for player in after.players)
    if after.rules.bump:
        taken = [square for square in squares.values() if square]
        assert len(taken) == len(set(taken))
    check_throws(game, command, after, happened)
    return after


def check_throws(game, command, after, happened):
    pool = after.rules.pool
    offering = (pool or after.rules.choice) and after.phase in (Phase.PLAYING, Phase.PAUSED)
    assert len(after.throws) == (3 if pool else 2) * offering
    if offering and after.step == game.step:
        assert after.throws == game.throws
    discarded = [e.faces for e in happened if isinstance(e, events.ThrowDiscarded)]
    left = [e.throws for e in happened if isinstance(e, events.ThrowsLeft)]
    if game.throws and isinstance(command, Roll):
        others = list(game.throws)
        assert happened[0].faces == others.pop(command.keep or 0)
        assert (discarded, left) == (([], [tuple(others)]) if pool else (others, []))
        if pool and offering:
            assert after.left_over == after.throws[:2] == tuple(others)
        shown = {pick.end for pick in game.picks}
        assert after.player(command.player).square == pick_of(game, command).end in shown
    else:
        assert not discarded and not left
        if pool and offering and game.throws:
            assert (after.throws, after.left_over) == (game.throws, game.left_over)


@settings(max_examples=120)
@given(boards(), RULES, st.integers(2, 6), st.lists(COMMANDS, max_size=40), st.integers())
def test_any_game(board, rules, players, commands, seed):
    try:
        game = new_game(board, rules)
    except BoardError:
        assume(False)
    roller, squares = SeededRoller(str(seed)), {}
    for command in [*map(Join, range(players)), *commands, Start()]:
        if command is None:
            command = sensible_roll(game) if game.phase is Phase.PLAYING else Start()
        elif isinstance(command, int):
            rolls = game.allowed_rolls
            command = rolls[command % len(rolls)] if rolls else Start()
        game = checked(game, command, roller, squares)
    if game.phase is Phase.WAITING:
        game = checked(game, End(), roller, squares)
    while game.phase is Phase.PLAYING:
        game = checked(game, sensible_roll(game), roller, squares)
    assert game.phase is Phase.FINISHED and game.rolls <= 5000
    assert (game.winner is None) != (game.end_cause is None)
