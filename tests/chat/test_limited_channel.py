async def test_a_limit_on_one_channel_holds_no_race_in_another(world):
    other = world.guild.create_text_channel("other")
    await world.run(world.host, "race", minutes=1)
    with world.env._bot_scope():
        world.bot.client.rate_limits._close(f"POST /channels/{other.id}/messages", 600, "a limit")
    await world.wait(61)
    assert await world.store.races.live(world.guild.id) == []
