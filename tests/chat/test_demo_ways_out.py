"""Wherever a newcomer to `snakes demo` turns, it works or says what to do."""

from playwright.async_api import expect

from tests.chat.browser import PHONE, demo_in_chromium

HOME, SPARE = "demo-not-discord", "another-channel"
MISTAKES = {
    "/newgam timer:10": "no command /newgam. Did you mean /newgame?",
    "/boards sho name: kids": "/boards must be followed by one of: ",
    "/newgame tmer:10": "no option “tmer”. Its options: board",
    "/newgame kids": "“kids” is not an option",
    "/newgame timer:": "needs a value after “timer:”",
    "/newgame timer:10 timer:20": "“timer” is given twice",
    "/newgame timer: soon": "takes a whole number, not “soon”",
    "/newgame timer: 99999": "at most 86400",
    "/newgame thread: maybe": "Choose from: True, False",
    "/stats player: @Nobody": "cannot be “@Nobody”. Choose from: @Player-1",
    '/snakesmod gamenight day: Friday time: 8pm name: "Cup: round one"': "as to Moderator",
}


async def test_every_dead_end_has_a_way_out(tmp_path):
    """One demo for all, since starting it takes longer than any of them."""
    async with demo_in_chromium(tmp_path, "demo", "--no-league") as (_demo, open_window):
        window = await open_window(PHONE)
        await a_refused_game_opens_in_another_channel(window)
        await a_thread_is_reached_and_kept_over_a_reload(window)
        await a_message_link_leads_to_its_message(window)
        await a_bad_line_is_explained_and_kept(window)
        await an_address_without_its_key_says_what_to_do(window)


async def a_refused_game_opens_in_another_channel(window):
    await window.act_as("Player-2")
    await window.enter("/newgame")
    await expect(window.last).to_contain_text("already a game")
    await window.go_to(SPARE)
    await window.box.press_sequentially("/newgame timer:10 board: kids")
    await window.page.locator("#send-message").click()
    await expect(window.last).to_contain_text("10 seconds")
    await expect(window.box).to_be_empty()
    await window.settled()


async def a_thread_is_reached_and_kept_over_a_reload(window):
    await window.act_as("Player-3")
    # Completing the name first must not swallow what is typed next.
    await window.box.fill("/newg")
    await expect(window.page.locator(".command-entry.is-active")).to_contain_text("/newgame")
    await window.box.press("Enter")
    await window.page.keyboard.type(" thread: True\n")
    await window.channel.get_by_role("link", name="Player-3").click()
    await expect(window.place).to_contain_text("Player-3")
    await window.page.reload()
    await window.settled()
    await expect(window.viewer).to_have_text("Player-3")
    await expect(window.place).to_contain_text("Player-3")
    await window.enter("/addbot level: hard")
    await window.press("Start")
    await expect(window.button("Roll")).to_be_in_viewport()
    await window.enter("Good luck")
    await expect(window.channel).to_contain_text("Good luck")


async def a_message_link_leads_to_its_message(window):
    await window.act_as("Moderator")
    await window.go_to(HOME)
    await window.enter("/help")
    await window.enter("/snakesmod games")
    duel = window.board.locator(".embed-title", has_text="Game 1")
    await expect(duel).not_to_be_in_viewport()
    await window.last.get_by_role("link", name="Game 1").click()
    await expect(duel).to_be_in_viewport()
    await window.settled()
    assert len(window.page.context.pages) == 1


async def a_bad_line_is_explained_and_kept(window):
    await window.act_as("Player-1")
    await window.enter(" /stats  Player: @player-2\n")
    await expect(window.last).to_contain_text("@Player-2")
    await window.enter("/newgame timer:1")
    await expect(window.last).to_contain_text("A timer is 10 to")
    await window.page.get_by_role("button", name="Edit /newgame").click()
    await expect(window.box).to_have_value("/newgame timer:1")

    mistake = window.page.locator("#mistake")
    for line, cause in MISTAKES.items():
        await window.enter(line)
        await expect(mistake).to_contain_text(cause)
        await expect(mistake).to_be_in_viewport(ratio=1)
        await expect(window.box).to_have_value(line)
        await expect(window.channel).not_to_contain_text(line)
    await window.act_as("Moderator")
    await window.box.press("Enter")
    await expect(window.last).to_contain_text("Cup: round one")
    await expect(window.last).to_contain_text("20:00")
    await expect(mistake).to_be_hidden()
    await window.enter("/settings log_channel: #another-channel moderator_role: @Moderators")
    await expect(window.last.get_by_role("link", name=SPARE)).to_be_visible()


async def an_address_without_its_key_says_what_to_do(window):
    address, notice = window.page.url.split("#")[0], window.page.locator("#notice")
    for ending, cause in (("", "lacks its key"), ("#old", "from an earlier run")):
        await window.page.goto(address + ending)
        await expect(notice).to_contain_text(cause)
        await expect(notice).to_contain_text("Open the whole address")
        await expect(notice).to_be_in_viewport(ratio=1)
        await expect(window.last).to_have_count(0)
