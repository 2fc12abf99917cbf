"""The stand-in for Discord without sockets, behind a network that a test controls."""

import asyncio
import json
import re
import time
from contextlib import asynccontextmanager
from dataclasses import dataclass
from enum import Enum, auto

import aiohttp
import yarl

from tests.wire.gateway import ACK, HEARTBEAT, HELLO, IDENTIFY
from tests.wire.loopback import API, Loopback
from tests.wire.rest import EPHEMERAL, parse_body


class Ending(Enum):
    """What the bot hears of a request."""

    ANSWER = auto()
    BAD_GATEWAY = auto()
    UNAVAILABLE = auto()  # The library retries this one only on an interaction's routes.
    DROPPED = auto()
    SILENCE = auto()


_STATUSES = {Ending.BAD_GATEWAY: 502, Ending.UNAVAILABLE: 503}


@dataclass(frozen=True)
class Trip:
    """A request takes `there` seconds to reach Discord, and its ending `back` more to return.

    If it `lands`, it takes effect on arrival, even when the bot has stopped waiting for it.
    """

    there: float = 0
    back: float = 0
    lands: bool = True
    ending: Ending = Ending.ANSWER


HANG = Trip(lands=False, ending=Ending.SILENCE)


@dataclass
class Request:
    method: str
    path: str
    body: dict | list | None
    uploads: list
    sent_at: float
    trip: Trip | None = None

    def matches(self, pattern):
        return re.match(pattern, f"{self.method} {self.path}") is not None

    @property
    def token(self):
        """The id of the interaction that it is about, if any."""
        found = re.search(r"interaction-token-(\d+)", self.path)
        return int(found[1]) if found else None

    @property
    def message(self):
        return self.body.get("data", self.body) if isinstance(self.body, dict) else {}

    @property
    def private(self):
        return bool((self.message.get("flags") or 0) & EPHEMERAL)


class Network(Loopback):
    """`route(request)` chooses each request's `Trip`, unless `once` has booked one for it.

    `requests` holds all that the bot sent, and `history` tells what became of them.
    """

    def __init__(self):
        super().__init__(validate=False)
        self.gateway.url = self.rest.gateway_url = "ws://discord.invalid/"
        self.cdn_url = "http://discord.invalid"
        self.route = lambda request: Trip()
        self.requests = []
        self.history = []
        self._booked = []
        self._began = time.monotonic()

    def once(self, pattern, trip):
        """Sends the next request whose "METHOD /path" matches `pattern` on `trip`.

        Returns a future of that request.
        """
        sent = asyncio.get_running_loop().create_future()
        self._booked.append((pattern, trip, sent))
        return sent

    def note(self, words):
        self.history.append(f"{time.monotonic() - self._began:8.3f} {words}")

    async def _interact(self, interaction, user_id, moderator, what):
        asked = what["data"].get("custom_id") or f"/{what['data']['name']}"
        place = f" on {interaction.clicked['id']}" if interaction.clicked else ""
        self.note(short(f"member {user_id} sends {asked}{place} as {interaction.id}"))
        return await super()._interact(interaction, user_id, moderator, what)

    def session(self, connector=None, trace_configs=None, **options):
        """Stands in for `aiohttp.ClientSession`."""
        return _Session(self, connector, trace_configs or [])

    async def carry(self, request):
        loop, number = asyncio.get_running_loop(), len(self.requests)
        self.requests.append(request)
        self._check(request.method, request.path, request.body, request.uploads)
        trip = request.trip = self._trip_for(request)
        self.note(f"#{number} {_describe(request)} {_describe_trip(trip)}")
        arrived = loop.create_future()

        def arrive():
            arrived.set_result(self._land(request, number) if trip.lands else None)

        loop.call_later(trip.there, arrive)
        try:
            response = await asyncio.shield(arrived)
            await asyncio.sleep(trip.back)
            if trip.ending is Ending.SILENCE:
                await loop.create_future()
        except asyncio.CancelledError:
            self.note(f"#{number} is given up")
            raise
        if trip.ending is Ending.DROPPED:
            raise aiohttp.ServerDisconnectedError
        if trip.ending in _STATUSES:
            response = self._respond(_STATUSES[trip.ending], {"code": 0, "message": "Trouble"})
        return _Response(response)

    def _trip_for(self, request):
        for booking in self._booked:
            pattern, trip, sent = booking
            if request.matches(pattern):
                self._booked.remove(booking)
                sent.set_result(request)
                return trip
        return self.route(request)

    def _land(self, request, number):
        if refused := self.limits.refused(request.method, request.path):
            self.note(f"#{number} is refused")
            return self._respond(429, *refused)
        headers, limited = self.limits.take(request.method, request.path)
        if limited:
            wait = float(headers["X-RateLimit-Reset-After"])
            status, answer = 429, {"retry_after": wait, "global": "X-RateLimit-Global" in headers}
        else:
            status, answer = self._take_effect(
                request.method, request.path, request.body, request.uploads
            )
        self.note(f"#{number} lands: {status} {_outcome(answer)}")
        return self._respond(status, answer, headers)


def short(text):
    """Cuts each id down to its last digits."""
    return re.sub(r"\d{13,}(\d{4})", r"…\1", str(text))


def _describe(request):
    rows = request.message.get("components") or []
    first = [row["components"][0]["custom_id"] for row in rows if "components" in row]
    kind = [f"type {request.body['type']}"] if request.path.endswith("/callback") else []
    path = re.sub(r"^/(\w+)/\d+", r"/\1", request.path).replace("interaction-token-", "")
    return short(" ".join([request.method, path, *kind, *first, *["private"] * request.private]))


def _describe_trip(trip):
    lands = "" if trip.lands else ", never lands"
    ending = "" if trip.ending is Ending.ANSWER else f", {trip.ending.name}"
    return f"({trip.there:.2f} s there, {trip.back:.2f} s back{lands}{ending})"


def _outcome(answer):
    if not isinstance(answer, dict):
        return ""
    message_id = answer.get("interaction", {}).get("response_message_id", answer.get("id"))
    return short(message_id or answer.get("message", ""))


class _Response:
    def __init__(self, response):
        self.status, self.reason, self.headers = response.status, response.reason, response.headers
        self._body = response.body or b""

    async def text(self, encoding):
        return self._body.decode(encoding)

    async def read(self):
        return self._body


class _Session:
    def __init__(self, network, connector, traces):
        self.closed = False
        self._network = network
        self._connector = connector
        self._traces = traces

    @asynccontextmanager
    async def request(self, method, url, *, data=None, **options):
        content_type = ""
        if isinstance(data, aiohttp.FormData):
            form = data()
            content_type, data = form.content_type, await form.as_bytes()
        path = yarl.URL(url).path.removeprefix(API)
        request = Request(method, path, *parse_body(content_type, data), time.monotonic())
        sent = method, yarl.URL(url), options.get("headers")
        await self._trace("on_request_start", aiohttp.TraceRequestStartParams(*sent))
        try:
            response = await self._network.carry(request)
            await self._trace("on_request_end", aiohttp.TraceRequestEndParams(*sent, response))
        except BaseException as error:
            failed = aiohttp.TraceRequestExceptionParams(*sent, error)
            await self._trace("on_request_exception", failed)
            raise
        yield response

    @asynccontextmanager
    async def get(self, url):
        yield _Response(self._network.uploaded(yarl.URL(url).path))

    async def _trace(self, signal, params):
        for trace in self._traces:
            for hook in getattr(trace, signal):
                await hook(self, None, params)

    async def ws_connect(self, url, **options):
        return _Socket(self._network.gateway)

    async def close(self):
        self.closed = True
        if self._connector:
            await self._connector.close()


class _Socket:
    """The bot's end of a gateway connection that never fails."""

    def __init__(self, gateway):
        self.closed, self.close_code = False, None
        self._gateway = gateway
        self._frames = _Frames()
        self._frames.put_text(json.dumps({"op": HELLO, "d": {"heartbeat_interval": 10**9}}))

    async def send_str(self, text):
        packet = json.loads(text)
        if packet["op"] == HEARTBEAT:
            self._frames.put_text(json.dumps({"op": ACK}))
        elif packet["op"] == IDENTIFY:
            await self._gateway._identify(self._frames, None, packet["d"])

    async def receive(self, timeout=None):
        return await self._frames.get()

    async def close(self, code=1000):
        self.closed, self.close_code = True, code
        self._frames.put_nowait(aiohttp.WSMessage(aiohttp.WSMsgType.CLOSED, None, None))


class _Frames(asyncio.Queue):
    """Discord's end of the connection."""

    def put_text(self, text):
        self.put_nowait(aiohttp.WSMessage(aiohttp.WSMsgType.TEXT, text, None))

    async def send_str(self, text):
        self.put_text(text)
