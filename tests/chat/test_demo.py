"""`snakes demo`, played in a real browser. SCREENSHOT=file keeps a picture of it."""

import os
import re

from playwright.async_api import expect

from bot.picture.icon import SIDE
from tests.chat.browser import LAPTOP, PHONE, demo_in_chromium

# Notes the height of each picture as it is added, which is before it has loaded.
WATCH_PICTURES = """channel => {
    window.heights = [];
    const note = () => channel.querySelectorAll("img.embed-image").forEach(
        picture => window.heights.push(picture.offsetHeight));
    new MutationObserver(note).observe(channel, {childList: true, subtree: true});
}"""
# The old board loses its picture and the new board arrives, both between two frames, as on a busy
# machine. The browser has then scrolled up by itself, in a channel that is as long as before.
SHRINK_AND_GROW = """async view => {
    const frame = () => new Promise(requestAnimationFrame);
    await frame();
    await frame();
    const picture = [...view.querySelectorAll("img.embed-image")].at(-1);
    view.style.overflowAnchor = "none";
    picture.style.display = "none";
    view.scrollHeight;  // Reading this makes the browser lay out the shorter channel.
    picture.style.display = "";
    await frame();
    await frame();
    view.style.overflowAnchor = "";
}"""
# Gives the distance from the channel's end, once the view has stood still for ten frames.
DISTANCE_AT_REST = """async view => {
    for (let still = 0, top; still < 10; still = top === view.scrollTop ? still + 1 : 0) {
        top = view.scrollTop;
        await new Promise(requestAnimationFrame);
    }
    return view.scrollHeight - view.clientHeight - view.scrollTop;
}"""
WHOLE = 0.99


async def test_the_first_minute(tmp_path):
    """FIRST_MINUTE_SCREENSHOTS=folder keeps a picture of each step on the phone."""
    async with demo_in_chromium(tmp_path, "run", "--or-demo") as (demo, open_window):
        assert "DISCORD_TOKEN is not set" in demo.log and "not Discord" in demo.log
        phone, laptop = await open_window(PHONE), await open_window(LAPTOP)

        async def look(name):
            if folder := os.environ.get("FIRST_MINUTE_SCREENSHOTS"):
                await phone.page.wait_for_timeout(500)
                await phone.page.screenshot(path=f"{folder}/{name}.png")

        for window in (phone, laptop):
            for words in ("Tactics", "Fox Bot", "Player-1 to pick a throw"):
                await expect(window.board).to_contain_text(words)
            await expect(window.board).not_to_contain_text("auto-roll")
            await expect(window.board.locator("img.embed-image")).to_be_in_viewport(ratio=WHOLE)
            await expect(throws_on(window).last).to_be_in_viewport(ratio=WHOLE)
            await expect(window.channel.get_by_text("Then try")).to_be_in_viewport()
            assert await window.channel.evaluate("view => view.scrollWidth <= view.clientWidth")
        await expect(laptop.board.locator("img").first).to_have_js_property("naturalWidth", SIDE)
        await look("duel")
        for _ in range(3):
            before = await laptop.board.text_content()
            await throws_on(laptop).last.click()
            await expect(laptop.board).not_to_have_text(before)
            await laptop.settled()
        if picture := os.environ.get("SCREENSHOT"):
            await keep_a_picture(laptop, picture)
        await look("moved")

        await phone.enter("/leaderboard period: week")
        for member in ("Player-2", "Player-3", "Moderator"):
            await expect(phone.last).to_contain_text(member)
        await look("table")
        await phone.enter("/stats")
        await expect(phone.last).to_contain_text("14 days in a row")
        await look("stats")
        await phone.enter("/daily")
        await expect(phone.last).to_contain_text("Turn 1:")
        await look("daily")
        await phone.go_to("league-news")
        await expect(phone.channel).to_contain_text(re.compile("champion", re.IGNORECASE))
        await expect(phone.board).to_be_visible()
        await look("news")


def throws_on(window):
    return window.board.get_by_role("button", name="→")


async def keep_a_picture(window, path):
    """Of a turn whose three throws all differ, since equal throws share a button."""
    while await throws_on(window).count() < 3:
        await throws_on(window).first.click()
        await window.settled()
    await window.page.set_viewport_size({"width": 750, "height": 830})
    await window.page.mouse.move(0, 0)
    await window.page.wait_for_timeout(1000)
    await window.page.screenshot(path=path)


async def open_a_lobby(window, **options):
    await window.go_to("another-channel")
    await window.send("/newgame", **options)
    await window.enter("/addbot")


async def test_a_friend_joins_from_another_window(tmp_path):
    async with demo_in_chromium(tmp_path, "demo", "--no-league") as (_demo, open_window):
        phone, laptop = await open_window(PHONE), await open_window(LAPTOP)
        windows = {"Player-1": phone, "Player-2": laptop}
        await open_a_lobby(phone)
        await laptop.go_to("another-channel")

        # The phone has not yet heard of the friend when Start is pressed on it.
        await phone.page.route("**/api/state", lambda request: request.abort())
        await laptop.act_as("Player-2")
        await laptop.press("Join")
        await phone.button("Start").click()
        await phone.page.unroute("**/api/state")
        for window in windows.values():
            await expect(window.board).to_contain_text("started the game")
        await laptop.channel.evaluate(WATCH_PICTURES)
        for _ in range(4):
            player = await phone.on_turn()
            await windows[player].press("Roll")
            for window in windows.values():
                await expect(window.board).not_to_contain_text(f"{player} to roll")
                await expect(window.board).to_contain_text(f"{player} rolled")
                await expect(window.button("Roll")).to_be_in_viewport(ratio=WHOLE)
            await fits_one_screen(phone)
        heights = await laptop.page.evaluate("heights")
        assert min(heights) >= max(heights) - 1

        await laptop.settled()
        await expect(laptop.board.locator("img.embed-image")).to_have_js_property(
            "naturalWidth", 800
        )

        await only_its_reader_scrolls(phone)
        await phone.send("/help")
        await expect(phone.button("Challenge a friend")).to_be_in_viewport(ratio=WHOLE)


async def only_its_reader_scrolls(window):
    await window.channel.evaluate("view => { view.scrollTop = 0; }")
    await expect(window.button("Roll")).to_be_in_viewport(ratio=WHOLE)
    await window.channel.hover()
    await window.page.mouse.wheel(0, -2000)
    await expect(window.button("Roll")).not_to_be_in_viewport()


async def test_the_view_leaves_the_end_only_for_its_reader(tmp_path):
    async with demo_in_chromium(tmp_path, "demo", "--no-league") as (_demo, open_window):
        window = await open_window(PHONE | {"height": 500})
        page, channel = window.page, window.channel
        await open_a_lobby(window)
        await window.press("Start")
        await expect(window.button("Roll")).to_be_in_viewport(ratio=WHOLE)
        await window.settled()
        await channel.evaluate(SHRINK_AND_GROW)
        assert await channel.evaluate(DISTANCE_AT_REST) <= 1

        async def wheel():
            await channel.hover()
            await page.mouse.wheel(0, -150)

        async def keys():
            await window.button("Roll").focus()
            await page.keyboard.press("PageUp")

        async def finger():
            browser = await page.context.new_cdp_session(page)
            for kind, y in [("touchStart", 200), *(("touchMove", y) for y in (230, 280, 350))]:
                touch = {"type": kind, "touchPoints": [{"x": 30, "y": y}]}
                await browser.send("Input.dispatchTouchEvent", touch)
            await browser.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

        for scroll_up in (wheel, keys, finger):
            await scroll_up()
            await expect(window.button("Roll")).not_to_be_in_viewport()
            assert await channel.evaluate(DISTANCE_AT_REST) > 1, scroll_up.__name__
            await channel.hover()
            await page.mouse.wheel(0, 5000)
            await expect(window.button("Roll")).to_be_in_viewport(ratio=WHOLE)
            await channel.evaluate(DISTANCE_AT_REST)
            await channel.evaluate(SHRINK_AND_GROW)
            assert await channel.evaluate(DISTANCE_AT_REST) <= 1, scroll_up.__name__


async def fits_one_screen(window):
    """From the last round's moves down to the button, with all between."""
    top = await window.board.locator(".embed-description").bounding_box()
    button = await window.board.locator(".component-button").bounding_box()
    screen = await window.channel.bounding_box()
    assert button["y"] + button["height"] - top["y"] <= screen["height"]


async def test_a_race_on_a_phone(tmp_path):
    async with demo_in_chromium(tmp_path, "demo", "--no-league") as (_demo, open_window):
        window = await open_window(PHONE)
        await window.send("/race", board="kids", dice="d12", finish="any")
        await expect(window.board).to_contain_text("0 running")
        await window.press("Play")
        run = window.channel.locator(".channel-message", has_text="Only you can see this").last
        throws = run.get_by_role("button", name="→")
        for turn in range(1, 200):
            await expect(run).to_contain_text(re.compile(f"Turn {turn}:|You finished"))
            if "You finished" in await run.text_content():
                break
            await expect(throws.last).to_be_in_viewport(ratio=WHOLE)
            if turn == 2 and (picture := os.environ.get("RACE_SCREENSHOT")):
                await window.page.screenshot(path=picture)
            ends = [int(label.split()[-1]) for label in await throws.all_text_contents()]
            await throws.nth(ends.index(max(ends))).click()
            await window.settled()
        await expect(run).to_contain_text("Nobody else has run yet")
        await expect(window.channel).to_contain_text("0 running, 1 finished")


async def test_a_short_timer_counts_down_pings_and_takes_a_late_roll(tmp_path):
    async with demo_in_chromium(tmp_path, "demo", "--no-league") as (_demo, open_window):
        window = await open_window(LAPTOP)
        await window.act_as("Player-2")
        await open_a_lobby(window, timer=10)
        await window.press("Start")
        countdown = window.board.locator(".discord-timestamp")
        await expect(countdown).to_have_text(re.compile(r"^in (\d|1[01]) seconds$"))
        await expect(countdown).not_to_have_text(await countdown.text_content())

        ping = window.channel.locator(".channel-message", has_text="it is your turn")
        await ping.get_by_role("button", name="Roll").click()
        await expect(window.board).to_contain_text("Player-2 rolled")
        await expect(window.board).not_to_contain_text("Time ran out")
        await expect(ping).to_have_count(0)
        await window.settled()
        await expect(window.button("Roll")).to_be_enabled()


async def test_set_up_on_a_phone(tmp_path):
    """SET_UP_SCREENSHOTS=folder keeps a picture of each step."""
    async with demo_in_chromium(tmp_path, "demo", "--no-league") as (_demo, open_window):
        window = await open_window(PHONE)
        page = window.page

        async def look(name):
            assert await page.evaluate("document.body.scrollWidth <= innerWidth")
            if folder := os.environ.get("SET_UP_SCREENSHOTS"):
                await page.wait_for_timeout(500)
                await page.screenshot(path=f"{folder}/{name}.png")

        await window.act_as("Moderator")
        await look("start")
        await window.channel.hover()
        await page.mouse.wheel(0, -2000)
        await expect(window.button("Set up")).to_be_in_viewport(ratio=WHOLE)
        await look("hello")
        await window.press("Set up")
        form = page.get_by_role("dialog")
        await expect(form).to_contain_text("demo-not-discord")
        await look("form")
        await form.get_by_role("textbox", name="Time zone").fill("new york")
        await form.get_by_text("No game night").first.click()
        await page.get_by_role("option", name="Friday").click()
        await form.get_by_role("checkbox").check()
        await look("filled")
        await form.get_by_role("button", name="Submit").click()
        for words in ("All set up", "America/New_York", "Friday 20:00", "Ladders champion"):
            await expect(window.channel).to_contain_text(words)
        await expect(window.button("Edit")).to_be_in_viewport(ratio=WHOLE)
        await look("done")
        await window.settled()
        await window.press("Play today's race")
        await expect(window.board).to_contain_text("Turn 1:")
