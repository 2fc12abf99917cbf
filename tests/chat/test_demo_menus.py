"""In `snakes demo`, a menu shows what its message says, and a form shows all its fields."""

from playwright.async_api import expect

from tests.chat.browser import LAPTOP, PHONE, demo_in_chromium


async def test_menus_stay_true_and_a_form_shows_its_last_field(tmp_path):
    """One demo for all, since starting it takes longer than any of them."""
    async with demo_in_chromium(tmp_path, "demo", "--no-league") as (_demo, open_window):
        phone, laptop = await open_window(PHONE), await open_window(LAPTOP)
        for window in (phone, laptop):
            await window.act_as("Player-3")
            await window.go_to("another-channel")
        await help_follows_a_page_turned_in_another_window(phone, laptop)
        await a_lobby_shows_only_the_picks_that_counted(phone, laptop)
        for window in (phone, laptop):
            await set_up_shows_every_field(window)


def menu(window, showing):
    return window.channel.get_by_role("combobox").filter(has_text=showing)


async def pick(window, showing, option):
    await menu(window, showing).click()
    await window.channel.get_by_role("option", name=option).first.click()
    await window.settled()


async def help_follows_a_page_turned_in_another_window(phone, laptop):
    await phone.send("/help")
    await expect(menu(laptop, "How to play")).to_be_visible()
    await pick(phone, "How to play", "Odds")
    await pick(laptop, "Odds", "How to play")
    await pick(phone, "How to play", "Odds")
    await expect(laptop.last.locator(".embed-title")).to_contain_text("Odds")


async def a_lobby_shows_only_the_picks_that_counted(host, guest):
    await guest.act_as("Player-2")
    await host.send("/newgame")
    await expect(menu(guest, "Classic").first).to_be_visible()
    await pick(host, "🎲 Classic", "Tactics")
    await pick(guest, "Tactics", "Classic")
    await expect(guest.last).to_contain_text("Only you can see this")
    await expect(menu(guest, "Tactics")).to_be_visible()
    # This menu has no value of its own, so the same pick works twice.
    for players in (2, 3):
        await pick(host, "Add computer", "Hard")
        await expect(host.channel).to_contain_text(f"Players ({players}/")


async def set_up_shows_every_field(window):
    await window.act_as("Moderator")
    await window.send("/settings")
    await window.press("Set up")
    form = window.page.get_by_role("dialog")
    for part in (form.get_by_text("News channel"), form.get_by_role("checkbox")):
        await expect(part).to_be_in_viewport(ratio=0.99)
