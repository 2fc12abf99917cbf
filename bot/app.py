"""The one place that wires everything, and runs it until it is told to stop."""

import asyncio
import gc
import logging
import signal
import sys
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass

from bot.chat.gateway import connection, events
from bot.chat.gateway.availability import Availability
from bot.chat.gateway.client import Client, Placement, discord_time
from bot.chat.gateway.door import Door
from bot.chat.gateway.tree import Tree
from bot.chat.live.boards import LiveBoards
from bot.chat.posts.duties import take_on_duties
from bot.chat.requests.dispatcher import Dispatcher
from bot.chat.sending import cdn
from bot.chat.sending.channels import Channels
from bot.chat.sending.pace import REQUESTS_A_SECOND, Pace
from bot.host.games.avatars import Fetch
from bot.host.games.chance import Chance
from bot.host.moderation.privacy import Operator
from bot.host.runtime.bot_time import BotTime
from bot.host.runtime.memory import give_back_freed_memory
from bot.host.runtime.tasks import Tasks
from bot.host.services import Services
from bot.operating.backups import back_up_daily, require_not_gone
from bot.operating.metrics import Metrics
from bot.operating.play_log import PlayLog
from bot.operating.settings import Settings
from bot.operating.stopping import exit_within
from bot.operating.upkeep import look_after
from storage.admin import after_restore
from storage.db.address import Address
from storage.db.file_checks import require_sound
from storage.db.lock import sole_user
from storage.db.migrate import explaining, migrate
from storage.db.watch import Watch
from storage.store import Store

log = logging.getLogger(__name__)

# Docker kills a container ten seconds after asking it to stop, so we must be gone before that.
STOP_PATIENCE = 7
# How much of that time the moves in flight may take. The rest is for closing connections.
_WORK_PATIENCE = 5


@dataclass(frozen=True)
class Bot:
    client: Client
    services: Services
    dispatcher: Dispatcher
    availability: Availability

    async def finish(self) -> None:
        """Take nothing new, and see through what is in flight."""
        self.services.admission.closed = True
        self.services.tasks.spawn(self._stop_clocks())
        await self.services.avatars.stop()
        await self.services.tasks.finish(_WORK_PATIENCE)

    async def _stop_clocks(self) -> None:
        try:
            await self.availability.stop()
        except Exception:
            log.exception("Could not note the time of stopping")


@asynccontextmanager
async def opened(address: Address) -> AsyncIterator[Store]:
    """The database, created and migrated, and for SQLite this process's alone."""
    with sole_user(address):
        store = Store(address)
        try:
            await migrate(store.database)
            await after_restore.settle(store.database, discord_time())
            yield store
        finally:
            await store.database.close()


def build(
    store: Store,
    placement: Placement,
    chance: Chance | None = None,
    fetch_avatar: Fetch | None = None,
) -> Bot:
    """With no `fetch_avatar`, nothing is downloaded and every token is plain."""
    # Looked up at each call, because a simulation replaces the monotonic clock.
    clock = BotTime(discord_time, lambda: time.monotonic())
    services = Services(store, clock, chance or Chance(), fetch_avatar)
    client = Client(placement, services.processes)
    pace = Pace(clock.now, int(REQUESTS_A_SECOND * placement.fraction))
    channels = Channels(client, pace, client.rate_limits, services.in_play.channel_deleted)
    dispatcher = Dispatcher(services, LiveBoards(services, channels))
    take_on_duties(services, channels)
    PlayLog(services)
    Door(client, dispatcher, services)
    availability = Availability(client, services, pace)
    tree = Tree(client, placement, dispatcher, services)
    client.tree = tree  # type: ignore[attr-defined]
    events.listen(client, tree, dispatcher, availability, services)
    return Bot(client, services, dispatcher, availability)


async def run(settings: Settings) -> None:
    """Once told to stop, this ends the whole process in `STOP_PATIENCE`, whatever is hung."""
    with stop_signal(lambda: exit_within(STOP_PATIENCE, 0, "Out of time to stop.")) as stop:
        serving = asyncio.create_task(_serve(settings))
        serving.add_done_callback(lambda _task: stop.set())
        await stop.wait()
        serving.cancel()
        with suppress(asyncio.CancelledError):
            await serving
    log.info("Stopped")


async def _serve(settings: Settings) -> None:
    token = settings.token
    connection.point_at(
        settings.discord_api_base, settings.discord_gateway_url, settings.discord_cdn_base
    )
    async with AsyncExitStack() as stack:
        store, watch = await stack.enter_async_context(_watched(settings))
        log.info("Database: %s", settings.address)
        placement = Placement(settings.shard_count, settings.shard_ids, settings.dev_guild_id)
        fetch_avatar = await stack.enter_async_context(cdn.downloading())
        bot = build(store, placement, fetch_avatar=fetch_avatar)
        bot.services.privacy.operator = Operator(
            settings.operator_contact,
            settings.privacy_policy_url,
            settings.backup_keep if settings.backup_folder else None,
        )
        client = await stack.enter_async_context(bot.client)
        if settings.metrics_port:
            metrics = Metrics(bot.services, bot.dispatcher, bot.availability, watch)
            serving = metrics.serving(settings.metrics_host, settings.metrics_port)
            await stack.enter_async_context(serving)
        backing_up = asyncio.create_task(back_up_daily(settings, bot.services.time.calendar))
        stack.callback(backing_up.cancel)
        _favour_quick_answers()
        give_back_freed_memory()
        own_gateway = settings.discord_gateway_url is not None
        connected = asyncio.create_task(connection.stay_connected(client, token, own_gateway))
        try:
            # Shielded, because the gateway stays up while the moves in flight are finished.
            await asyncio.shield(connected)
        except Exception as error:
            exit_within(STOP_PATIENCE, 1, str(error))
            raise
        finally:
            await bot.finish()
            connected.cancel()
            await asyncio.gather(connected, return_exceptions=True)


@asynccontextmanager
async def _watched(settings: Settings) -> AsyncIterator[tuple[Store, Watch]]:
    """The database, if it is sound now, and under watch from then on."""
    address = settings.address
    if address.path:
        await asyncio.to_thread(require_sound, address.path)
        after_restore.note_if_copied_back(address.path)
        require_not_gone(settings)
    async with opened(address) as store, AsyncExitStack() as stack:
        watch = Watch(store.database)
        with explaining(address):
            stack.enter_context(watch.guarding())
        upkeep = Tasks()
        upkeep.spawn(look_after(watch, store.erasure))
        stack.push_async_callback(upkeep.cancel)
        yield store, watch


@contextmanager
def stop_signal(at_once: Callable[[], None] = lambda: None) -> Iterator[asyncio.Event]:
    """Set by SIGTERM or Ctrl+C. `at_once` is called even if the event loop is blocked."""
    stop, loop = asyncio.Event(), asyncio.get_running_loop()

    def handle(*_: object) -> None:
        at_once()
        loop.call_soon_threadsafe(stop.set)

    # `loop.add_signal_handler` would not work on Windows.
    before = {number: signal.signal(number, handle) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _favour_quick_answers() -> None:
    # By default a busy thread, such as one that unpickles a worker's result, keeps the
    # interpreter for 5 ms at a time, and every step of a move would wait that long.
    sys.setswitchinterval(0.001)
    # What was imported lives for ever, so full collections need not walk it.
    gc.collect()
    gc.freeze()
    # A move through a long chain of jumps makes thousands of objects that are freed right after.
    # A higher threshold keeps them from setting off a collection.
    gc.set_threshold(5000)
