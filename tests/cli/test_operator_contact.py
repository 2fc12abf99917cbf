"""`/help` leads to the privacy policy and to the operator, through the real command."""

import pytest

from tests.wire import payloads
from tests.wire.loopback import Loopback
from tests.wire.players import Channel, words
from tests.wire.process import NOWHERE, Process, snakes, until

LEADER = {"user": payloads.user(77), "membership_state": 2, "team_id": "5", "role": "admin"}
TEAM = {"id": "5", "name": "Team", "icon": None, "owner_user_id": "77", "members": [LEADER]}
IN_THE_PORTAL = {"team": TEAM, "privacy_policy_url": "https://portal.example/policy"}
OWN = {
    "OPERATOR_CONTACT": "jo_b@example.org",
    "PRIVACY_POLICY_URL": "https://own.example/policy",
    "BACKUP_DIR": "off",
}


@pytest.mark.parametrize(
    ("application", "settings", "shown", "hidden"),
    [
        ({}, {}, ["discord.com/users/1>", "Daily backups kept: 7"], ["operator's privacy policy"]),
        (IN_THE_PORTAL, {}, ["discord.com/users/77>", "https://portal.example/policy"], ["/1>"]),
        (
            IN_THE_PORTAL,
            OWN,
            [r"jo\_b@example.org", "https://own.example/policy"],
            ["discord.com/users", "portal.example", "Daily backups"],
        ),
    ],
)
async def test_the_privacy_page(tmp_path, monkeypatch, application, settings, shown, hidden):
    described = payloads.application() | application
    monkeypatch.setattr(payloads, "application", lambda: described)
    async with Loopback().serving() as discord:
        channel = Channel(discord)
        async with Process.bot(tmp_path, discord, **settings).running():
            await discord.connected(channel.id)
            guide = await (await channel.command(channel.host, "help")).answer()
            await discord.click(guide, channel.host, "help", picked="privacy")
            await until(lambda: "What is stored" in words(guide))
            page = words(guide)
            await discord.click(guide, channel.host, "help", picked="erasing")
            await until(lambda: "Backups:" in words(guide))
    page += words(guide)
    assert all(each in page for each in shown) and not any(each in page for each in hidden), page
    assert discord.violations == []


@pytest.mark.parametrize(
    ("application", "line"),
    [
        ({}, "TODO privacy: Discord requires a link"),
        (
            IN_THE_PORTAL,
            "ok   privacy: the Developer Portal links to https://portal.example/policy",
        ),
    ],
)
async def test_the_doctor_asks_for_the_portals_link(tmp_path, monkeypatch, application, line):
    described = payloads.application() | application
    monkeypatch.setattr(payloads, "application", lambda: described)
    async with Loopback().serving() as discord:
        code, said = await snakes(tmp_path, "doctor", **discord.settings, **OWN)
    assert code == 0 and line in said


@pytest.mark.parametrize(
    ("name", "value"), [("PRIVACY_POLICY_URL", "example.org"), ("OPERATOR_CONTACT", "x" * 201)]
)
def test_a_bad_setting_is_named(command, name, value):
    assert f"MEND settings: {name}" in command("doctor", **{name: value}, **NOWHERE)[1]
