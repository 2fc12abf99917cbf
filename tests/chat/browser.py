"""`snakes demo` as a process, and windows of Chromium on it."""

import re
import shutil
import sys
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright, expect

from tests.needs import lacking
from tests.wire.process import Process, until

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
LAPTOP, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 720}
expect.set_options(timeout=20_000)


@asynccontextmanager
async def demo_in_chromium(folder, *arguments):
    """Yields the demo's process and a function that opens a window on it.

    Afterwards the demo must stop cleanly and leave no file behind.
    """
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or lacking("Chromium")
    async with Process(folder, *arguments).running() as demo, async_playwright() as tools:
        browser = await tools.chromium.launch(executable_path=chromium, args=QUIET)
        address = (await until(lambda: re.search(r"Open (http://127\S+)", demo.log), 60))[1]

        async def open_window(size):
            window = Window(await browser.new_page(viewport=size))
            await window.page.goto(address)
            await window.settled()
            return window

        yield demo, open_window
        await browser.close()
        assert await demo.terminate() == 0 or sys.platform == "win32"
    assert "Traceback" not in demo.log and list(folder.iterdir()) == [], demo.log


class Window:
    def __init__(self, page):
        self.page = page
        self.channel = page.locator("#channel-timeline")
        self.box = page.locator("#channel-composer-input")
        self.place = page.locator("#channel-picker option:checked")
        self.viewer = page.locator("#viewer-picker option:checked")
        self.last = self.channel.locator(".channel-message").last
        self.board = self.channel.locator(".channel-message:has(.embed-image)").last

    def button(self, label):
        return self.channel.get_by_role("button", name=re.compile(rf"^\W*{label}$")).last

    async def settled(self):
        await self.page.wait_for_function(
            "() => window.simcordPreview?.ready && !window.simcordPreview.pendingAction"
        )

    async def on_turn(self):
        return re.search(r"(Player-\d) to roll", await self.board.text_content())[1]

    async def act_as(self, name):
        await self.page.locator("#viewer-picker").select_option(label=name)
        await self.settled()

    async def go_to(self, place):
        await self.page.locator("#channel-picker").select_option(label=place)
        await self.settled()

    async def enter(self, line):
        """Pastes a line, and presses Enter."""
        await self.box.fill(line)
        await self.box.press("Enter")
        await self.settled()

    async def press(self, label):
        await self.button(label).click()
        await self.settled()

    async def send(self, command, **options):
        """Sends a command as the demo's hint says to: type it, and press the arrow."""
        await self.box.fill(command)
        entry = self.page.locator(".command-entry.is-active")
        await expect(entry).to_contain_text(command)
        if options:
            await entry.click()
        for name, value in options.items():
            await self.page.locator(".command-ghost").click()
            await self.page.locator(f".command-suggestion[data-value={name}]").click()
            await self.page.keyboard.type(str(value))
        await self.page.locator("#send-message").click()
        await self.settled()
