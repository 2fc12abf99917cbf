from itertools import count

from bot.host.runtime.admission import CROWDED, FEW, MOST_FOR_ONE_USER, MOST_IN_HAND, Admission

ids = count(1)


def admitted(admission, guild_id, times, user_id=None):
    return sum(admission.enter(next(ids), user_id or next(ids), guild_id) for _ in range(times))


def test_busy_servers_leave_room_for_a_quiet_one():
    admission = Admission(lambda: 0)
    assert [admitted(admission, guild_id, 100) for guild_id in (1, 2)] == [CROWDED, FEW]
    assert sum(admitted(admission, guild_id, 1) for guild_id in range(4, 100)) == FEW
    assert admission.total == MOST_IN_HAND


def test_one_user_has_a_few_places_and_none_is_held_for_ever():
    now = 0
    admission = Admission(lambda: now)
    assert admitted(admission, 1, 10, user_id=7) == MOST_FOR_ONE_USER
    now = 1000
    assert admitted(admission, 1, 1, user_id=7) and admission.total == 1


def test_leaving_twice_frees_one_place():
    admission = Admission(lambda: 0)
    for number in (1, 2):
        admission.enter(number, number, 1)
    admission.leave(1)
    admission.leave(1)
    assert admission.total == 1


async def test_a_user_who_pesters_gives_way_to_others_until_they_make_a_move(room):
    admission = room.services.admission
    for number in range(-20, 0):
        assert admission.enter(number, 1, 1)
        admission.leave(number)
    assert admitted(admission, 1, 1, user_id=2) and not admitted(admission, 1, 1, user_id=1)
    await room.open(1)
    assert admitted(admission, 1, 1, user_id=1) and admission.total == 2
