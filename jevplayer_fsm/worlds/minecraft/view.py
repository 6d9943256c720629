"""The bot's state for those who watch it: a map for people, and a description for the model."""

import re
from collections.abc import Callable
from functools import cache

from jevplayer_fsm.protocols.world import Tile, View, Whereabouts
from jevplayer_fsm.worlds.minecraft.body.messages import Map, Senses
from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.facts.clock import time_of_day
from jevplayer_fsm.worlds.minecraft.goals.agenda import Agenda
from jevplayer_fsm.worlds.minecraft.goals.goal import Goal
from jevplayer_fsm.worlds.minecraft.offers.danger import LOW_HEALTH
from jevplayer_fsm.worlds.minecraft.offers.menu import duration, words
from jevplayer_fsm.worlds.minecraft.offers.steps import describe_step
from jevplayer_fsm.worlds.minecraft.offers.survival import HUNGRY
from jevplayer_fsm.worlds.minecraft.skills.fighting import is_near
from jevplayer_fsm.worlds.minecraft.skills.survival import is_sheltered
from jevplayer_fsm.worlds.minecraft.terrain import WATER, cell_of

_BLOCKS = {  # the first pattern that is found in a block's name wins
    " ": ("^$", Tile("unseen", "#101014")),
    "w": ("water|kelp|seagrass|ice$", Tile("water", "#3b6fd4")),
    "l": ("lava|fire|magma", Tile("lava", "#f06a12")),
    "c": ("coal_ore", Tile("coal", "#2e2e30", "::")),
    "i": ("iron_ore", Tile("iron", "#c9a184", "::")),
    "d": ("diamond_ore", Tile("diamond", "#5fe0dc", "::")),
    "o": ("_ore$", Tile("other ore", "#c9b04a", "::")),
    "t": ("_log$|_wood$", Tile("log", "#6b4a26", "()")),
    "v": ("leaves|cactus", Tile("leaves", "#2f6b2a")),
    "g": ("grass|moss", Tile("grass", "#63a544")),
    "e": ("dirt|podzol|mud|farmland|terracotta", Tile("earth", "#8a623e")),
    "s": ("sand", Tile("sand", "#dccf9a")),
    "n": ("snow", Tile("snow", "#eef3f6")),
    "p": ("portal|obsidian", Tile("portal", "#7a2fc4")),
    "r": ("nether", Tile("netherrack", "#7a3030")),
    "b": ("crafting_table|furnace|planks|chest|_bed", Tile("built", "#b98d4e", "[]")),
    "#": ("", Tile("stone", "#7e7e82")),
}
LEGEND = {letter: tile for letter, (_, tile) in _BLOCKS.items()} | {
    "@": Tile("the bot", "#ffffff", "@@"),
    "M": Tile("monster", "#d42b2b", "!!"),
    "A": Tile("animal", "#e8a7b4", "oo"),
}

ACTIONS = (
    *("gather_wood", "mine_stone", "gather", "branch_mine", "follow_cave", "explore"),
    "climb_out",
    *(f"mine_ore_{ore}" for ore in ("coal", "iron", "copper", "gold", "redstone", "diamond")),
    *("craft_essentials", "smelt", "hunt", "eat", "fight", "flee", "build_shelter", "hold"),
    *("place_torch", "sleep", "wear_armour", "make_room", "pick_up", "recover_items"),
    *("fetch_water", "sift_gravel", "seek_lava", "cast_portal", "quench_lava", "mine_obsidian"),
    *("build_portal", "light_portal", "cross_portal", "reach_fortress", "patrol"),
    *("keep_spares", "fetch_spares", "keep_trophies", "fetch_trophies"),
    *("shoot", "take_cover", "take_loot"),
)
"""The usual ones. Any other is known once it has been on a menu."""

_STEPS_SHOWN = 6
_NOTABLE = re.compile(r"_(pickaxe|sword|log|planks|ingot|bed)$|iron|diamond|coal|torch|^furnace")


@cache
def _letter(block: str) -> str:
    return next(letter for letter, (pattern, _) in _BLOCKS.items() if re.search(pattern, block))


def letters(ground: Map) -> list[str]:
    """Its rows in the letters of the legend."""
    table = {48 + index: _letter(block) for index, block in enumerate(ground.palette)}
    return [row.translate(table) for row in ground.rows]


def glimpse(bot: Bot, agenda: Agenda) -> Callable[[], View]:
    """Holds on to the present, which can then be drawn at any time."""
    senses, ground, goal, steps = bot.senses, bot.map, agenda.current.text, agenda.last_steps

    def draw() -> View:
        gauges = {"health": senses.health, "food": senses.food, "air": senses.air}
        return View(
            rows=_marked(letters(ground), senses),
            gauges={name: (round(value), 20) for name, value in gauges.items()},
            whereabouts=Whereabouts(senses.feet, senses.dimension, time_of_day(senses.time)),
            goal=goal,
            plan=[describe_step(bot, step) for step in steps[:_STEPS_SHOWN]],
        )

    return draw


def _marked(rows: list[str], senses: Senses) -> list[str]:
    marks = [("A", cell_of(animal.position)) for animal in senses.animals]
    marks += [("M", cell_of(monster.position)) for monster in senses.monsters]
    for letter, (x, _, z) in (*marks, ("@", senses.feet)):
        column, row = x - senses.feet[0] + len(rows) // 2, z - senses.feet[2] + len(rows) // 2
        if 0 <= column < len(rows) and 0 <= row < len(rows):
            rows[row] = rows[row][:column] + letter + rows[row][column + 1 :]
    return rows


def health_band(bot: Bot) -> str:
    health = bot.senses.health
    return "low" if health <= LOW_HEALTH else "hurt" if health < 16 else "good"


def hunger_band(bot: Bot) -> str:
    food = bot.senses.food
    return "starving" if food <= 6 else "hunger" if food <= HUNGRY else "fed"


def describe(bot: Bot, agenda: Agenda) -> dict[str, object]:
    agenda.update()
    goals = sorted(agenda.on_offer(), key=lambda goal: goal.text)  # so that none stands out
    dangers = [
        f"{words(threat.name)} {'near' if is_near(bot, threat) else 'far off'}"
        for threat in bot.threats[:3]
    ]
    notable = sorted(item for item in bot.inventory if _NOTABLE.search(item))[:14]
    return {
        "goal": agenda.aim.text,
        "goals_on_the_way": {goal.text: _prospect(agenda, goal) for goal in goals},
        "danger": dangers or "none",
        "health": health_band(bot),
        "food": hunger_band(bot),
        "food_carried": "plenty" if bot.food_points() >= 16 else "some" if bot.meals() else "none",
        "armour": f"{bot.armour_pieces} of 4 pieces",
        "time": "night" if bot.is_night else "day",
        "place": f"{_place(bot)}, {words(bot.senses.dimension)}",
        "carried": [words(item) for item in notable],
    }


def _prospect(agenda: Agenda, goal: Goal) -> str:
    seconds = agenda.seconds_left(goal)
    work = f"about {duration(seconds)} of work" if seconds else ""
    return "; ".join(filter(None, (work, goal.benefit))) or "open"


def _place(bot: Bot) -> str:
    if WATER in bot.senses.touching:
        return "in water"
    if is_sheltered(bot):
        return "in a shelter"
    return "underground" if bot.is_underground and bot.is_in_overworld else "in the open"
