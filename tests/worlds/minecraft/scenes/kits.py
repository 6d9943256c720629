"""What a bot carries when a scene begins late in the game."""

from tests.worlds.minecraft.scenes.server import NETHER, START

_ARMOUR = ("iron_helmet", "iron_chestplate", "iron_leggings", "iron_boots", "golden_boots")
_TOOLS = ("iron_pickaxe", "iron_pickaxe", "iron_sword", "iron_shovel", "shield")

EXPEDITION = (
    *((name, 1) for name in (*_TOOLS, *_ARMOUR, "crafting_table", "furnace", "red_bed")),
    *(("cooked_beef", 16), ("cobblestone", 64), ("torch", 16), ("stick", 20)),
)
"""Enough for every milestone before the portal, but for the buckets."""


async def there_and_back(server, bot):
    """Carry the bot to the Nether and home, so that those milestones are behind it."""
    server.become(dimension=NETHER)
    await bot.until(lambda: bot.events("milestone_reached", milestone="nether"))
    server.become(dimension="overworld", position=START)
    await bot.until(lambda: bot.events("milestone_reached", milestone="nether_return"))
