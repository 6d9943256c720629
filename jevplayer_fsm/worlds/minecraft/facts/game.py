"""Facts about the game that its published data leaves out."""

import re
from typing import NamedTuple

TIERS = ("wooden", "golden", "stone", "iron", "diamond", "netherite")
ARMOUR_PARTS = ("chestplate", "leggings", "helmet", "boots")
ARMOUR_TIERS = ("leather", "golden", "chainmail", "iron", "diamond", "netherite")

RAW_MEAT = ("beef", "porkchop", "mutton", "chicken", "rabbit")
RAW_IRON = frozenset({"raw_iron", "iron_ore"})  # the ore itself, before 1.17
STATIONS = frozenset({"crafting_table", "furnace"})
COAL = frozenset({"coal", "charcoal"})
LAST_RESORT_FOOD = frozenset({"rotten_flesh", "chicken"})
NEVER_EATEN = frozenset(
    {"spider_eye", "poisonous_potato", "pufferfish", "chorus_fruit", "suspicious_stew"}
    | {"ominous_bottle", "cake"}
)
BUILDING_BLOCKS = (
    *("dirt", "andesite", "diorite", "granite", "tuff", "netherrack", "sandstone", "terracotta"),
    *("cobblestone", "cobbled_deepslate"),  # last, since tools are made of these
)

SMELTING = {
    **{raw: f"cooked_{raw}" for raw in (*RAW_MEAT, "cod", "salmon")},
    **{f"raw_{metal}": f"{metal}_ingot" for metal in ("iron", "gold", "copper")},
    **{f"{metal}_ore": f"{metal}_ingot" for metal in ("iron", "gold")},
    "ancient_debris": "netherite_scrap",
    "basalt": "smooth_basalt",
    "cactus": "green_dye",
    "chorus_fruit": "popped_chorus_fruit",
    "clay": "terracotta",
    "clay_ball": "brick",
    "cobbled_deepslate": "deepslate",
    "cobblestone": "stone",
    "kelp": "dried_kelp",
    "netherrack": "nether_brick",
    "potato": "baked_potato",
    "quartz_block": "smooth_quartz",
    "red_sandstone": "smooth_red_sandstone",
    "sand": "glass",
    "sandstone": "smooth_sandstone",
    "stone": "smooth_stone",
    "stone_bricks": "cracked_stone_bricks",
    "wet_sponge": "sponge",
}
SECONDS_PER_SMELT = 10
SMELTS_PER_COAL = 8
SMELTS_PER_WOOD = 1.5

LOOT = {
    "cow": ("beef", "leather"),
    "pig": ("porkchop",),
    "sheep": ("mutton", "white_wool"),
    "chicken": ("chicken", "feather"),
    "rabbit": ("rabbit", "rabbit_hide"),
    "squid": ("ink_sac",),
    "zombie": ("rotten_flesh",),
    "skeleton": ("bone", "arrow"),
    "spider": ("string", "spider_eye"),
    "creeper": ("gunpowder",),
    "slime": ("slime_ball",),
    "enderman": ("ender_pearl",),
    "blaze": ("blaze_rod",),
}
FARM_ANIMALS = frozenset({"cow", "pig", "sheep", "chicken"})
CHANCE_DROPS = {"gravel": "flint", "oak_leaves": "apple", "short_grass": "wheat_seeds"}

# Monsters that leave a player alone until struck, and things that the data files as monsters.
NEUTRAL = frozenset(
    {"enderman", "zombie_pigman", "zombified_piglin", "skeleton_horse", "zombie_horse"}
    | {"evoker_fangs"}
)
ARCHERS = frozenset({"skeleton", "stray", "bogged", "pillager", "witch", "blaze", "ghast"})

DUSK, DAWN = 12_600, 23_300
DROP_TICKS = 6000  # a dropped item lasts this long

RARE = 300.0
_SECONDS_TO_GET = [
    (re.compile(pattern), seconds)
    for pattern, seconds in [
        (r"dirt|grass_block", 1),
        (r"stone|deepslate", 2),
        (r"(?!stripped).*_log", 4),
        (r"sand|gravel|granite|diorite|andesite|short_grass|oak_leaves", 10),
        (r"(deepslate_)?coal_ore", 12),
        (r"(deepslate_)?(iron|copper)_ore", 25),
        (r"sandstone|clay|sugar_cane|cactus|dandelion|poppy|snow_block", 40),
        (r"(deepslate_)?(gold|redstone|lapis)_ore", 90),
        (r"(deepslate_)?diamond_ore|obsidian|glowstone|melon|pumpkin|wheat", 200),
    ]
]


def seconds_to_get(block: str) -> float | None:
    """Roughly, for one block that occurs in nature, with the search for it. None if not listed."""
    return next((secs for pattern, secs in _SECONDS_TO_GET if pattern.fullmatch(block)), None)


class Seam(NamedTuple):
    """The levels at which a tunnel is worth digging."""

    lowest: int
    best: int


_SEAMS = {  # before 1.18, and since
    "diamond": (Seam(11, 12), Seam(-54, -53)),
    "redstone": (Seam(11, 12), Seam(-54, -53)),
    "obsidian": (Seam(11, 12), Seam(-54, -53)),
    "gold": (Seam(11, 24), Seam(-30, -16)),
    "lapis": (Seam(11, 16), Seam(-16, 0)),
    "iron": (Seam(11, 46), Seam(0, 16)),
    "coal": (Seam(11, 46), Seam(24, 46)),
}
_ANY_ROCK = (Seam(11, 46), Seam(0, 46))
_IN_ROCK = re.compile(r".*_ore|obsidian|granite|diorite|andesite|gravel|tuff|deepslate")


def seam(block: str, *, deep_world: bool) -> Seam | None:
    """None for what is found on the surface."""
    if not _IN_ROCK.fullmatch(block):
        return None
    return _SEAMS.get(block.removeprefix("deepslate_").removesuffix("_ore"), _ANY_ROCK)[deep_world]


def tools(kind: str, at_least: str = "wooden") -> frozenset[str]:
    return frozenset(f"{tier}_{kind}" for tier in TIERS[TIERS.index(at_least) :])


def armour(part: str, at_least: str) -> frozenset[str]:
    return frozenset(f"{tier}_{part}" for tier in ARMOUR_TIERS[ARMOUR_TIERS.index(at_least) :])


WEAPONS = {  # the best first, with the ticks between full-strength blows
    **{f"{tier}_sword": 13 for tier in ("netherite", "diamond", "iron", "stone")},
    **{f"{tier}_axe": 25 for tier in ("netherite", "diamond", "iron", "stone")},
    **{f"{tier}_sword": 13 for tier in ("golden", "wooden")},
    **{f"{tier}_pickaxe": 17 for tier in reversed(TIERS)},
}
FIST_TICKS = 11  # a creature cannot be hurt again any sooner
