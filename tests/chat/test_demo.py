"""`snakes demo`, played in a real browser. SCREENSHOT=file keeps a picture of it."""

import os
import re
import shutil
import sys

from playwright.async_api import async_playwright, expect

from tests.needs import lacking
from tests.wire.process import Process, until

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
expect.set_options(timeout=20_000)


async def act_as(page, name):
    await page.locator("#viewer-picker").select_option(label=name)
    await settled(page)


async def settled(page):
    await page.wait_for_timeout(200)
    await expect(page.locator("#preview-app")).to_have_attribute("aria-busy", "false")


async def press(page, label):
    await page.locator("#channel-timeline").get_by_role("button", name=label).last.click()
    await settled(page)


async def test_the_demo_plays_in_chromium(tmp_path):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or lacking("Chromium")
    async with Process(tmp_path, "run", "--or-demo").running() as demo, async_playwright() as tools:
        address = (await until(lambda: re.search(r"Open (http://127\S+)", demo.log), 60))[1]
        assert "DISCORD_TOKEN is not set" in demo.log and "not Discord" in demo.log
        browser = await tools.chromium.launch(executable_path=chromium, args=QUIET)
        page = await browser.new_page(viewport={"width": 1000, "height": 860})
        await page.goto(address)
        channel = page.locator("#channel-timeline")
        await expect(channel).to_contain_text("not Discord")

        await page.locator("#channel-composer-input").press_sequentially("/newgame")
        await page.get_by_role("option", name="newgame").click()
        await settled(page)
        await page.locator("#send-message").click()
        await expect(channel).to_contain_text("is hosting")
        await press(page, "Add computer")
        await act_as(page, "Player-2")
        await press(page, "Join")
        await expect(channel).to_contain_text("Players (3/6)")
        await act_as(page, "Moderator")
        await press(page, "Start")
        await expect(channel).to_contain_text("started the game")
        for _ in range(8):
            on_turn = re.search(r"(Player-\d)\s+to roll", await channel.text_content())[1]
            await act_as(page, on_turn)
            await press(page, "Roll")
            await expect(channel).to_contain_text(f"{on_turn} rolled")
        board = channel.get_by_role("img", name="Embed 1 image").last
        await expect(board).to_have_js_property("naturalWidth", 800)
        if picture := os.environ.get("SCREENSHOT"):
            await channel.evaluate("timeline => timeline.scrollTo(0, timeline.scrollHeight)")
            await page.screenshot(path=picture)
        await browser.close()
        assert await demo.terminate() == 0 or sys.platform == "win32"
    assert "Traceback" not in demo.log and list(tmp_path.iterdir()) == []
