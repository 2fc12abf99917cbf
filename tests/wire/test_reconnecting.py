"""Only a refusal of the token, the shards, the version or the intents is final."""

import asyncio
import logging
import shutil
import ssl
import subprocess
from itertools import pairwise

import pytest
from aiohttp import web
from discord.gateway import KeepAliveHandler
from discord.http import Route

from bot.chat.gateway.connection import CannotConnect, check_token
from tests.wire import payloads
from tests.wire.network import HANG, Ending, Trip
from tests.wire.outages import DAY, FailingNetwork, Greeting, running
from tests.wire.players import Channel, squares
from tests.wire.virtual_time import in_virtual_time

HOUR = 3600


def errors(caplog):
    return [record for record in caplog.records if record.levelno >= logging.ERROR]


@pytest.mark.parametrize("fault", ["reset", "silent"])
@in_virtual_time
async def test_timers_go_on_after_the_probe_finds_a_dead_connection(tmp_path, fault):
    discord = FailingNetwork()
    channel = Channel(discord, timer=30)
    async with running(tmp_path, discord) as (bot, _):
        await channel.play_until("Roll")
        await asyncio.sleep(1)
        setattr(discord.sockets[-1], fault, True)
        assert await channel.until(lambda: discord.gateway.resumes, 40)
        assert not any(squares(channel.board).values())
        assert await channel.until(lambda: any(squares(channel.board).values()), 60)
        assert bot.availability.connected and discord.gateway.resumes == 1


@in_virtual_time
async def test_a_probe_that_the_library_no_longer_fits_does_not_report_health(
    tmp_path, monkeypatch
):
    discord = FailingNetwork()
    async with running(tmp_path, discord) as (bot, _):
        assert await bot.client.answers(0)
        await asyncio.sleep(10)
        monkeypatch.delattr(KeepAliveHandler, "beat")
        with pytest.raises(AttributeError):
            await bot.client.answers(0)


@in_virtual_time
async def test_a_drop_a_502_and_a_close_before_hello_end_in_a_resume(tmp_path, caplog):
    discord = FailingNetwork()
    async with running(tmp_path, discord) as (bot, task):
        discord.greetings = [Greeting.BAD_GATEWAY, Greeting.CLOSES, Greeting.SILENCE]
        discord.sockets[-1].drop()
        await asyncio.sleep(1)
        assert not bot.availability.connected
        await asyncio.sleep(60)
        assert bot.availability.connected and not task.done()
    assert (len(discord.gateway.identifies), discord.gateway.resumes) == (1, 1)
    assert not any(record.exc_info for record in errors(caplog))


@pytest.mark.parametrize("from_the_start", [False, True])
@pytest.mark.parametrize("trouble", [*list(Greeting)[1:], 1000, 4000, 4009])
@in_virtual_time
async def test_a_long_outage_is_waited_out_quietly(tmp_path, caplog, trouble, from_the_start):
    discord = FailingNetwork()
    discord.usual = trouble if from_the_start else Greeting.HELLO
    async with running(tmp_path, discord) as (bot, _):
        discord.usual = trouble
        for socket in discord.sockets:
            socket.drop()
        for _ in range(HOUR // 10):
            await asyncio.sleep(5)
            assert discord.attempts < 70
        assert len(errors(caplog)) <= 2 and not bot.availability.connected
        discord.usual = Greeting.HELLO
        await asyncio.sleep(90)
        assert bot.availability.connected


@in_virtual_time
async def test_a_day_of_invalid_sessions_stays_within_the_identify_limit(tmp_path):
    discord = FailingNetwork()
    discord.usual, discord.starts_used = Greeting.INVALID_SESSION, 880
    async with running(tmp_path, discord, shard_count=2) as (bot, _):
        await asyncio.sleep(DAY - HOUR)
        assert 900 < discord.starts_used < 1000
        discord.usual, discord.starts_used = Greeting.HELLO, 0
        await asyncio.sleep(HOUR)
        assert bot.availability.connected


@in_virtual_time
async def test_shards_identify_in_turn_and_health_waits_for_all(tmp_path):
    discord = FailingNetwork()
    async with running(tmp_path, discord, shard_count=4) as (bot, _):
        assert not bot.availability.connected
        await asyncio.sleep(15)
        assert bot.availability.connected
    assert min(b[0] - a[0] for a, b in pairwise(discord.gateway.identifies)) >= 5


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (4004, "TOKEN"),
        (4010, "IDS"),
        (4011, "more shards"),
        (4012, "version"),
        (4013, "intents"),
        (4014, "intents"),
    ],
)
@in_virtual_time
async def test_a_refusal_is_final(tmp_path, code, words):
    discord = FailingNetwork()
    async with running(tmp_path, discord) as (_, task):
        discord.sockets[-1].drop(code)
        with pytest.raises(CannotConnect, match=words):
            await asyncio.wait_for(task, 5)


@pytest.mark.parametrize("path", ["/users/@me", "/oauth2", "/gateway/bot"])
@pytest.mark.parametrize("trip", [HANG, Trip(ending=Ending.UNAVAILABLE)], ids=["hang", "503"])
@in_virtual_time
async def test_a_first_login_that_fails_is_explained_once_and_tried_again(
    tmp_path, caplog, path, trip
):
    discord = FailingNetwork()
    discord.route = lambda request: trip if request.path.startswith(path) else Trip()
    async with running(tmp_path, discord) as (bot, _):
        await asyncio.sleep(300)
        discord.route = lambda request: Trip()
        await asyncio.sleep(100)
        assert bot.availability.connected
    (said,) = errors(caplog)
    assert said.getMessage().startswith("Cannot reach Discord") and not said.exc_info


async def doctor_says(monkeypatch, tls=None):
    """Of a server that answers everything with a web page."""

    async def page(request):
        return web.Response(text="<h1>Sign in to this network</h1>", content_type="text/html")

    runner = web.ServerRunner(web.Server(page))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=tls).start()
    scheme = "https" if tls else "http"
    monkeypatch.setattr(Route, "BASE", f"{scheme}://127.0.0.1:{runner.addresses[0][1]}/api/v10")
    try:
        with pytest.raises(CannotConnect) as failure:
            await check_token(payloads.TOKEN)
    finally:
        await runner.cleanup()
    return str(failure.value)


async def test_a_web_page_in_discords_place_is_named(monkeypatch):
    assert "did not come from Discord" in await doctor_says(monkeypatch)


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl, to make a certificate")
async def test_a_certificate_failure_comes_with_its_cures(tmp_path, monkeypatch):
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=proxy -keyout key -out cert"
    subprocess.run(make.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    said = await doctor_says(monkeypatch, tls)
    assert "Install Certificates.command" in said and "SSL_CERT_FILE" in said
