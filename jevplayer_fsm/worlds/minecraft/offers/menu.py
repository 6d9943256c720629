"""The options that can be carried out now, each with its gain, its cost and its rating."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from jevplayer_fsm.protocols.world import Need, Option, Skill
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.facts.knowledge import Knowledge, Names, Smelting
from jevplayer_fsm.worlds.minecraft.offers import ratings
from jevplayer_fsm.worlds.minecraft.planner import PlanStep, Want, ingredients

Offers = Iterator[Option]

LATER_GOALS = "later goals"
CRAFT = "craft_essentials"

_SEARCHES = ("branch_mine", "follow_cave")
_RATED_AFRESH = frozenset({"fight", "shoot", "flee", "hold", "explore", *_SEARCHES})
_RULED_OUT_BY = {  # the work in hand, and what would undo or repeat it
    "smelt": ("pick_up",),
    CRAFT: ("pick_up", CRAFT),
    "climb_out": _SEARCHES,
}


class Outlook(NamedTuple):
    """What the offers know of the goals."""

    steps: Sequence[PlanStep]
    """The plan for the current goal."""
    goal: str
    """That goal, in words."""
    required: Sequence[PlanStep]
    """A plan for all the goals ahead."""
    later: Sequence[PlanStep]
    """The same, with the supplies."""
    wants: Sequence[Want]
    """What those goals ask for."""
    supplies: Sequence[Want]

    def needed(self, knowledge: Knowledge) -> Names:
        """What the goals ahead ask for, and all that goes into it."""
        return frozenset[str]().union(*(ingredients(knowledge, each.items) for each in self.wants))

    def missing(self, items: Names) -> int:
        """How many of them the goals ahead still call for."""
        plans = (self.steps, self.required)
        return max(sum(step.amount for step in plan if step.items & items) for plan in plans)

    def purpose(self, items: Names, otherwise: "Purpose") -> "Purpose":
        """Getting them is progress if a goal calls for them. The rating stays as it is."""
        for goal, steps in ((self.goal, self.steps), (LATER_GOALS, self.required)):
            if any(step.items & items for step in steps):
                return Purpose(Need.MILESTONE, otherwise.rating, words(max(items)), goal)
        return otherwise

    def asked_for(self) -> Names:
        """What a goal ahead names, with nothing else that would do in its place."""
        return frozenset(min(each.items) for each in self.wants if len(each.items) == 1)

    def ore_to_smelt(self) -> Names:
        """All raw metal but what is asked for as it is."""
        smelted = (step.way.sources for step in self.later if isinstance(step.way, Smelting))
        return game.RAW_METAL - self.asked_for().difference(*smelted)

    def supply_of(self, items: Names) -> int:
        return sum(each.amount for each in self.supplies if each.items == items)


class Purpose(NamedTuple):
    """Why something is offered. The same skill may be offered for several purposes."""

    need: Need
    rating: float
    gain: str
    goal: str = ""
    """What it is work for, in words. The gain then says how much work."""

    def rated(self, rating: float) -> "Purpose":
        return self._replace(rating=rating)

    def looking(self) -> "Purpose":
        return self._replace(gain=f"looks for {self.gain}")

    def option(
        self,
        name: str,
        seconds: float,
        skill: Callable[[], Skill],
        *,
        limit: float = 120,
        risk: str = "",
        worth: float | None = None,
    ) -> Option:
        """`worth` is the seconds of work that it takes off the goal, if not just its own."""
        cost = f"about {duration(seconds)}" + (f", {risk}" if risk else "")
        need, rating, gain, goal = self
        if goal:
            gain += f", {duration(seconds if worth is None else worth)} of the work for {goal}"
        return Option(
            name=name,
            need=need,
            rating=rating,
            gain=gain,
            cost=cost,
            limit_seconds=limit,
            skill=skill,
        )


def spare(rating: float, gain: str) -> Purpose:
    return Purpose(Need.SPARE, rating, gain)


def words(name: str) -> str:
    return name.replace("_", " ")


def duration(seconds: float) -> str:
    return f"{max(1, round(seconds))} s"


def action_of(name: str) -> str:
    """The action that an option is a form of. A ban on that covers the option too."""
    return CRAFT if name.startswith("craft_") else _SEARCHES[0] if name in _SEARCHES else name


class Menu:
    def __init__(self, offers: Callable[[], Offers]) -> None:
        self._offers = offers
        self._last: dict[str, Option] = {}

    def options(self, running: str | None) -> list[Option]:
        best = _best_by_name(self._offers())
        begun = self._last.get(running) if running and running not in _RATED_AFRESH else None
        self._last = dict(best)
        for name in _RULED_OUT_BY.get(action_of(running or ""), ()):
            if name != running:
                best.pop(name, None)
        # Work in hand stays on offer: with its iron in the furnace, the bot has none to smelt.
        if begun:
            self._last[begun.name] = begun
            fresh, gain = best.get(begun.name, begun), "finishes the work in hand"
            if fresh is not begun and fresh.need is begun.need:  # its amounts are up to date
                begun, gain = replace(begun, cost=fresh.cost), f"{gain}: {fresh.gain}"
            best[begun.name] = replace(begun, gain=gain, rating=begun.rating + ratings.WORK_IN_HAND)
        return list(best.values())


def _best_by_name(offers: Iterable[Option]) -> dict[str, Option]:
    """Of offers that share a name: the one for the most pressing need, with the top rating."""
    best: dict[str, Option] = {}
    for offer in sorted(offers, key=lambda offer: (offer.need, -offer.rating)):
        first = best.setdefault(offer.name, offer)
        if offer.rating > first.rating:
            best[offer.name] = replace(first, rating=offer.rating)
    return best
