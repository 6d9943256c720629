async def test_the_bot_crosses_a_portal_and_returns_with_a_memory_for_each_side(server, bot):
    server.order("portal", at=(0, 64, 6))
    server.fill("lava", (-3, 63, 2), (4, 63, 3))
    server.trunk("oak_log", (-4, 64, -2))
    await bot.join(until="nether_return")
    assert "gather_wood" in bot.menu()

    await bot.perform("cross_portal")
    assert server.body().dimension == "the_nether"
    assert "gather_wood" not in bot.menu()

    await bot.perform("cross_portal")
    assert server.body().dimension == "overworld"
    assert "gather_wood" in bot.menu()
    assert bot.events("milestone_reached", milestone="nether_return")
    assert server.journal("hurt") == [], "the route led through the lava"
