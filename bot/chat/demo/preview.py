"""SimCord's preview shows a still of a test. This one keeps every window up to date."""

import asyncio
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

from simcord import ChannelHandle, MemberActor
from simcord.preview import Preview
from simcord.preview._markdown import _FIELD_POLICIES
from simcord.preview._server import PreviewServer

from bot.chat.demo.picture_check import PictureCheck
from bot.chat.demo.real_time import RealTimeEnv

_TICK = 0.2
_ADDITIONS = {"/preview.css": "page.css", "/app.js": "page.js"}


class LivePreview(Preview):
    env: RealTimeEnv

    def __init__(
        self,
        env: RealTimeEnv,
        channel: ChannelHandle,
        viewers: tuple[MemberActor, ...],
        port: int | None,
    ) -> None:
        super().__init__(
            env,
            channel,
            viewers,
            layout="channel",
            display="responsive",
            width=960,
            height=720,
            locale="en-US",
            timezone="UTC",
            presentation_time=None,
            assets=None,
            port=port or 0,
        )
        self._server = _Server(self, port or 0)
        self._media_worker = PictureCheck()
        # SimCord fails an operation that overlaps another, so clicks and ticks take turns.
        self._turn = asyncio.Lock()
        self._outdated = False
        env.backend.subscribers.append(self._hear)
        # Discord shows a mention in an embed as a name, where SimCord shows the raw id.
        for part in ("embed_description", "embed_field_value"):
            _FIELD_POLICIES[part]["mentions"] = True

    async def keep_up(self, stop: asyncio.Event) -> None:
        """Until `stop`, or until the session is ended from the page."""
        while not stop.is_set() and not self._closed:
            async with self._turn:
                await self._catch_up()
            await asyncio.sleep(_TICK)

    async def _action(self, context_id: str | None, body: Mapping[str, Any]) -> dict[str, Any]:
        async with self._turn:
            await self._catch_up()
            if isinstance(body, Mapping):
                # SimCord drops a click from a page that is a moment behind. Discord delivers it.
                body = {**body, "published_revision": self._get_page(context_id).revision}
            return await super()._action(context_id, body)

    def _initial_target(self, viewer: Any, channel_id: int) -> None:
        """SimCord would hold one message in view, where a window should follow the channel."""

    def _hear(self, event: str, _payload: object) -> None:
        self._outdated |= event.startswith("MESSAGE_")

    async def _catch_up(self) -> None:
        await self.env.catch_up()
        self._advance_presentation_time()
        if self._outdated and not self._closed:
            self._outdated = False
            await self.refresh()


class _Server(PreviewServer):
    async def _static(self, request: Any) -> Any:
        response = await super()._static(request)
        if name := _ADDITIONS.get(request.path):
            response.text += files(__package__).joinpath(name).read_text(encoding="utf-8")
        return response
