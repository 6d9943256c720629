"""What the bot is working toward, for those who watch it."""

from functools import lru_cache

from jevplayer_fsm.text import words
from jevplayer_fsm.worlds.crafter.rules import ACHIEVEMENTS

_STEPS_SHOWN = 5
_BY_THE_WAY = (
    *("make_wood_sword", "make_stone_sword", "make_iron_sword"),
    *("collect_drink", "eat_cow", "place_stone", "defeat_zombie", "defeat_skeleton"),
    *("wake_up", "collect_sapling", "place_plant", "eat_plant"),
)
"""These come when a need or a chance brings them, and the way to a diamond does not wait."""
_IN_ORDER = (*(name for name in ACHIEVEMENTS if name not in _BY_THE_WAY), *_BY_THE_WAY)

_ASIDES = {
    **dict.fromkeys(("drink", "find_water"), "get water"),
    **dict.fromkeys(("eat_cow", "track_cow", "find_cow", "eat_plant"), "get food"),
    **dict.fromkeys(("collect_sapling", "place_plant", "wall_in_plant", "tend_plant"), "grow food"),
    **dict.fromkeys(("sleep_on", "sleep_in_the_open"), "get some sleep"),
    **dict.fromkeys(("defeat_zombie", "track_zombie"), "defeat zombie"),
    **dict.fromkeys(("defeat_skeleton", "track_skeleton"), "defeat skeleton"),
    **dict.fromkeys(("build_home", "live_at_home"), "settle down"),
    **{f"collect_{item}": f"stock up on {item}" for item in ("wood", "stone", "coal", "iron")},
    "shelter": "rest in safety",
    "wait": "let time pass",
}
ACTIONS = (
    *_ASIDES,
    *(name for name in ACHIEVEMENTS if name not in (*_ASIDES, "wake_up")),
    *("explore_land", "explore_mountain"),
)


@lru_cache(maxsize=8)
def plan(achieved: frozenset[str]) -> tuple[str, ...]:
    """The next achievements, of which the first is the goal."""
    ahead = tuple(words(name) for name in _IN_ORDER if name not in achieved)
    return ahead[:_STEPS_SHOWN] or ("stay alive",)


@lru_cache(maxsize=8)
def goals(achieved: frozenset[str]) -> dict[str, str]:
    """By action. Exploring has none of its own, since it serves the plan."""
    return _ASIDES | {name: words(name) for name in ACHIEVEMENTS if name not in achieved}
