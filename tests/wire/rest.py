"""Discord's REST API, as far as the bot uses it, with the rules that it holds bots to."""

import asyncio
import json
import re
import time
from collections import defaultdict

from tests.wire import payloads

DEADLINE = 3
EPHEMERAL, LOADING = 64, 128
# Discord says only "a few minutes".
NONCE_LIFE = 180
MESSAGE, THINKING, SILENT_DEFER, UPDATE, FORM = 4, 5, 6, 7, 9


class Rejected(Exception):
    def __init__(self, status, code, message):
        self.status, self.body = status, {"code": code, "message": message}


class Interaction:
    def __init__(self, channel_id, clicked=None):
        self.id = payloads.snowflake()
        self.channel_id = channel_id
        self.original = self.clicked = clicked
        self.sent_at = time.monotonic()
        self.latency = self.callback = self.payload = self.form = None
        self.said = []
        self.sessions = set()
        self._answered = asyncio.Event()

    @property
    def private(self):
        return [message["content"] for message in self.said if message["flags"] & EPHEMERAL]

    def hear(self, message):
        self.said.append(dict(message))
        self._answered.set()

    def show_form(self, form):
        self.form = form
        self._answered.set()

    async def answer(self, patience=10):
        """Waits for the bot's first message or form. Returns the message, or None if none came."""
        try:
            async with asyncio.timeout(DEADLINE + 0.1) as timeout:
                moved = asyncio.get_running_loop().call_later(
                    DEADLINE,
                    lambda: self.callback and timeout.reschedule(timeout.when() + patience),
                )
                await self._answered.wait()
        except TimeoutError:
            return None
        finally:
            moved.cancel()
        return next(iter(self.said), None)


class Rest:
    def __init__(self):
        self.gateway_url = None
        self.commands = defaultdict(list)  # By server; the global ones are under None.
        self.not_invited = set()
        self.syncs = self.late = 0
        self.interactions = {}
        self.channels = defaultdict(dict)
        self.on_shown = lambda message: None
        self.dangling = []
        self.notified = []  # Only a new message notifies. An edit does not.
        self._nonces = {}
        self._put_off = defaultdict(list)
        original = r"/webhooks/\d+/interaction-token-(\d+)/messages/@original"
        routes = {
            "GET /users/@me": lambda body: payloads.user(payloads.APPLICATION),
            "GET /oauth2/applications/@me": lambda body: payloads.application(),
            "GET /gateway/bot": self._gateway,
            r"GET /applications/\d+/commands": self._commands,
            r"GET /applications/\d+/guilds/(\d+)/commands": self._commands,
            r"PUT /applications/\d+/commands": self._sync,
            r"PUT /applications/\d+/guilds/(\d+)/commands": self._sync,
            r"POST /interactions/(\d+)/interaction-token-\1/callback": self._callback,
            r"POST /webhooks/\d+/interaction-token-(\d+)": self._follow_up,
            f"GET {original}": lambda b, key: self._still_there(self._acknowledged(key).original),
            f"PATCH {original}": self._edit_original,
            f"DELETE {original}": lambda body, key: self._remove(
                self._still_there(self._acknowledged(key).original)
            ),
            r"GET /guilds/\d+/members/(\d+)": lambda body, user_id: payloads.member(user_id),
            r"POST /channels/(\d+)/messages": self._send,
            r"PATCH /channels/(\d+)/messages/(\d+)": lambda b, *ids: self._edit(
                self._find(*ids), b
            ),
            r"DELETE /channels/(\d+)/messages/(\d+)": lambda b, *ids: self._remove(
                self._find(*ids)
            ),
        }
        self._routes = [(re.compile(pattern), handler) for pattern, handler in routes.items()]

    def handle(self, method, path, body):
        for pattern, handler in self._routes:
            if match := pattern.fullmatch(f"{method} {path}"):
                return handler(body, *map(int, match.groups()))
        raise Rejected(404, 0, "404: Not Found")

    def post(self, channel_id, body, clicked=None):
        """Posts a message. One that answers a click refers to the clicked message."""
        message = payloads.message(channel_id) | {"flags": body.get("flags") or 0}
        if clicked:
            message["message_reference"] = {"channel_id": channel_id, "message_id": clicked["id"]}
        if not message["flags"] & EPHEMERAL:
            self.channels[channel_id][int(message["id"])] = message
            allowed = map(int, (body.get("allowed_mentions") or {}).get("users", ()))
            self.notified += [user for user in allowed if f"<@{user}>" in body.get("content", "")]
        return self._edit(message, body)

    def _gateway(self, body):
        limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
        return {"url": self.gateway_url, "shards": 1, "session_start_limit": limit}

    def _commands(self, body, guild_id=None):
        if guild_id in self.not_invited:
            raise Rejected(403, 50001, "Missing Access")
        return self.commands[guild_id]

    def _sync(self, body, guild_id=None):
        commands = self._commands(body, guild_id)
        self.syncs += 1
        ids = {"id": "1", "application_id": str(payloads.APPLICATION)}
        # A context menu's entry is sent with no description, and comes back with an empty one.
        commands[:] = [{"description": ""} | command | ids for command in body or []]
        return commands

    def _callback(self, body, interaction_id):
        interaction = self.interactions.get(interaction_id)
        if interaction and interaction.callback:
            raise Rejected(400, 40060, "Interaction has already been acknowledged.")
        if not interaction or time.monotonic() - interaction.sent_at > DEADLINE:
            self.late += 1
            raise Rejected(404, 10062, "Unknown interaction")
        kind, data = body["type"], body.get("data") or {}
        if kind == UPDATE:
            self._edit(self._still_there(interaction.original), data)
        elif kind in (MESSAGE, THINKING):
            interaction.original = self.post(interaction.channel_id, data, interaction.clicked)
            interaction.original["flags"] |= LOADING if kind == THINKING else 0
        elif kind == FORM:
            interaction.show_form(data)
        elif kind == SILENT_DEFER and not interaction.clicked["flags"] & EPHEMERAL:
            self._put_off[interaction.channel_id].append(interaction)
        interaction.callback, interaction.latency = kind, time.monotonic() - interaction.sent_at
        message = interaction.original
        answer = {"interaction": {"id": str(interaction_id)}}
        if message:
            answer["interaction"]["response_message_id"] = message["id"]
        if kind in (MESSAGE, UPDATE):
            interaction.hear(message)
            answer["resource"] = {"type": kind, "message": message}
        return answer

    def _acknowledged(self, interaction_id):
        interaction = self.interactions.get(interaction_id)
        if not interaction or not interaction.callback:
            raise Rejected(404, 10015, "Unknown Webhook")
        return interaction

    def _follow_up(self, body, interaction_id):
        interaction = self._acknowledged(interaction_id)
        if interaction.original and interaction.original["flags"] & LOADING:
            # A follow-up replaces the "thinking" placeholder. It is as public or private as the
            # placeholder was, whatever it asks for.
            return self._edit_original(body, interaction_id)
        interaction.hear(message := self.post(interaction.channel_id, body, interaction.clicked))
        return message

    def _edit_original(self, body, interaction_id):
        interaction = self._acknowledged(interaction_id)
        interaction.hear(message := self._edit(self._still_there(interaction.original), body))
        return message

    def _send(self, body, channel_id):
        message, until = self._nonces.get(body["nonce"], (None, 0))
        if not body.get("enforce_nonce") or time.monotonic() >= until:
            message = self.post(channel_id, body)
            self._nonces[body["nonce"]] = message, time.monotonic() + NONCE_LIFE
            # If a click was deferred silently, the member takes the next board as its answer.
            for interaction in self._put_off.pop(channel_id, []) if message["embeds"] else ():
                interaction.hear(message)
        return message

    def _find(self, channel_id, message_id):
        if message_id not in self.channels[channel_id]:
            raise Rejected(404, 10008, "Unknown Message")
        return self.channels[channel_id][message_id]

    def _still_there(self, message):
        if message["flags"] & EPHEMERAL:
            return message
        return self._find(int(message["channel_id"]), int(message["id"]))

    def _edit(self, message, body):
        """A part that the edit leaves out stays as it was. That goes for the files too."""
        message["flags"] &= ~LOADING
        for part in ("content", "embeds", "components", "attachments"):
            if part in body:
                message[part] = body[part] or type(message[part])()
        self.on_shown(message)
        return message

    def _remove(self, message):
        message["flags"] &= ~LOADING
        channel = self.channels[int(message["channel_id"])]
        channel.pop(int(message["id"]), None)
        self.dangling += [
            f"{other['id']} is headed 'Original message was deleted'"
            for other in channel.values()
            if other.get("message_reference", {}).get("message_id") == message["id"]
        ]


def parse_body(content_type, raw):
    """The JSON of a request, and its uploads. Split by hand, to leave the CPU to the bot."""
    if "multipart" not in content_type:
        return (json.loads(raw) if raw else None), []
    body, uploads = None, []
    for part in raw.split(b"--" + content_type.split("boundary=")[1].encode())[1:-1]:
        head, _, data = part.partition(b"\r\n\r\n")
        if name := re.search(rb'filename="([^"]+)"', head):
            uploads.append(payloads.attachment(name[1].decode(), len(data) - 2))
        else:
            body = json.loads(data)
    return body, uploads
