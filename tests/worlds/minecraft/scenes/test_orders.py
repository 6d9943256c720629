"""An owner stands in the world, and whispers to a bot that plays by the heuristic."""

import math

import pytest

from tests.worlds.minecraft.scenes.test_owner import OWNER, driven_ticks, said

pytestmark = pytest.mark.slow

BESIDE = 4


class Owner:
    def __init__(self, server, bot):
        self._server, self._bot = server, bot

    async def arrive(self, at=(6.5, 64, 0.5), **settings):
        """The bot joins with the owner in sight, and is told to wait."""
        self._server.place_player(OWNER, at)
        await self._bot.join(owners=(OWNER,), **settings)
        await self._bot.until(lambda: self._bot.match.world.servant()._owners.can_find(OWNER))
        await self.say("stop")
        self._bot.let_loose()

    async def say(self, text):
        """The reply."""
        count = len(said(self._server))
        self._server.tell(OWNER, text)
        await self._bot.until(lambda: len(said(self._server)) > count)
        return said(self._server)[count].split(" ", 2)[2]

    async def result(self, seconds=120):
        """What the bot whispers once the task is over."""
        bot = self._bot
        await bot.until(lambda: bot.player.state_of("orders") == "waiting", seconds)
        report = bot.player.status().order.reply
        await bot.until(lambda: report in said(self._server)[-1])
        return report

    @property
    def gap(self):
        return math.dist(self._server.body().position, self._server.body(OWNER).position)

    @property
    def pack(self):
        return [(it["name"], it["count"]) for it in self._server.body(OWNER).slots.values()]


@pytest.fixture
def owner(server, bot):
    return Owner(server, bot)


async def test_stop_holds_it_still_until_play_and_a_reflex_outranks_it(server, bot, owner):
    server.carry(stone_sword=1)
    await owner.arrive()
    assert await owner.say("Play!") == "Playing by myself."
    await bot.until(lambda: math.dist(server.body().position, (0, 64, 0)) > 5)
    assert (await owner.say("Stop!")).startswith("Stopped.")
    stopped, decisions = server.journal("said")[-1], bot.player.status().decisions
    await bot.idle(60)
    assert driven_ticks(server, stopped) <= 4
    assert bot.player.status().decisions == decisions

    x, y, z = server.body().position
    server.mob("zombie", (x + 2, y, z))
    await bot.until(lambda: server.journal("killed", mob="zombie") and bot.mode != "reflex")
    assert bot.player.status().decisions == decisions
    assert "Task: stop" in await owner.say("status")


async def test_it_comes_round_a_wall_and_then_waits(server, bot, owner):
    server.fill("bricks", (10, 64, -3), (10, 66, 3))
    await owner.arrive((12.5, 64, 0.5))
    assert await owner.say("come here") == "Coming."
    assert await owner.result() == "Here I am."
    await bot.idle(60)
    assert owner.gap < BESIDE and server.body().position[0] > 10
    assert server.journal("dug") == []


async def test_it_follows_through_a_kill_and_says_when_it_has_lost_its_owner(server, bot, owner):
    await owner.arrive()
    await owner.say("follow me")
    for at in ((14.5, 64, 0.5), (14.5, 64, 12.5)):
        server.place_player(OWNER, at)
        await bot.until(lambda: owner.gap < BESIDE)
    await owner.say("kill")
    server.place_player(OWNER, (4.5, 64, 12.5))
    await bot.idle(40)
    assert owner.gap > 6
    await owner.say("resume")
    await bot.until(lambda: owner.gap < BESIDE)
    server.order("kick", name=OWNER, reason="bye")
    assert await owner.result() == "I cannot follow: you are out of my sight."


async def test_it_goes_beyond_the_loaded_ground_and_home_again(server, bot, owner):
    await owner.arrive((3.5, 64, 3.5))
    assert await owner.say("set home") == "Home is at 3 64 3."
    assert await owner.say("go to -45, 64, -25") == "Going to -45 64 -25."
    assert (await owner.result()).startswith("I am at -4")
    assert math.dist(server.body().position, (-44.5, 64, -24.5)) < 2.5
    assert "cannot see you" in await owner.say("come")
    await owner.say("go home")
    assert await owner.result() == "I am home."
    assert owner.gap < 2.5


async def test_it_says_why_it_cannot_get_somewhere(server, bot, owner):
    server.fill("bricks", (8, 63, -2), (12, 68, 2))
    await owner.arrive((0.5, 64, 4.5))
    await owner.say("go to 10 65 0")
    assert (await owner.result()).startswith("I cannot go to 10 65 0: ")
    assert server.journal("dug") == []


async def test_it_gets_sticks_from_a_tree_and_gives_just_so_many(server, bot, owner):
    server.tree((8, 64, 6))
    await owner.arrive((-6.5, 64, 0.5))
    assert await owner.say("get 24 sticks") == "Getting 24 stick."
    assert "Task: get 24 stick. Next: 3 " in await owner.say("status")
    assert await owner.result() == "I have 24 stick."
    assert server.inventory()["stick"] == 24
    await owner.say("give me 10 sticks please")
    assert await owner.result() == "Here you are: 10 stick."
    await bot.until(lambda: owner.pack == [("stick", 10)])
    assert server.inventory()["stick"] == 14


async def test_it_gets_iron_that_it_must_mine_and_smelt(server, bot, owner):
    server.rules(cookTicks=10)
    server.fill("iron_ore", (-5, 64, -1), (-5, 65, 3))
    server.carry(stone_pickaxe=1, stone_sword=1, crafting_table=1, furnace=1, coal=4, torch=4)
    await owner.arrive()
    assert await owner.say("get 10 iron") == "Getting 10 iron ingot."
    assert await owner.result(200) == "I have 10 iron ingot."
    assert server.inventory()["iron_ingot"] == 10


async def test_it_says_so_when_what_it_needs_is_banned(server, bot, owner):
    server.tree((8, 64, 6))
    await owner.arrive(banned_actions=("gather_wood",))
    await owner.say("get 2 logs")
    assert await owner.result() == "I cannot get 2 log: no action that I may take gets me 2 logs."


async def test_it_stores_in_the_chest_at_home_and_keeps_its_tools(server, bot, owner):
    server.fill("chest", (9, 64, 2))
    server.carry(iron_pickaxe=1, stone_pickaxe=1, iron_ingot=32, bread=20, dirt=64)
    await owner.arrive((9.5, 64, 0.5))
    await owner.say("set home")
    await owner.say("store 10 iron")
    assert await owner.result() == "I put 10 iron ingot into the chest at 9 64 2."
    await owner.say("store")
    await owner.result()
    assert server.inventory() == {"iron_pickaxe": 1, "bread": 16}
    assert server.chest((9, 64, 2)) == {
        "iron_ingot": 32,
        "dirt": 64,
        "bread": 4,
        "stone_pickaxe": 1,
    }

    server.order("stock", at=(9, 64, 2), item="sand", count=64)
    await owner.say("store bread")
    assert await owner.result() == "I cannot store bread: the chest is full."
    assert server.inventory()["bread"] == 16


async def test_with_no_chest_at_home_it_makes_one(server, bot, owner):
    server.carry(oak_log=3, diamond=2)
    await owner.arrive()
    assert "now my home" in await owner.say("store")
    await owner.result()
    [chest] = server.journal("placed", block="chest")
    assert server.chest(chest.position)["diamond"] == 2


async def test_a_whisper_protects_the_place_where_the_owner_stands(server, bot, owner):
    server.tree((7, 64, 3))
    server.tree((-14, 64, 0))
    await owner.arrive((9.5, 64, 0.5))
    await bot.idle(40)  # it has seen the nearer tree
    assert await owner.say("protect this place") == (
        "I will leave alone all from -7 32 -16 to 25 96 16."
    )
    await owner.say("get 2 logs")
    await owner.result()
    assert {dig.position[0] for dig in server.journal("dug")} <= set(range(-17, -7))
