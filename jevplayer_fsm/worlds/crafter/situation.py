"""When to think again, and how the state reads to a model."""

from collections.abc import Iterator

from jevplayer_fsm.worlds.crafter import grid
from jevplayer_fsm.worlds.crafter.routes import Bot
from jevplayer_fsm.worlds.crafter.rules import DUSK, FULL, MATERIALS, VITALS
from jevplayer_fsm.worlds.crafter.sight import Sight
from jevplayer_fsm.worlds.crafter.sites import is_sheltered

LOW = {"health": 4, "food": 4, "drink": 3, "energy": 2}
"""At or under these, a vital is a pressing need."""
PECKISH = 6
"""At or under this, food or water that is at hand is worth a stop."""

_WORDS = {
    "health": ("healthy", "hurt", "badly hurt", "badly hurt"),
    "food": ("well fed", "a little hungry", "hungry", "starving, losing health"),
    "drink": ("not thirsty", "a little thirsty", "thirsty", "parched, losing health"),
    "energy": ("rested", "a little tired", "tired", "exhausted, losing health"),
}
_WATER = MATERIALS.index("water")
_QUIET_STEPS = 20
_HOSTILE = ("zombie", "skeleton")
_CLOSE = 3


class Alarms:
    """Notes each turn for the worse, and each chance worth a stop.

    A turn for the better needs no decision, since the skill that brought it about is ending. A
    concern must be absent for a while before it counts as news again.
    """

    def __init__(self) -> None:
        self.latest = ("", 0)
        self._last_felt: dict[str, int] = {}

    def update(self, bot: Bot) -> None:
        if bot.sight.asleep:  # nothing can be done about anything
            self._last_felt = {name: step + 1 for name, step in self._last_felt.items()}
            return
        for concern in _concerns(bot):
            if bot.steps - self._last_felt.get(concern, -_QUIET_STEPS) >= _QUIET_STEPS:
                self.latest = concern, bot.steps
            self._last_felt[concern] = bot.steps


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
    return {
        "game": "Crafter, a survival game",
        "goal": "stay alive" + ("" if bot.goal == "survive" else " and earn new achievements"),
        "danger": _dangers(bot) or "none in sight",
        "time": _time(bot),
        "place": "safe in a shelter" if is_sheltered(bot) else "in the open",
        **{vital: f"{feeling(bot, vital)} ({bot.inventory[vital]}/{FULL})" for vital in VITALS},
        "carrying": bot.belongings or "nothing",
    }


def _time(bot: Bot) -> str:
    if bot.is_night:
        return "night, many zombies roam"
    return "dusk, night is near" if DUSK <= bot.hour < DUSK * 2 else "day"


def _dangers(bot: Bot) -> list[str]:
    return [
        f"a {look} {'very close' if grid.distance(cell, bot.cell) <= _CLOSE else 'in sight'}"
        for cell, look in bot.figures.items()
        if look in _HOSTILE
    ]


def cause_of_death(bot: Bot, earlier: Sight) -> str:
    """Judged from the last two things that the bot saw."""
    if bot.material(bot.cell) == "lava":
        return "lava"
    near = {look for look, right, down in bot.sight.figures if abs(right) + abs(down) == 1}
    felled = bot.deeds("defeat_zombie") > earlier.achievements["defeat_zombie"]
    if "zombie" in near or felled:  # it strikes once more as it falls
        return "zombie"
    were_near = {look for look, right, down in earlier.figures if abs(right) + abs(down) <= 2}
    if any(look.startswith("arrow") for look in were_near):
        return "skeleton"
    wants = {"drink": "thirst", "food": "hunger", "energy": "fatigue"}
    return next((cause for vital, cause in wants.items() if not bot.inventory[vital]), "unknown")
