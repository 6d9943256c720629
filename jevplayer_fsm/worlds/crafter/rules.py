"""What the bot knows of Crafter's rules, as a person would who had read its manual."""

from collections.abc import Mapping
from typing import NamedTuple

STEPS_PER_SECOND = 5
MAP_SIZE = 64
VIEW_WIDTH, VIEW_HEIGHT = 9, 7
FULL = 9
"""The most of any vital or item."""

MATERIALS = (
    *("edge", "water", "grass", "stone", "path", "sand", "tree"),
    *("lava", "coal", "iron", "diamond", "table", "furnace", "unseen"),
)
"""In the order of Crafter's own numbers."""
WALKABLE = frozenset({"grass", "path", "sand"})
VITALS = ("health", "food", "drink", "energy")
STEPS_PER_POINT = {"food": 26, "drink": 21, "energy": 31}
"""How slowly each vital drains. At zero, health drains in its place."""
SLEEP_STEPS_PER_POINT = 11
STARVING_STEPS_PER_HEALTH = 16
COW_FOOD, PLANT_FOOD = 6, 4

DAY_STEPS = 300
DAYBREAK = 10
DUSK, NIGHTFALL, DAWN = 85, 158, 290
"""Steps into the day. Zombies gather on grass from dusk, and thin out after dawn."""
RIPENING_STEPS = 301
ACTIVE_RANGE = 17
"""Farther than this from the player, nothing moves or grows."""


class Source(NamedTuple):
    material: str
    tool: str | None


SOURCES = {
    "wood": Source("tree", None),
    "stone": Source("stone", "wood_pickaxe"),
    "coal": Source("coal", "wood_pickaxe"),
    "iron": Source("iron", "stone_pickaxe"),
    "diamond": Source("diamond", "iron_pickaxe"),
}


class Recipe(NamedTuple):
    uses: Mapping[str, int]
    stations: tuple[str, ...] = ()


STATIONS = {"table": Recipe({"wood": 2}), "furnace": Recipe({"stone": 4})}
TOOLS = {
    "wood_pickaxe": Recipe({"wood": 1}, ("table",)),
    "wood_sword": Recipe({"wood": 1}, ("table",)),
    "stone_pickaxe": Recipe({"wood": 1, "stone": 1}, ("table",)),
    "stone_sword": Recipe({"wood": 1, "stone": 1}, ("table",)),
    "iron_pickaxe": Recipe({"wood": 1, "coal": 1, "iron": 1}, ("table", "furnace")),
    "iron_sword": Recipe({"wood": 1, "coal": 1, "iron": 1}, ("table", "furnace")),
}

ACHIEVEMENTS = (
    "collect_wood",
    "place_table",
    "make_wood_pickaxe",
    "make_wood_sword",
    "collect_stone",
    "make_stone_pickaxe",
    "make_stone_sword",
    "collect_drink",
    "eat_cow",
    "collect_coal",
    "place_stone",
    "wake_up",
    "collect_sapling",
    "place_plant",
    "collect_iron",
    "place_furnace",
    "make_iron_pickaxe",
    "make_iron_sword",
    "defeat_zombie",
    "defeat_skeleton",
    "collect_diamond",
    "eat_plant",
)
"""In the order in which they are usually met."""
