"""A world, a provider and a guard for JevPlayer, written against its public names alone."""

import random
from collections.abc import Mapping, Sequence

from jevplayer_fsm import (
    Answer,
    Condition,
    InputError,
    Need,
    Option,
    Provider,
    ProviderContext,
    Question,
    Reflex,
    Skill,
    Snapshot,
    Status,
    Tile,
    Traits,
    View,
    World,
    WorldContext,
)

HARVESTS = {"apple": 1, "basket": 6, "cart": 12}
LENGTH, FULL = 100, 24


class Orchard(World):
    """Walk along a row of trees and fill a cart, without starving. Mind the wasps."""

    traits = Traits(
        ticks_per_second=5,
        turn_based=True,
        respawns=False,
        milestones=list(HARVESTS),
        legend={
            ".": Tile("grass", "#4c9a3f"),
            "T": Tile("tree", "#b3261e", "()"),
            "@": Tile("player", "#eeeeee", "@@"),
        },
    )

    def __init__(self, context: WorldContext) -> None:
        if context.until not in (None, *HARVESTS):
            raise InputError(f"The orchard's milestones are {', '.join(HARVESTS)}.")
        self.dice = random.Random(context.seed)
        self.trees = {x for x in range(LENGTH) if x % 15 == 0 or self.dice.random() < 0.15}
        self.x, self.apples, self.food, self.wasps = 0, 0, FULL, 0

    async def open(self) -> None:
        pass

    def sense(self) -> Snapshot:
        met = frozenset(name for name, apples in HARVESTS.items() if self.apples >= apples)
        alive = Condition.OVER if self.x >= LENGTH else Condition.ALIVE
        return Snapshot(
            position=(self.x,),
            inventory={"apple": self.apples},
            milestones=met,
            milestone=next((name for name in HARVESTS if name not in met), "cart"),
            situation=self.is_hungry,  # a change asks for a new decision
            condition=alive if self.food > 0 else Condition.DEAD,
            cause="starvation",
        )

    @property
    def is_hungry(self) -> bool:
        return self.food < FULL / 3

    def reflexes(self) -> Sequence[Reflex]:
        swat = Reflex(name="swat", urgency=1, limit_seconds=5, skill=self.swat)
        return [swat] if self.wasps else []

    def advance(self) -> None:
        self.food -= 1
        self.wasps += self.dice.random() < 0.05

    def describe(self) -> Mapping[str, object]:
        return {"apples": self.apples, "stomach": "hungry" if self.is_hungry else "fed"}

    def menu(self, running: str | None) -> Sequence[Option]:
        offers = [(self.walk, Need.SPARE, "a step toward more trees", 1)]
        if self.x in self.trees:
            offers.append((self.pick, Need.MILESTONE, "1 apple", 2))
        if self.apples:
            need, rating = (Need.FOOD, 3) if self.is_hungry else (Need.SPARE, 0)
            offers.append((self.eat, need, "a full stomach, for 1 apple", rating))
        return [
            Option(
                name=skill.__name__,
                need=need,
                gain=gain,
                cost="0.2 s",
                rating=rating,
                limit_seconds=5,
                skill=skill,
            )
            for skill, need, gain, rating in offers
        ]

    def view(self) -> View:
        spots = range(self.x - 4, self.x + 5)
        row = "".join("@" if x == self.x else "T" if x in self.trees else "." for x in spots)
        return View(rows=[row], gauges={"food": (self.food, FULL)})

    # A skill works the controls, and yields once a tick.

    def walk(self) -> Skill:
        self.x += 1
        yield None

    def pick(self) -> Skill:
        self.trees.remove(self.x)
        self.apples += 1
        yield None

    def eat(self) -> Skill:
        self.apples, self.food = self.apples - 1, FULL
        yield None

    def swat(self) -> Skill:
        while self.wasps:
            self.wasps -= 1
            yield None

    def unstick(self) -> Skill:
        return self.walk()


class Dutiful(Provider):
    """Each step down the ladder of needs makes an option a tenth as likely."""

    def __init__(self, context: ProviderContext) -> None:
        pass

    async def choose(self, question: Question) -> Answer:
        return Answer(probabilities={each.name: 0.1**each.need for each in question.options})


def is_early(status: Status, details: Mapping[str, object]) -> bool:
    """A guard for a chart: it passes until the first milestone."""
    return not status.milestones
