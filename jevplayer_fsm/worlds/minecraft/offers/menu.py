"""The options that can be carried out now, each with its gain, its cost and its rating."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from jevplayer_fsm.protocols.world import Need, Option, Skill
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.facts.knowledge import Knowledge, Names, Smelting
from jevplayer_fsm.worlds.minecraft.offers import ratings
from jevplayer_fsm.worlds.minecraft.planner import PlanStep, Want, ingredients

Offers = Iterator[Option]

CRAFT = "craft_essentials"
TUNNEL = "branch_mine"

_SEARCHES = (TUNNEL, "follow_cave")
_RATED_AFRESH = frozenset({"fight", "shoot", "flee", "hold", "explore", TUNNEL})
_RULED_OUT_BY = {  # the work in hand, and what would undo or repeat it
    "smelt": ("pick_up",),
    CRAFT: ("pick_up", CRAFT),
    "climb_out": (TUNNEL,),
    "cast_portal": ("make_room",),  # the water would be left to run
}


class Stage(NamedTuple):
    goal: str
    """In words."""
    wants: Sequence[Want]
    plan: Callable[[], Sequence[PlanStep]]
    """For this goal and all before it."""


class Outlook(NamedTuple):
    """What the offers know of the goals."""

    steps: Sequence[PlanStep]
    """The plan for the current goal."""
    goal: str
    """That goal, in words."""
    stages: Sequence[Stage]
    """The goals ahead, in order."""
    required: Sequence[PlanStep]
    """A plan for all of them."""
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
        return max(_amount(items, self.steps), _amount(items, self.required))

    def purpose(self, items: Names, otherwise: "Purpose") -> "Purpose":
        """Getting them is progress if a goal calls for them. The rating stays as it is."""
        if not self.missing(items):
            return otherwise
        # It is put down to the current goal if that needs any, or else to the one that needs most.
        shares, before = Counter[str](), 0
        for stage in self.stages:
            so_far = _amount(items, stage.plan())
            shares[stage.goal], before = so_far - before, so_far
        now = _amount(items, self.steps)
        goal = self.goal if now else max(shares, key=shares.__getitem__)
        missing = max(now, shares[goal])
        return Purpose(Need.MILESTONE, otherwise.rating, words(max(items)), goal, missing)

    def goal_made_of(self, knowledge: Knowledge, item: str) -> str:
        """The first that the item goes into, in words. Empty if there is none."""
        for stage in self.stages:
            if any(item in ingredients(knowledge, each.items) for each in stage.wants):
                return stage.goal
        return ""

    def asked_for(self) -> Names:
        """What a goal ahead names, with nothing else that would do in its place."""
        return frozenset(min(each.items) for each in self.wants if len(each.items) == 1)

    def ore_to_smelt(self) -> Names:
        """All raw metal but what is asked for as it is."""
        smelted = (step.way.sources for step in self.later if isinstance(step.way, Smelting))
        return game.RAW_METAL - self.asked_for().difference(*smelted)

    def supply_of(self, items: Names) -> int:
        return sum(each.amount for each in self.supplies if each.items == items)


def _amount(items: Names, steps: Iterable[PlanStep]) -> int:
    return sum(step.amount for step in steps if step.items & items)


class Purpose(NamedTuple):
    """Why something is offered. The same skill may be offered for several purposes."""

    need: Need
    rating: float
    gain: str
    goal: str = ""
    """What it is work for, in words. The gain then says how much work."""
    missing: float = math.inf
    """How many of the things that goal calls for. Any more take no work off it."""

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
        need, rating, gain, goal, _ = self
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


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def duration(seconds: float) -> str:
    return f"{max(1, round(seconds))} s"


def action_of(name: str) -> str:
    """The action that an option is a form of. A ban on that covers the option too."""
    return CRAFT if name.startswith("craft_") else TUNNEL if name.startswith(_SEARCHES) else name


class Menu:
    def __init__(self, offers: Callable[[], Offers]) -> None:
        self._offers = offers
        self._last: dict[str, Option] = {}

    def options(self, running: str | None) -> list[Option]:
        best = _best_by_name(self._offers())
        action = action_of(running or "")
        begun = self._last.get(running) if running and action not in _RATED_AFRESH else None
        self._last = dict(best)
        for name in self._last:
            if name != running and action_of(name) in _RULED_OUT_BY.get(action, ()):
                del best[name]
        # Work in hand stays on offer: with its iron in the furnace, the bot has none to smelt.
        if begun:
            self._last[begun.name] = begun
            fresh, gain = best.get(begun.name, begun), "finishes the work in hand"
            if fresh is not begun and fresh.need is begun.need:  # its amounts are up to date
                begun, gain = replace(begun, cost=fresh.cost), f"{gain}: {fresh.gain}"
            else:
                begun = replace(begun, cost=f"the rest of {begun.cost}")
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
