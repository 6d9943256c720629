"""When to think again, and how the state reads to a model."""

from collections.abc import Iterator

from jevplayer_fsm.worlds.crafter import grid
from jevplayer_fsm.worlds.crafter.routes import Bot
from jevplayer_fsm.worlds.crafter.rules import DUSK, MATERIALS, NIGHTFALL, TOOLS, VITALS
from jevplayer_fsm.worlds.crafter.sight import Sight
from jevplayer_fsm.worlds.crafter.sites import is_sheltered

LOW = {"health": 4, "food": 4, "drink": 3, "energy": 2}
"""At or under these, a vital is a pressing need."""
PECKISH = 6
"""At or under this, food or water that is at hand is worth a stop."""

_WORDS = {
    "health": ("healthy", "hurt", "badly hurt", "badly hurt"),
    "food": ("well fed", "a little hungry", "hungry", "starving, losing health"),
    "drink": ("well watered", "a little thirsty", "thirsty", "parched, losing health"),
    "energy": ("rested", "a little tired", "tired", "exhausted, losing health"),
}
_WATER = MATERIALS.index("water")
_QUIET_STEPS = 20
_HOSTILE = ("zombie", "skeleton")
_CLOSE = 3
_LAST_LIGHT = NIGHTFALL - 12


class Alarms:
    """Notes each turn for the worse, and each chance worth a stop.

    A turn for the better needs no decision, since the skill that brought it about is ending. A
    concern must be absent for a while before it counts as news again.
    """

    def __init__(self) -> None:
        self.latest = ("", 0)
        self._steps_awake = 0
        self._last_felt: dict[str, int] = {}

    def update(self, bot: Bot) -> None:
        if bot.sight.asleep:  # nothing can be done about anything
            return
        now = self._steps_awake = self._steps_awake + 1
        for concern in _concerns(bot):
            if now - self._last_felt.get(concern, -_QUIET_STEPS) >= _QUIET_STEPS:
                self.latest = concern, now
            self._last_felt[concern] = now


def _concerns(bot: Bot) -> Iterator[str]:
    vitals = bot.inventory
    for vital, low in LOW.items():
        if vitals[vital] <= low:
            yield vital
            if not vitals[vital]:
                yield f"no {vital}"
    if bot.is_night:
        yield "night" if bot.keeps_indoors else "bedtime"
        return
    if bot.hour == DUSK:
        yield "dusk"
    elif bot.hour == _LAST_LIGHT:
        yield "last light"
    if vitals["drink"] <= PECKISH - 1 and _WATER in bot.sight.tiles:
        yield "water"
    for cell, look in bot.figures.items():
        if look == "cow":
            if vitals["food"] <= PECKISH:
                yield look
        elif look in _HOSTILE and (
            f"defeat_{look}" not in bot.achieved or grid.distance(cell, bot.cell) <= _CLOSE
        ):
            yield look


def feeling(bot: Bot, vital: str) -> str:
    level = bot.inventory[vital]
    return _WORDS[vital][(level <= PECKISH) + (level <= LOW[vital]) + (level == 0)]


def describe(bot: Bot) -> dict[str, object]:
    inside = is_sheltered(bot)
    return {
        "goal": "stay alive" + ("" if bot.goal == "survive" else " and earn new achievements"),
        "danger": _dangers(bot, inside) or "none in sight",
        "time": _time(bot),
        "place": _place(bot, inside),
        **{vital: feeling(bot, vital) for vital in VITALS},
        "carrying": _carrying(bot) or "nothing",
    }


def _carrying(bot: Bot) -> str:
    """Of the tools, only the best of each kind matters."""
    best = {tool.partition("_")[2]: tool for tool in TOOLS if bot.inventory[tool]}
    stock = [f"{count} {item}" for item, count in bot.belongings.items() if item not in TOOLS]
    return ", ".join([*stock, *best.values()])


def _time(bot: Bot) -> str:
    if bot.is_night:
        return "night, many zombies roam"
    return "dusk, night is near" if bot.hour >= DUSK else "day"


def _place(bot: Bot, inside: bool) -> str:
    if inside:
        return "safe in a shelter"
    return "deep in the rock, away from zombies" if bot.keeps_indoors else "in the open"


def _dangers(bot: Bot, inside: bool) -> list[str]:
    dangers = []
    for creature in _HOSTILE:
        if seen := list(grid.each(bot.in_view(creature))):
            close = min(grid.distance(cell, bot.cell) for cell in seen) <= _CLOSE
            where = "walled out" if inside else "very close" if close else "in sight"
            who = f"{len(seen)} {creature}s" if seen[1:] else f"a {creature}"
            dangers.append(f"{who} {where}")
    return dangers


def cause_of_death(bot: Bot, earlier: Sight) -> str:
    """Judged from the last two things that the bot saw."""
    if bot.material(bot.cell) == "lava":
        return "lava"
    near = {look for look, right, down in bot.sight.figures if abs(right) + abs(down) == 1}
    felled = bot.times_done("defeat_zombie") > earlier.achievements["defeat_zombie"]
    if "zombie" in near or felled:  # it strikes once more as it falls
        return "zombie"
    were_near = {look for look, right, down in earlier.figures if abs(right) + abs(down) <= 2}
    if any(look.startswith("arrow") for look in were_near):
        return "skeleton"
    wants = {"drink": "thirst", "food": "hunger", "energy": "fatigue"}
    return next((cause for vital, cause in wants.items() if not bot.inventory[vital]), "unknown")
