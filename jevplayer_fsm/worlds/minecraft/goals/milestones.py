"""The ladder of milestones, and the agenda that climbs it."""

import math
from collections import Counter
from typing import NamedTuple

from jevplayer_fsm.errors import InputError
from jevplayer_fsm.text import unknown
from jevplayer_fsm.worlds.minecraft.bot import TICKS_PER_SECOND, Bot
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.facts.knowledge import Hunt, Knowledge, Mine
from jevplayer_fsm.worlds.minecraft.planner import FURNACE, TABLE, Step, Want, plan, want
from jevplayer_fsm.worlds.minecraft.skills.making import stations
from jevplayer_fsm.worlds.minecraft.skills.survival import can_shelter

NAMES = (
    *("wood", "crafting_table", "wooden_tools", "stone_tools", "furnace_food", "coal_torches"),
    *("shelter_bed", "iron", "iron_tools", "iron_sword", "iron_armour", "diamond_pickaxe"),
    *("nether", "nether_return"),
)
PORTAL_TRIP = NAMES[-2:]
FREE_PLAY = "free_play"

_TEXTS = {
    "wood": "logs",
    "wooden_tools": "a wooden pickaxe",
    "stone_tools": "a stone pickaxe",
    "furnace_food": "a furnace and a store of food",
    "coal_torches": "torches",
    "shelter_bed": "a shelter",
    "iron_tools": "an iron pickaxe",
}
_SWORD = Want(game.tools("sword", "stone"))


class Milestone(NamedTuple):
    name: str
    wants: tuple[Want, ...]
    """Met once all of these are carried."""
    patience_seconds: float = math.inf
    """After this long it is put off, since nothing later depends on it."""

    @property
    def text(self) -> str:
        """For the model."""
        name = min(self.wants[0].items) if self.name == FREE_PLAY else self.name
        return _TEXTS.get(name, name.replace("_", " "))


def ladder(knowledge: Knowledge) -> list[Milestone]:
    return [
        Milestone("wood", (Want(knowledge.logs, 4),)),
        Milestone("crafting_table", (Want(TABLE),)),
        Milestone("wooden_tools", (Want(game.tools("pickaxe")),)),
        Milestone("stone_tools", (Want(game.tools("pickaxe", "stone")),)),
        Milestone("furnace_food", (Want(FURNACE), Want(knowledge.meals, 3)), 150),
        Milestone("coal_torches", (want("torch", 4),), 180),
        Milestone("shelter_bed", (Want(knowledge.beds),), 60),  # or by building a shelter
        Milestone("iron", (Want(game.RAW_IRON | {"iron_ingot"}, 3),)),
        Milestone("iron_tools", (Want(game.tools("pickaxe", "iron")),)),
        Milestone("iron_sword", (Want(game.tools("sword", "iron")),)),
        Milestone("iron_armour", tuple(Want(game.armour(p, "iron")) for p in game.ARMOUR_PARTS)),
        Milestone("diamond_pickaxe", (Want(game.tools("pickaxe", "diamond")),)),
    ]


class Agenda:
    """Knows which milestones are met, which is next, and the plan for it."""

    def __init__(self, bot: Bot, until: str | None) -> None:
        self._bot = bot
        self._until = until
        self._ladder = self._route = ladder(bot.knowledge)
        if until and until not in NAMES:
            _check_item(bot.knowledge, until)
            self._route = [Milestone(until, (want(until),))]
            self._ladder = [*self._ladder, *self._route]
        self.met: frozenset[str] = frozenset()
        self.current = self._route[0]
        self._passed: set[str] = set()  # in this life
        self._ticks: Counter[str] = Counter()
        self._updated_at = bot.tick
        self._judged: object = None
        self._planned: object = None
        self._steps: list[Step] = []

    def update(self) -> None:
        bot = self._bot
        self._ticks[self.current.name] += bot.tick - self._updated_at
        self._updated_at = bot.tick
        if bot.senses.dimension == "the_nether":
            bot.deeds.add("nether")
        elif "nether" in bot.deeds and bot.senses.dimension == "overworld":
            bot.deeds.add("nether_return")
        is_news = bot.inventory is not self._judged or not bot.deeds <= self._passed
        if is_news or not (self.current.name == FREE_PLAY or self._is_due(self.current)):
            self._judge()

    def restart(self) -> None:
        """Begin again from wood. What the inventory still satisfies is passed at once."""
        self._passed.clear()
        self._ticks.clear()
        if "nether_return" not in self.met:
            self._bot.deeds.clear()  # dying is no way back from the Nether
        self._judge()

    def _judge(self) -> None:
        bot = self._bot
        self._judged = inventory = bot.inventory
        self._passed |= bot.deeds
        for name, wants, _ in self._ladder:
            if name not in self._passed and all(
                bot.count(items.intersection(inventory)) >= amount for items, amount in wants
            ):
                self._passed.add(name)
        if not self._passed <= self.met:
            self.met |= self._passed
        self.current = next(filter(self._is_due, self._route), None) or self._beyond()

    def _is_due(self, milestone: Milestone) -> bool:
        name, _, patience = milestone
        if self._until in self.met or name in self._passed:
            return False
        return name == self._until or self._ticks[name] < patience * TICKS_PER_SECOND

    def _beyond(self) -> Milestone:
        """After the ladder: diamond gear piece by piece, and then more diamonds."""
        gear = (f"diamond_{piece}" for piece in ("sword", *game.ARMOUR_PARTS))
        missing = next((item for item in gear if item not in self._bot.inventory), None)
        goal = want(missing) if missing else want("diamond", self._bot.count(["diamond"]) + 1)
        return Milestone(FREE_PLAY, (goal,))

    @property
    def seeks_portal(self) -> bool:
        """Whether crossing a portal is the thing to do, if one is known."""
        if self._bot.senses.dimension == "the_nether":
            return True
        is_time = self._until in PORTAL_TRIP or self.current.name == FREE_PLAY
        return is_time and "nether" not in self._bot.deeds

    @property
    def hunts_monsters(self) -> bool:
        ways = (step.way for step in self.steps()[:1])
        return any(isinstance(way, Hunt) and not way.creatures & game.FARM_ANIMALS for way in ways)

    def steps(self) -> list[Step]:
        """The plan for the current milestone, after the kit that it calls for."""
        self._judge()
        stock = self._bot.stock() + Counter(stations(self._bot).values())
        if self.current.name == "shelter_bed" and can_shelter(self._bot):
            return []
        if self._planned != (self.current, stock):
            self._planned, self._steps = (self.current, stock), self._plan(stock)
        return self._steps

    def _plan(self, stock: Counter[str]) -> list[Step]:
        bot, wants = self._bot, list(self.current.wants)
        if self.current.name == "shelter_bed":
            wants = [Want(frozenset(game.BUILDING_BLOCKS), 10)]
        elif self.current.name == "iron_armour":  # one piece at a time, to be worn meanwhile
            wants = [each for each in wants if not any(stock[item] for item in each.items)][:1]
        elif self.current.name == "coal_torches" and self._lacks_only_coal():
            wants = [want("charcoal")]
        elif self.current.name == "stone_tools":
            wants += [_SWORD, Want(FURNACE), want("stone_pickaxe")]
        if bed := self._bed_within_reach(stock):
            wants.insert(0, bed)
        steps = plan(bot.knowledge, stock, wants)
        if any(map(self._is_mining_trip, steps)):
            spares = 1 if bot.count(game.tools("pickaxe", "iron")) else 2
            kit = [want("stone_pickaxe", spares), _SWORD, Want(TABLE)]
            steps = plan(bot.knowledge, stock, kit + [each for each in wants if each not in kit])
        elif self.current.name == "furnace_food" or any(isinstance(s.way, Hunt) for s in steps):
            steps = plan(bot.knowledge, stock, [_SWORD, *wants])
        return steps

    def _lacks_only_coal(self) -> bool:
        """Tunnelling for coal also finds iron. With the iron in hand, charcoal is quicker."""
        count = self._bot.count
        has_the_rest = count(game.RAW_IRON) >= 3 and count(self._bot.knowledge.logs) >= 3
        return has_the_rest and not count(game.COAL)

    def _bed_within_reach(self, stock: Counter[str]) -> Want | None:
        """No sheep is sought for a bed, but the wool that hunting yields is put to use."""
        beds = self._bot.knowledge.beds
        if self._route is not self._ladder or any(stock[bed] for bed in beds):
            return None
        woven = [bed for bed in beds if stock[bed.replace("_bed", "_wool")] >= 3]
        return want(min(woven)) if woven and self._bot.count(self._bot.knowledge.logs) else None

    @staticmethod
    def _is_mining_trip(step: Step) -> bool:
        return isinstance(step.way, Mine) and min(step.way.blocks).endswith("_ore")


def _check_item(knowledge: Knowledge, item: str) -> None:
    if item not in knowledge.items:
        problem = unknown("milestone or item", item, [*NAMES, *knowledge.items])
        raise InputError(f"{problem} The milestones are {', '.join(NAMES)}.")
    if knowledge.seconds(frozenset({item})) == math.inf:
        raise InputError(f"Mining, hunting, crafting and smelting cannot yield {item}.")
