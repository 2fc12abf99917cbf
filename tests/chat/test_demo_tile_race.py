"""A tile race in `snakes demo`, played in a real browser of a phone's size."""

from playwright.async_api import expect

from bot.chat.demo.avatars import LOOKS, drawn
from tests.chat.browser import PHONE, demo_in_chromium

PHOTO = {"name": "photo.png", "mimeType": "image/png", "buffer": drawn(next(iter(LOOKS)))}


async def test_the_hint_leads_to_a_tile_race_that_can_be_played_to_its_end(tmp_path):
    async with demo_in_chromium(tmp_path, "demo", "--no-league") as (_demo, open_window):
        phone = await open_window(PHONE)
        form = phone.page.get_by_role("dialog")

        async def sees(words):
            await expect(phone.channel).to_contain_text(words)

        async def fill_in(words):
            await form.locator("textarea").fill(words)
            await form.get_by_role("button", name="Submit").click()
            await phone.settled()

        await phone.go_to("another-channel")
        await phone.act_as("Moderator")
        await phone.enter(await phone.channel.locator("code", has_text="/tilerace").text_content())
        await sees("A tile race!")
        for player in ("Player-1", "Player-2"):
            await phone.act_as(player)
            await phone.enter("/join team: Reds")
            await sees(f"{player} joined Reds")
        await phone.act_as("Moderator")
        await phone.enter("/start")
        await sees("The race is on!")

        await phone.act_as("Player-1")
        await phone.press("Roll")
        await sees("Reds rolled")
        await phone.press("Send proof")
        await form.locator("input[type=file]").set_input_files(PHOTO)
        await fill_in("Read it on the bus")
        await sees("Your proof is posted: 💬 message")
        await phone.act_as("Moderator")
        await sees("Read it on the bus")
        picture = await phone.last.locator(".message-attachments").bounding_box()
        assert picture["y"] < (await phone.button("Reject").bounding_box())["y"]
        await phone.press("Reject")
        await fill_in("Show the cover")
        await sees("Reason: Show the cover")

        await phone.act_as("Player-2")
        await phone.enter("/submit note: The cover is blue")
        await sees("The cover is blue")
        await phone.act_as("Moderator")
        await phone.press("Approve")
        await sees("Ready to roll")
        await phone.enter("/endgame")
        await sees("Teams are placed as they stand")
        await phone.press("Confirm")
        await sees("The winner is Reds!")
