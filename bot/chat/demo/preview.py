"""SimCord's preview shows a still of a test. This one keeps every window up to date."""

import asyncio
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

from simcord import ChannelHandle, MemberActor
from simcord.preview import Preview
from simcord.preview._markdown import _FIELD_POLICIES
from simcord.preview._pages import _Page
from simcord.preview._server import PreviewServer

from bot.chat.demo import places, typed
from bot.chat.demo.picture_check import PictureCheck
from bot.chat.demo.real_time import RealTimeEnv

_TICK = 0.2
# Added to the end of SimCord's own files, so the scripts can use the names in its app.js.
_ADDITIONS = {
    "/preview.css": ["page.css"],
    "/app.js": [
        "hook.js",
        "follow.js",
        "countdown.js",
        "menus.js",
        "places.js",
        "typed.js",
        "notice.js",
    ],
}


class LivePreview(Preview):
    env: RealTimeEnv

    def __init__(
        self,
        env: RealTimeEnv,
        channel: ChannelHandle,
        viewers: tuple[MemberActor, ...],
        port: int | None,
        assets: Mapping[str, tuple[str, bytes]],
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
            assets=assets,
            port=port or 0,
        )
        self._guild = viewers[0].guild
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
            if not isinstance(body, Mapping):
                return await super()._action(context_id, body)
            page = self._get_page(context_id)
            # SimCord acts in one channel, where each window has its own.
            self.channel = places.of(self._guild).get(str(page.channel_id), self.channel)
            # SimCord drops a click from a page that is a moment behind. Discord delivers it.
            body = {**body, "published_revision": page.revision}
            line = str(body.get("content")).strip()
            if body.get("kind") == "send_message" and line.startswith("/"):
                try:
                    body |= typed.action(line, page.command_catalog, self.channel, self.viewers)
                except typed.Mistake as mistake:
                    ids = {key: body.get(key) for key in ("request_id", "sequence")}
                    refusal = self._reject(page, "validation-failed", **ids)
                    return {**refusal, "mistake": str(mistake)}
            # These can edit a private card, and SimCord has no event to tell the other windows.
            self._outdated |= body.get("kind") in ("click", "select", "modal_submit")
            return await super()._action(context_id, body)

    def _prepare_action(self, page: _Page, kind: str, body: Mapping[str, Any]) -> Any:
        """A change of viewer starts the window afresh, so it can change the channel too."""
        plan = super()._prepare_action(page, kind, body)
        if kind == "viewer" and (place := places.of(self._guild).get(str(body.get("channel_id")))):
            page.channel_id = place.id
        return plan

    def _page_payload(self, page: _Page) -> dict[str, Any]:
        payload = super()._page_payload(page)
        payload["messages"] = places.linked(payload["messages"])
        return {**payload, "places": places.menu(self._guild)}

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
        for name in _ADDITIONS.get(request.path, ()):
            response.text += (files(__package__) / "page" / name).read_text(encoding="utf-8")
        return response
