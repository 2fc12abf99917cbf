from bot.chat.cards.race import standings
from storage.model.race import Field, Placing, Runner


def finisher(place, turns, turns_lost):
    runner = Runner(place, f"R{place}")
    return Placing(place, 5, runner, True, 100, turns, turns_lost)


def test_turns_lost_show_only_where_they_decided_a_place():
    scores = [(9, 1.5), (10, 0), (10, 0), (10, 0.42), (11, 3)]
    field = Field(leaders=tuple(finisher(n, *each) for n, each in enumerate(scores, 1)))
    rows = [row.split(" · ")[2:] for row in standings(field)]
    assert rows == [[], [], [], ["0.4 lost to weaker picks"], []]
