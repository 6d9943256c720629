"""Facts about the game that its published data leaves out."""

import re
from typing import NamedTuple

OVERWORLD, NETHER = "overworld", "the_nether"

TIERS = ("wooden", "golden", "stone", "copper", "iron", "diamond", "netherite")
ARMOUR_PARTS = ("chestplate", "leggings", "helmet", "boots")
ARMOUR_TIERS = ("leather", "golden", "copper", "chainmail", "iron", "diamond", "netherite")

RAW_MEAT = ("beef", "porkchop", "mutton", "chicken", "rabbit")
RAW_IRON = frozenset({"raw_iron", "iron_ore"})  # the ore itself, before 1.17
RAW_METAL = RAW_IRON | {"raw_gold", "gold_ore"}
STONE = frozenset({"stone", "deepslate"})
TOOL_STONE = frozenset({"cobblestone", "cobbled_deepslate"})
SOIL = frozenset({"dirt", "grass_block", "sand", "red_sand", "gravel", "clay", "snow_block"})
STATIONS = frozenset({"crafting_table", "furnace"})
COAL = frozenset({"coal", "charcoal"})
BUCKETS = frozenset({"bucket", "water_bucket", "lava_bucket"})
PRECIOUS = re.compile(
    r"iron|gold|diamond|emerald|netherite|ancient_debris|redstone|lapis|obsidian|ender_|blaze_"
    r"|bucket|shulker|totem|book|map$|^music_disc"
)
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

FULL_HEALTH = 20
TROPHIES = frozenset({"blaze_rod", "ender_pearl"})
LAVA_SEA = 31  # the level of its surface in the Nether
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
    in_mountains: bool = False
    """Whether it occurs only in and under high ground."""
    headroom: int = 3
    """How far above the best level a cave is still worth a walk."""


_SEAMS = {  # before 1.18, and since
    "diamond": (Seam(11, 11), Seam(-54, -53)),
    "redstone": (Seam(11, 11), Seam(-54, -53)),
    "obsidian": (Seam(11, 11), Seam(-54, -53)),
    "gold": (Seam(11, 24), Seam(-30, -16)),
    "lapis": (Seam(11, 16), Seam(-16, 0)),
    "iron": (Seam(11, 52, headroom=8), Seam(0, 16, headroom=24)),
    "coal": (Seam(11, 52, headroom=60), Seam(24, 46, headroom=60)),
    "copper": (Seam(11, 46), Seam(24, 48)),
    "tuff": (Seam(5, 12), Seam(-40, -16)),
    "deepslate": (Seam(5, 12), Seam(-40, -8)),
    "emerald": (Seam(11, 24, in_mountains=True), Seam(85, 200, in_mountains=True)),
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


class Weapon(NamedTuple):
    damage: float
    ticks: int
    """Between full-strength blows."""


_SWORD_DAMAGE = {"netherite": 8, "diamond": 7, "iron": 6, "stone": 5, "copper": 5}
WEAPONS = {  # the best first
    **{f"{tier}_sword": Weapon(damage, 13) for tier, damage in _SWORD_DAMAGE.items()},
    **{f"{tier}_axe": Weapon(5, 25) for tier in _SWORD_DAMAGE},  # for the time of a sword's blow
    **{f"{tier}_sword": Weapon(4, 13) for tier in ("golden", "wooden")},
    **{f"{tier}_pickaxe": Weapon(2.5, 17) for tier in reversed(TIERS)},
}
# A fist does 1, but it keeps a monster off for as long. Nothing can be hurt again any sooner.
_FIST = Weapon(2, 11)


def weapon(name: str | None) -> Weapon:
    return WEAPONS[name] if name else _FIST
