"""A Discord on loopback, for the real process to talk to, with faults on request."""

import asyncio
import json
import random
from collections import Counter
from contextlib import asynccontextmanager, suppress
from enum import Enum, auto

from aiohttp import web

from tests.wire import contract, payloads
from tests.wire.gateway import Gateway
from tests.wire.limits import RateLimits
from tests.wire.rest import Interaction, Rejected, Rest, parse_body

API, CDN = "/api/v10", "/cdn"
UPLOADS = "/ephemeral-attachments"
# Seconds. Both are longer than the six for which the bot waits on a request.
_LATE, _HANG = 7, 30


class Fault(Enum):
    RATE_LIMITED = auto()
    ERROR_BEFORE = auto()
    ERROR_AFTER = auto()
    DROPPED_BEFORE = auto()
    DROPPED_AFTER = auto()
    SLOW = auto()
    HUNG_BEFORE = auto()
    HUNG_AFTER = auto()
    LANDS_LATE = auto()


OUTLASTING = (Fault.HUNG_BEFORE, Fault.HUNG_AFTER, Fault.LANDS_LATE)
_NO_EFFECT = (Fault.ERROR_BEFORE, Fault.DROPPED_BEFORE, Fault.HUNG_BEFORE)
_NO_ANSWER = (Fault.DROPPED_BEFORE, Fault.DROPPED_AFTER, Fault.HUNG_BEFORE, Fault.HUNG_AFTER)


class Loopback:
    """The stand-in for Discord. A test controls it through these attributes.

    `fault(method, path, body)` may return a `Fault` for any request. `latency(path)` gives the
    seconds that a request takes there and back. Setting `let_go` ends every hang. `validate` is the
    fraction of requests that are checked against Discord's API description. `limits.refuse` starts
    a long rate limit or a ban. `avatars` has a file or a `Fault` for each avatar's hash.
    `uploads` has the members' files by their paths, and one that is removed from it has expired.
    """

    def __init__(self, validate=True):
        self.guilds = {}
        self.rest = Rest()
        self.gateway = Gateway(self.guilds)
        self.fault = lambda method, path, body: None
        self.latency = lambda path: 0
        self.let_go = asyncio.Event()
        self.violations = self.rest.dangling
        self.vary = lambda payload: payload
        self.statuses = Counter()
        self.validate = validate
        self.guild_of = {}
        self.limits = RateLimits()
        self.avatars, self.avatars_asked = {}, []
        self.uploads, self.cdn_url = {}, None

    @asynccontextmanager
    async def serving(self):
        app = web.Application(client_max_size=25 * 2**20)
        app.router.add_route("*", API + "/{path:.*}", self._request)
        app.router.add_get(CDN + UPLOADS + "/{file:.*}", self._download)
        app.router.add_get(CDN + "/{owner:.*}/{hash}.png", self._avatar)
        app.router.add_get("/", self.gateway.serve)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0, backlog=1024).start()
        place = f"127.0.0.1:{runner.addresses[0][1]}"
        self.gateway.url = self.rest.gateway_url = f"ws://{place}/"
        self.cdn_url = f"http://{place}{CDN}"
        self.settings = {
            "DISCORD_TOKEN": payloads.TOKEN,
            "DISCORD_API_BASE": f"http://{place}{API}",
            "DISCORD_GATEWAY_URL": self.gateway.url,
            "DISCORD_CDN_BASE": self.cdn_url,
        }
        try:
            yield self
        finally:
            await runner.cleanup()

    def add_channel(self, guild_number=0):
        """The guild is on shard `guild_number % count`, for any count that divides 720,720."""
        guild_id, channel_id = (720_720 * 400_000 + guild_number) << 22, payloads.snowflake()
        self.guilds.setdefault(guild_id, []).append(channel_id)
        self.guild_of[channel_id] = guild_id
        return channel_id

    def messages(self, channel_id):
        return list(self.rest.channels[channel_id].values())

    async def connected(self, channel_id):
        await self.gateway.connected(self.guild_of[channel_id])

    async def command(self, channel_id, user_id, name, /, moderator=False, **options):
        what = payloads.command(name, options)
        return await self._interact(Interaction(channel_id), user_id, moderator, what)

    async def click(self, message, user_id, custom_id, moderator=False, picked=None):
        interaction = Interaction(int(message["channel_id"]), message)
        return await self._interact(
            interaction, user_id, moderator, payloads.click(dict(message), custom_id, picked)
        )

    async def fill_in(self, opened, /, moderator=False, **values):
        """Sends the form that the click `opened` was answered with, as the member who clicked."""
        user_id = int(opened.payload["member"]["user"]["id"])
        what = payloads.filled_in(dict(opened.clicked), opened.form, values)
        interaction = Interaction(opened.channel_id, opened.clicked)
        return await self._interact(interaction, user_id, moderator, what)

    def upload(self, name, data):
        """A member's file, to give to a command or a form."""
        file_id = payloads.snowflake()
        self.uploads[path := f"{UPLOADS}/{file_id}/{name}"] = data
        return payloads.File(file_id, name, len(data), self.cdn_url + path)

    async def deliver(self, interaction):
        """Sends the interaction to the bot. Calling this again repeats the event."""
        if session := self.gateway.session(self.guild_of[interaction.channel_id]):
            interaction.sessions.add(session.id)
            await session.dispatch("INTERACTION_CREATE", interaction.payload)

    async def _interact(self, interaction, user_id, moderator, what):
        channel_id = interaction.channel_id
        who = payloads.interaction(
            interaction.id, self.guild_of[channel_id], channel_id, user_id, moderator
        )
        interaction.payload = self.vary(who | what)
        self.rest.interactions[interaction.id] = interaction
        await self.deliver(interaction)
        return interaction

    async def _request(self, request):
        method, path = request.method, request.path.removeprefix(API)
        try:
            body, uploads = parse_body(
                request.headers.get("Content-Type", ""), await request.read()
            )
        except ConnectionError:
            return web.Response(status=400)
        by_token = path.startswith(("/interactions", "/webhooks"))
        if not by_token and request.headers.get("Authorization") != f"Bot {payloads.TOKEN}":
            return self._respond(401, {"code": 0, "message": "401: Unauthorized"})
        self._check(method, path, body, uploads)
        fault, each_way = self.fault(method, path, body), self.latency(path) / 2
        if each_way:
            await asyncio.sleep(each_way)
        if refused := self.limits.refused(method, path):
            return self._respond(429, *refused)
        headers, limited = self.limits.take(method, path)
        if limited or fault is Fault.RATE_LIMITED:
            wait = float(headers["X-RateLimit-Reset-After"]) if limited else 0.2
            slow_down = {"retry_after": wait, "global": "X-RateLimit-Global" in headers}
            return self._respond(429, slow_down, headers)
        if fault is Fault.SLOW:
            await asyncio.sleep(0.5)
        elif fault is Fault.LANDS_LATE:
            await self._hang(_LATE)
        status, answer = 502, {"code": 0, "message": "Bad Gateway"}
        if fault not in _NO_EFFECT:
            outcome = self._take_effect(method, path, body, uploads)
            if fault is not Fault.ERROR_AFTER:
                status, answer = outcome
        response = self._respond(status, answer, headers)
        if each_way:
            await asyncio.sleep(each_way)
        if fault in (Fault.HUNG_BEFORE, Fault.HUNG_AFTER):
            await self._hang(_HANG)
        if fault in _NO_ANSWER and request.transport:
            request.transport.abort()
        return response

    async def _download(self, request):
        path = request.path.removeprefix(CDN)
        fault = self.fault("GET", path, None)
        await asyncio.sleep(self.latency(path))
        if fault in OUTLASTING:
            await self._hang(_LATE if fault is Fault.LANDS_LATE else _HANG)
        if fault in _NO_ANSWER and request.transport:
            request.transport.abort()
        if fault in (Fault.ERROR_BEFORE, Fault.ERROR_AFTER):
            return web.Response(status=502)
        return self.uploaded(path)

    def uploaded(self, path):
        return web.Response(
            status=200 if path in self.uploads else 404, body=self.uploads.get(path)
        )

    async def _avatar(self, request):
        self.avatars_asked.append(request.path_qs.removeprefix(CDN))
        if "Authorization" in request.headers:
            self.violations.append("the token was sent to the CDN")
        found = self.avatars.get(request.match_info["hash"])
        if isinstance(found, bytes):
            return web.Response(body=found, content_type="image/png")
        if found is Fault.HUNG_BEFORE:
            await self._hang(_HANG)
        if found and request.transport:
            request.transport.abort()
        return web.Response(status=404)

    async def _hang(self, seconds):
        with suppress(TimeoutError):
            await asyncio.wait_for(self.let_go.wait(), seconds)

    def _check(self, method, path, body, uploads):
        if random.random() < self.validate:
            self.violations += contract.violations(method, path, body)
        self.violations += [f"{path}: an empty upload" for each in uploads if not each["size"]]

    def _take_effect(self, method, path, body, uploads):
        if uploads:
            body.get("data", body)["attachments"] = uploads
        try:
            answer = self.rest.handle(method, path, body)
        except Rejected as rejected:
            return rejected.status, rejected.body
        return (204 if answer is None else 200), answer

    def _respond(self, status, answer, headers=None):
        self.statuses[status] += 1
        if isinstance(answer, str):  # A page from Cloudflare.
            return web.Response(status=status, text=answer, headers=headers)
        # discord.py treats a 429 without a Via header as a ban. It also treats JSON as plain text
        # if the content type names a charset.
        headers = {"Via": "1.1 loopback", **(headers or {})}
        if answer is None:
            return web.Response(status=status, headers=headers)
        body = json.dumps(answer).encode()
        return web.Response(
            status=status, body=body, headers=headers, content_type="application/json"
        )
