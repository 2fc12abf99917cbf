"""Skill on `/stats`, on `/leaderboard` and in its CSV file."""

import re

import pytest

from bot.chat.cards.stats import stats_card
from storage.model.league import Standing, Stats
from storage.model.race import PersonalBest
from tests.chat.test_daily import past_midnight
from tests.chat.test_prizes import menus
from tests.chat.test_table import table


@pytest.fixture
def dice():
    return None


async def test_three_dailies_give_a_skill_and_a_rank(world):
    assert "Nobody is ranked by skill" in await table(world, by="skill")
    for day in range(3):
        await past_midnight(world)
        await world.daily(world.guest)
        stats = await world.run(world.guest, "stats")
        assert "Personal best: **" in stats and ("Shown after three" in stats) == (day < 2)
    skill = re.search(r"\*\*(\d+)/100\*\*", stats)[1]
    shown = await table(world, world.admin, by="skill")
    assert f"🥇 GUEST **{skill}/100**" in shown
    assert "Season" not in shown and len(menus(world.live)) == 1
    (file,) = (await world.click(world.admin, "CSV file")).response.attachments
    header, row = (await file.read()).decode("utf-8-sig").splitlines()
    assert (file.filename, header) == (
        "skill.csv",
        "Rank,Player,Mention,Days played,Last played,Skill",
    )
    assert row.endswith(f"<@{world.guest.id}>,3,{world.env.now():%Y-%m-%d},{skill}")


@pytest.mark.parametrize(("earlier", "trend"), [(0, "↗️ +70"), (75, "↘️ -5"), (70, "➡️ ±0")])
def test_the_trend_and_the_personal_best(earlier, trend):
    figures = {"skill": 70, "earlier_skill": earlier, "personal_best": PersonalBest(1, 8, 10.5)}
    card = stats_card(Stats(Standing(1), 0, 0, {}, 0, 0, **figures), 1, "Sam", None)
    assert card.embed.fields[0].value.splitlines()[1:] == [
        f"{trend} over the last 7 runs",
        "⭐ Personal best: **3 under par**",
    ]
