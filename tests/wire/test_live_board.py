"""Whatever the network does to its requests, the bot leaves the channel on the true board.

Set LIVE_BOARD_SEEDS to try more seeds than the suite has time for.
"""

import asyncio
import os
import random
import time

import pytest

from tests.wire.network import HANG, Ending, Trip
from tests.wire.players import buttons, words
from tests.wire.simulation import (
    CALLBACK,
    DELETE,
    EDIT,
    GUESTS,
    HOST,
    MODERATOR,
    POST,
    host_wins,
    mentioned,
    shows,
    simulated,
)
from tests.wire.virtual_time import in_virtual_time

SEEDS = int(os.environ.get("LIVE_BOARD_SEEDS", 16))
MOST_FAULTS_IN_A_ROW = 3
LATEST_LANDING = 30
CALM = 60
BOARD_WITHIN = 10
PING_AFTER = 15


class Weather:
    """Delays every request, and spoils some.

    The faults are bounded, because the promise is. The bot gives up on a match after several
    failures in a row, so at most `MOST_FAULTS_IN_A_ROW` come together. And it can learn which
    message answered an interaction only by a request about that interaction, so each has at most
    one fault.
    """

    def __init__(self, chance):
        self.chance = chance
        self.fault_rate = chance.choice([0, 0.15, 0.3, 0.3])
        self.slowest = chance.choice([0.4, 1.4])
        self.in_a_row = 0
        self.spoiled = set()

    def __call__(self, request):
        chance = self.chance
        there, back = (chance.uniform(0.02, chance.choice([0.1, self.slowest])) for _ in range(2))
        spared = self.in_a_row >= MOST_FAULTS_IN_A_ROW or request.token in self.spoiled
        if spared or chance.random() >= self.fault_rate:
            # A private answer that gets through does nothing for the board.
            self.in_a_row = self.in_a_row if request.private else 0
            return Trip(there, back)
        self.in_a_row += 1
        self.spoiled |= {request.token} - {None}
        if chance.random() < 0.2:
            return Trip(chance.uniform(2, LATEST_LANDING), ending=Ending.SILENCE)
        ending = chance.choice([each for each in Ending if each is not Ending.ANSWER])
        return Trip(there, back, lands=chance.random() < 0.5, ending=ending)


class Members:
    """They go by what the channel shows, true or not, and do not wait for each other."""

    def __init__(self, channel, chance):
        self.channel, self.chance = channel, chance
        self.players = [HOST, *GUESTS[: chance.randint(2, 3)]]
        self.timer = chance.choice([0, 0, 20, 40])

    async def gather(self):
        channel, chance = self.channel, self.chance
        board = chance.choice(["classic", "kids"])
        await channel.command(HOST, "newgame", board=board, timer=self.timer)
        await channel.until(lambda: channel.board, 20)
        for guest in self.players[1:]:
            await asyncio.sleep(chance.uniform(0, 0.2))
            if channel.board and chance.random() < 0.8:
                await channel.click("Join", guest)
            else:
                await channel.command(guest, "join")
        # Otherwise the lobby has to settle by itself.
        if chance.random() < 0.3:
            await self.play()

    async def play(self):
        for _ in range(self.chance.randint(2, 6)):
            await asyncio.sleep(self.chance.uniform(0, self.chance.choice([0.2, 1, 3])))
            await self._act()

    async def _act(self):
        channel, chance = self.channel, self.chance
        offers, anyone = channel.offers, chance.choice(self.players)
        if "Start" in offers:
            deeds = [
                (3, lambda: channel.click("Start", HOST)),
                (1, lambda: channel.command(HOST, "start")),
            ]
        elif "Resume" in offers:
            deeds = [
                (2, lambda: channel.click("Resume", HOST)),
                (2, lambda: channel.command(MODERATOR, "resume")),
            ]
        elif "Roll" in offers:
            player = channel.on_turn
            any_board = chance.choice([each for each in channel.boards if "Roll" in buttons(each)])
            deeds = [
                (6, lambda: channel.click("Roll", player)),
                (2, lambda: channel.command(player, "roll")),
                (2, self._roll_from_a_ping),
                (1, lambda: channel.click("Roll", anyone, any_board)),
                (1, lambda: channel.command(chance.choice([HOST, MODERATOR]), "pause")),
                (2, lambda: asyncio.sleep((self.timer or PING_AFTER) + chance.uniform(-1, 1))),
            ]
        else:
            deeds = [(2, lambda: channel.command(anyone, "roll"))]
        weights, deeds = zip(*deeds, (1, lambda: channel.command(anyone, "status")), strict=True)
        await chance.choices(deeds, weights)[0]()

    async def _roll_from_a_ping(self):
        channel = self.channel
        if await channel.until(lambda: channel.pings, PING_AFTER + 2):
            ping = channel.pings[-1]
            await channel.click("Roll", *mentioned(ping), ping)


@pytest.mark.parametrize("seed", range(SEEDS))
@in_virtual_time
async def test_the_channel_ends_on_the_true_board(tmp_path, caplog, seed):
    chance = random.Random(seed)
    async with simulated(tmp_path) as channel:
        channel.dice.load(*(chance.randint(1, 6) for _ in range(200)))
        members, weather = Members(channel, chance), Weather(random.Random(f"weather {seed}"))
        for doings in (members.gather, members.play, members.play, members.play):
            channel.discord.route = weather
            await doings()
            await asyncio.sleep(chance.choice([1, 8, 20]))
            channel.discord.route = lambda request: Trip()
            channel.discord.note("the faults stop")
            await asyncio.sleep(CALM)
            await channel.check()
        assert [record.message for record in caplog.records if record.levelname == "ERROR"] == []


@in_virtual_time
async def test_a_lobby_keeps_both_players_when_their_edits_cross(tmp_path):
    async with simulated(tmp_path) as channel:
        await channel.open_lobby()
        channel.discord.once(CALLBACK, Trip(there=0.4, back=0.05))
        channel.discord.once(CALLBACK, Trip(there=0.05, back=0.6))
        await channel.click("Join", GUESTS[0])
        await asyncio.sleep(0.1)
        await channel.click("Join", GUESTS[1])
        await asyncio.sleep(BOARD_WITHIN)
        assert mentioned(channel.board) == {HOST, *GUESTS[:2]}
        await channel.check()


@in_virtual_time
async def test_a_click_that_is_merely_late_leaves_the_board_alone(tmp_path):
    async with simulated(tmp_path) as channel:
        await channel.start_game(timer=10)
        old = channel.offers["Roll"]
        await asyncio.sleep(11)
        channel.discord.requests.clear()
        click = await channel.discord.click(channel.board, HOST, old)
        await channel.settle()
        assert "button is old" in click.private[0] and len(channel.discord.requests) == 1


async def click_roll(channel):
    await channel.click("Roll", HOST)


async def send_roll(channel):
    await channel.command(HOST, "roll")


async def stay_away(channel):
    pass


@pytest.mark.parametrize(
    ("move", "hanging"),
    [
        pytest.param(click_roll, CALLBACK, id="a click's callback"),
        pytest.param(send_roll, CALLBACK, id="a command's callback"),
        pytest.param(stay_away, EDIT, id="a timer's edit"),
        pytest.param(click_roll, POST, id="a ping's post"),
        pytest.param(send_roll, DELETE, id="a delete"),
    ],
)
@in_virtual_time
async def test_a_request_that_hangs_does_not_cost_the_next_player_their_turn(
    tmp_path, move, hanging
):
    timer, guest = 40, GUESTS[0]
    async with simulated(tmp_path) as channel:
        channel.dice.load(2, 3)
        await channel.start_game(timer=timer)
        hung = channel.discord.once(hanging, HANG)
        await move(channel)
        assert await channel.until(hung.done, timer), "the request was never made"

        await asyncio.sleep(hung.result().sent_at + BOARD_WITHIN - time.monotonic())
        truth = await channel.truth()
        assert truth.game.rolls == 1
        assert shows(channel.board, truth), f"a stale board: {channel}"

        def pinged():
            return [ping for ping in channel.pings if mentioned(ping) == {guest}]

        patience = 0 if hanging == POST else PING_AFTER + 1 - BOARD_WITHIN
        assert await channel.until(pinged, patience), f"no ping: {channel}"
        assert buttons(pinged()[0])["Roll"] == f"{channel.offers['Roll']}:ping"
        await channel.check()

        click = await channel.click("Roll", guest)
        assert (await channel.settle()).game.rolls == 2
        assert click.callback and click.private == []
        await channel.check()


@pytest.mark.parametrize("trip", [Trip(), Trip(there=0.4, back=0.4)], ids=["quick", "slow"])
@in_virtual_time
async def test_a_plain_click_costs_one_request(tmp_path, trip):
    async def click(label, user):
        channel.discord.requests.clear()
        interaction = await channel.click(label, user)
        await asyncio.sleep(PING_AFTER - 2)
        assert [request.token for request in channel.discord.requests] == [interaction.id]
        assert shows(channel.board, await channel.truth())

    async with simulated(tmp_path) as channel:
        channel.dice.load(2, 3, 4)
        await channel.open_lobby()
        channel.discord.route = lambda request: trip
        await click("Join", GUESTS[0])
        await channel.click("Start", HOST)
        await asyncio.sleep(5)
        for player in (HOST, GUESTS[0], HOST):
            await click("Roll", player)


@pytest.mark.parametrize("between", [0, 20, 61, 90], ids=["quick", "ping", "old board", "old ping"])
@in_virtual_time
async def test_no_message_refers_to_a_deleted_one(tmp_path, between):
    async with simulated(tmp_path) as channel:
        await host_wins(channel, between)
        assert "wins in 7 turns" in words(channel.board) and channel.discord.rest.dangling == []
        await channel.check()
