"""Each creature's health, damage and reach on normal difficulty, and what a fight would cost."""

import math
from collections.abc import Collection, Sequence
from enum import Enum, auto
from typing import NamedTuple

from jevplayer_fsm.worlds.minecraft.facts import game

ARM = 3  # the reach of whatever does not shoot
GOLD_ARMOUR = frozenset(f"golden_{part}" for part in game.ARMOUR_PARTS)

_BLOWS_PER_WOUND = 4  # those that the bot lands for each one that it takes
_ARMOUR_SHARE = 0.14  # of the damage, taken away by each piece
_SHIELD_SHARE = 0.3  # it is down for each blow that the bot strikes, and while it runs


class Temper(Enum):
    HOSTILE = auto()
    NEUTRAL = auto()  # attacks once it is angry
    HARMLESS = auto()  # never to be fought, though the game's data may file it with the monsters


class Creature(NamedTuple):
    health: float
    damage: float
    """Of one blow or shot."""
    reach: float = ARM
    temper: Temper = Temper.HOSTILE
    explodes: bool = False
    lingers: float = 0
    """The harm of the fire or withering that it leaves. No armour helps, and it does not add up."""
    flies: bool = False
    is_tall: bool = False
    """It does not fit under a roof two blocks high."""
    dodges: bool = False
    """No arrow hits it."""
    pierces: bool = False
    """No wall stops its shots."""

    @property
    def shoots(self) -> bool:
        return self.reach > ARM


def _neutral(health: float, damage: float, reach: float = ARM) -> Creature:
    return Creature(health, damage, reach, Temper.NEUTRAL)


UNKNOWN = Creature(health=math.inf, damage=10)
"""Whatever a mod or a later version adds is taken to be too strong to fight."""

_HARMLESS = (
    *("end_crystal", "ender_crystal", "evoker_fangs", "evocation_fangs", "strider", "giant"),
    *("skeleton_horse", "zombie_horse", "camel_husk", "happy_ghast"),
)
_CREATURES = {
    **dict.fromkeys(_HARMLESS, Creature(20, 0, temper=Temper.HARMLESS)),
    **dict.fromkeys(("zombie", "zombie_villager", "husk", "drowned"), Creature(20, 3)),
    **dict.fromkeys(("skeleton", "stray"), Creature(20, 3, reach=16)),
    **dict.fromkeys(("bogged", "parched"), Creature(16, 4, reach=16)),
    **dict.fromkeys(("vindicator", "vindication_illager"), Creature(24, 13)),
    **dict.fromkeys(("evoker", "evocation_illager"), Creature(24, 9, reach=12)),
    **dict.fromkeys(("illusioner", "illusion_illager"), Creature(32, 4, reach=16)),
    **dict.fromkeys(("zombified_piglin", "zombie_pigman"), _neutral(20, 8)),
    **dict.fromkeys(("iron_golem", "villager_golem"), _neutral(100, 15)),
    **dict.fromkeys(("llama", "trader_llama"), _neutral(22, 1, reach=10)),
    **dict.fromkeys(("hoglin", "zoglin"), Creature(40, 6)),
    **dict.fromkeys(("nautilus", "zombie_nautilus"), _neutral(15, 3)),
    "bee": _neutral(10, 2),
    "blaze": Creature(20, 5, reach=24, lingers=5, flies=True),
    "breeze": Creature(30, 2, reach=16, dodges=True),
    "cave_spider": Creature(12, 6),  # with its poison
    "creaking": Creature(math.inf, 3),  # blows do nothing while its heart stands
    "creeper": Creature(20, 8, explodes=True),  # a blast at the distance that the bot keeps
    "dolphin": _neutral(10, 3),
    "elder_guardian": Creature(80, 8, reach=14),
    "ender_dragon": Creature(200, 10, reach=32),
    "enderman": Creature(40, 7, temper=Temper.NEUTRAL, is_tall=True, dodges=True),
    "endermite": Creature(8, 2),
    "ghast": Creature(10, 12, reach=64, flies=True),
    "goat": _neutral(10, 2),
    "guardian": Creature(30, 6, reach=15),
    "magma_cube": Creature(16, 6),
    "panda": _neutral(20, 6),
    "phantom": Creature(20, 2),
    "piglin": Creature(16, 8),
    "piglin_brute": Creature(50, 13),
    "pillager": Creature(24, 4, reach=16),
    "polar_bear": _neutral(30, 6),
    "ravager": Creature(100, 12),
    "shulker": Creature(30, 4, reach=16),
    "silverfish": Creature(8, 1),
    "slime": Creature(16, 4),
    "spider": Creature(16, 2),
    "vex": Creature(14, 9),
    "warden": Creature(500, 30, reach=15, pierces=True),
    "witch": Creature(26, 3, reach=10),
    "wither": Creature(300, 8, reach=32),
    "wither_skeleton": Creature(20, 8, lingers=5, is_tall=True),
    "wolf": _neutral(8, 4),
}


def creature(name: str) -> Creature:
    return _CREATURES.get(name, UNKNOWN)


def attacks(name: str, *, angry: bool, worn: Collection[str] = ()) -> bool:
    is_appeased = name == "piglin" and not GOLD_ARMOUR.isdisjoint(worn)
    temper = Temper.NEUTRAL if is_appeased else creature(name).temper
    return temper is Temper.HOSTILE or (angry and temper is Temper.NEUTRAL)


def cost_of_fight(foes: Sequence[Creature], weapon: str | None, worn: Collection[str]) -> float:
    """The health that beating them is likely to cost. Those that shoot back away as they do."""

    def wounds(foe: Creature) -> float:
        return max(1, foe.health / game.weapon(weapon).damage / _BLOWS_PER_WOUND) * (1 + foe.shoots)

    has_shield = "shield" in worn
    blows = sum(wounds(foe) * foe.damage for foe in foes)
    softened = blows * (1 - _ARMOUR_SHARE * (len(worn) - has_shield))
    lingering = max((foe.lingers for foe in foes), default=0)
    return (softened + lingering) * (1 - _SHIELD_SHARE * has_shield)
