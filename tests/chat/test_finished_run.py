"""What a runner sees and shares once their run is over."""

import re
from dataclasses import replace

import pytest
from playwright.async_api import expect

from bot.chat.cards.run import run_title
from bot.chat.cards.share import emoji_row, par_line
from bot.host.races.runs import Progress
from bot.text.language import speaking
from bot.text.review import reason, review_lines
from engine import Board, Game, Jump, JumpKind, Rules
from engine.analysis.lessons import Lesson, Point
from engine.rollers import seed_hash
from engine.run import Turn
from storage.model.match import Place
from storage.model.race import Placing, Race, Run, Runner
from storage.model.seats import Review, Slip
from tests.chat.browser import PHONE, demo_in_chromium
from tests.chat.world import labels, private, text

RACE = Race(id=1, place=Place(1, 2), board_name="small", par=4, seed="", closes_at=0)
BOARD = Board(30, (Jump(2, 20, JumpKind.LADDER), Jump(24, 10, JumpKind.SNAKE)))
TURNS = (
    Turn(((2,), (4,), (4,)), 0, 20),
    Turn(((4,), (4,), (4,)), 0, 10),
    Turn(((4,), (4,), (1,)), 2, 11),
    Turn(((4,), (4,), (6,)), 2, 17),
)
SLIP = Slip(3, 10, (1,), 11, (4,), 14, 0.5)


@pytest.fixture
def dice():
    return None


@pytest.mark.parametrize(
    ("review", "row"),
    [
        (Review(3, 1, costliest=(SLIP,), weak_turns=(3, 4)), "🟩🪜⬜🐍🟨🟨"),
        # These two were stored with no `weak_turns`.
        (Review(3, 2, costliest=(SLIP,)), "🟩🪜⬜🐍🟨🟩"),
        (Review(3, 1, costliest=(SLIP,)), "⬜🪜⬜🐍🟨⬜"),
    ],
)
def test_the_row_calls_a_pick_best_only_if_that_is_known(review, row):
    run = Run(race_id=1, start_id=1, turns=TURNS, review=review)
    assert emoji_row(Progress(RACE, Game(BOARD, Rules(pool=True)), run)) == row


@pytest.mark.parametrize(
    ("par", "turns", "words"),
    [
        (12.5, 13, "Par 13 · **on par**"),
        (12.49, 13, "Par 12 · **1 over par**"),
        (13.5, 11, "Par 14 · **3 under par**"),
    ],
)
def test_par_is_whole_and_a_half_goes_up(par, turns, words):
    placing = Placing(1, 1, Runner(), True, 100, turns, 0)
    assert par_line(replace(RACE, par=par), placing) == f"⛳ {words}"


@pytest.mark.parametrize(
    ("luck", "words"),
    [(5.3, "saved you about 5 turns."), (-1.2, "cost you about 1 turn."), (0.3, "about average.")],
)
def test_the_review_says_what_luck_did(luck, words):
    assert [*review_lines(Review(luck=luck))][-1].endswith(words)


def test_the_review_owns_up_to_advising_a_snake_and_counts_the_picks_it_leaves_out():
    slip = replace(SLIP, best_marks=("SnakeHit",))
    told = "\n".join(review_lines(Review(5, 2, costliest=(slip,))))
    assert "Yes, down the snake!" in told and "2 more weak picks cost less." in told
    assert "snake" not in "\n".join(review_lines(Review(5, 4, costliest=(SLIP,))))


def test_a_slip_too_small_to_matter_is_not_listed():
    small = replace(SLIP, turn=4, turns_lost=0.05)
    told = "\n".join(review_lines(Review(5, 3, costliest=(SLIP, small))))
    assert "Turn 3" in told and "Turn 4" not in told and "1 more weak pick" in told
    assert "None of your picks cost enough to matter." in review_lines(
        Review(5, 4, costliest=(small,))
    )


LADDER, SNAKE = BOARD.jumps


@pytest.mark.parametrize(
    ("lesson", "words"),
    [
        (Lesson(Point("snake ahead"), SNAKE), "The 1 stopped within reach of the snake on 24."),
        (Lesson(Point("ladder ahead"), LADDER, passed=True), "The 3 would have kept it in reach."),
        (
            Lesson(Point.LADDER_CHANCE, LADDER, chances=(0.01, 0.68)),
            "If you took the 3, your chance of reaching the ladder on 2 was about 70%. "
            "If you took the 1, it was under 5%.",
        ),
        (
            Lesson(Point.SNAKE_CHANCE, SNAKE, chances=(0.1, 0.4), theirs=True),
            "If you took the 3, your rival's chance of running into the snake on 24 was about 40%.",
        ),
        (
            Lesson(Point.GIFT, then=((3,),), chances=(1, 0.17), theirs=True, within=1),
            "The 1 left your rival the 3, and with it the win. "
            "If you took the 3, your rival's chance of finishing in 1 move was about 20%.",
        ),
    ],
)
def test_a_reason_in_words(lesson, words):
    assert words in reason((1,), (3,), lesson)


async def test_a_races_review_is_behind_a_button_that_outlives_a_restart(world):
    (run,) = await world.run_race(world.guest)
    assert labels(run) == ["Review"] and "best picks" not in text(run)
    assert not run.message.attachments
    await world.restart()
    review = await world.click(world.guest, "Review", run)
    assert "best picks" in private(review)
    assert review.response.message.attachments


@pytest.mark.parametrize(("language", "date"), [("en", "2 January"), ("de", "2. Januar")])
def test_a_dailys_title_has_its_date_in_the_readers_language(language, date):
    with speaking(language):
        assert run_title(replace(RACE, day=20_455)).endswith(f" · {date}")


async def test_verify_has_the_hash_and_start_id_that_a_runs_card_leaves_out(world):
    card = text((await world.guest.slash(world.channel, "daily")).response)
    (race,) = await world.store.races.live(world.guild.id)
    start_id = str((await world.store.runs.own(race.id, world.guest.id)).start_id)
    hashed = seed_hash(race.seed)
    assert re.match(r"🏃 Daily · \d+ [A-Z][a-z]+\n", card)
    assert hashed not in card and start_id not in card
    for number in ({}, {"game": 1}):
        answer = await world.guest.slash(world.channel, "verify", **number)
        assert hashed in private(answer) and start_id in private(answer)
        assert race.seed not in private(answer) and not answer.response.attachments
    others = await world.private(world.third, "verify")
    assert hashed in others and "start id" not in others and "`/verify game:1`" in others
    await world.run_race(world.third)
    both = await world.private(world.guest, "verify")
    assert "✅ Race 2" in both and hashed in both and race.seed not in both
    await world.wait(86_400)
    closed = await world.private(world.guest, "verify", game=1)
    assert race.seed in closed and start_id in closed


async def test_help_explains_the_pool_par_turns_lost_and_luck(world):
    page = (await world.guest.slash(world.channel, "help")).response
    assert "three throws lie out" in text((await world.guest.select(page, ["commands"])).response)
    odds = text((await world.guest.select(page, ["odds"])).response)
    assert all(f"\n**{word}** is how many" in odds for word in ("Par", "Turns lost", "Luck"))


async def test_a_finished_daily_fits_a_phone(tmp_path):
    async with demo_in_chromium(tmp_path, "demo", "--no-league") as (_demo, open_window):
        window = await open_window(PHONE)
        await window.send("/daily")
        card = window.channel.locator(".channel-message", has_text="Daily · ").last
        throws = card.get_by_role("button", name="→")
        for turn in range(1, 201):
            await expect(
                card.get_by_text(f"Turn {turn}:").or_(window.button("Share"))
            ).to_be_visible()
            if not (offered := await throws.all_text_contents()):
                break
            await expect(throws.last).to_be_in_viewport(ratio=0.99)
            ends = [int(label.split()[-1]) for label in offered]
            await throws.nth(ends.index(max(ends))).click()
            await window.settled()
        await expect(card).to_contain_text("The next daily opens")
        await expect(card).to_be_in_viewport(ratio=0.99)
