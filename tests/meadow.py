"""A tiny world whose skills, dangers and fate a test can set, and providers to go with it."""

import asyncio
from functools import partial

from jevplayer_fsm import (
    WAITING,
    Answer,
    Condition,
    Need,
    Option,
    Provider,
    Reflex,
    SkillFailed,
    Snapshot,
    Tile,
    Traits,
    View,
    World,
)
from jevplayer_fsm.errors import OrderFailed
from jevplayer_fsm.matches.survival.match import SurvivalMatch
from jevplayer_fsm.matches.survival.plan import Factories, Plan
from jevplayer_fsm.player.match import Assignment
from jevplayer_fsm.providers.heuristic import HeuristicProvider


def option(name, skill=None, *, need=Need.SPARE, rating=0.0, limit=600):
    return Option(
        name=name,
        need=need,
        gain="something",
        cost="1 s",
        rating=rating,
        limit_seconds=limit,
        skill=skill,
    )


class Meadow(World):
    """`script` maps a tick to a function that changes the world when that tick is reached."""

    traits = Traits(
        ticks_per_second=5,
        turn_based=True,
        respawns=False,
        milestones=["berry", "basket"],
        legend={".": Tile("grass", "#44aa44"), "@": Tile("player", "#eeeeee", "@@")},
    )

    def __init__(self, context=None):
        self.ticks = self.x = self.berries = self.releases = self.replans = 0
        self.condition, self.cause, self.situation = Condition.ALIVE, "", "calm"
        self.offers = [
            self.offer("pick", rating=2, need=Need.MILESTONE),
            self.offer("walk", rating=1),
        ]
        self.dangers = {}
        self.script = {}
        self.moves = []
        self.closed = False

    def offer(self, name, **traits):
        return option(name, getattr(self, name), **traits)

    def threaten(self, name, urgency=1, ticks=2, skill=None):
        self.dangers[name] = Reflex(
            name=name,
            urgency=urgency,
            limit_seconds=10,
            skill=skill or partial(self.dodge, name, ticks),
        )

    def act(self, name, ticks, pace=None):
        for _ in range(ticks):
            self.moves.append(name)
            yield pace

    def pick(self):
        yield from self.act("pick", 3)
        self.berries += 1

    def walk(self):
        for _ in self.act("walk", 4):
            self.x += 1
            yield

    def strain(self):
        yield from self.act("strain", 10**6)

    def nap(self):
        yield from self.act("nap", 10**6, WAITING)

    def fumble(self):
        yield from self.act("fumble", 1)
        raise SkillFailed("dropped it")

    def dodge(self, name, ticks):
        yield from self.act(f"dodge {name}", ticks)
        del self.dangers[name]

    def unstick(self):
        yield from self.act("unstick", 1)

    async def open(self):
        pass

    async def close(self):
        self.closed = True

    def sense(self):
        met = {name for name, berries in (("berry", 1), ("basket", 5)) if self.berries >= berries}
        return Snapshot(
            position=(self.x, 0),
            inventory={"berry": self.berries},
            milestones=frozenset(met),
            milestone="basket" if met else "berry",
            situation=self.situation,
            condition=self.condition,
            cause=self.cause,
        )

    def reflexes(self):
        return sorted(self.dangers.values(), key=lambda reflex: -reflex.urgency)

    def advance(self):
        self.ticks += 1
        self.script.get(self.ticks, lambda: None)()

    def menu(self, running):
        return self.offers

    def describe(self):
        return {"berries": self.berries}

    def release(self):
        self.releases += 1

    def replan(self):
        self.replans += 1

    def view(self):
        return View(rows=["...", ".@.", "..."], gauges={"health": (9, 9)})


class Farm(Meadow):
    """A meadow with orders of its own. It is its own servant."""

    manual = "gather, fly, rename"

    def __init__(self, context=None):
        super().__init__()
        self.told = []
        self.name = self.saved = None

    def servant(self):
        return self

    def read(self, order):
        return Chore(self, order) if order.text in self.manual.split(", ") else None

    def meanings(self, order):
        return {"gather": "pick two berries"}

    def stand_by(self, order):
        self.offers = [self.offer("nap")]

    def play_on(self):
        self.offers = [self.offer("pick"), self.offer("walk")]

    def unfinished(self):
        return self.saved

    def whereabouts(self):
        return f"At {self.x}."

    def tell(self, by, text):
        self.told.append((by, text))


class Chore:
    def __init__(self, farm, order):
        self.order, self.reply, self.is_rule = order, "At once.", order.text == "rename"
        self._farm, self._goal = farm, farm.berries + 2

    def begin(self):
        if self.is_rule:
            self._farm.name = "Bramble"
        else:
            self._farm.offers = [self._farm.offer("pick")]

    def result(self):
        if self.order.text == "fly":
            raise OrderFailed("I have no wings")
        return "Two berries." if self._farm.berries >= self._goal else None


class Scripted(Provider):
    """Gives each reply in turn, and the last for ever: probabilities, an error, or an awaitable."""

    def __init__(self, *replies):
        self.replies = list(replies)
        self.questions = []
        self.cancelled = 0

    async def choose(self, question):
        self.questions.append(question)
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        if isinstance(reply, Exception):
            raise reply
        if asyncio.isfuture(reply):
            try:
                reply = await asyncio.shield(reply)
            except asyncio.CancelledError:
                self.cancelled += 1
                raise
        return Answer(probabilities=reply)


def meadow_match(
    player, folder, world=None, provider=None, *, autonomous=True, role="defuser", **plan
):
    """`provider` is an instance or a class."""
    world = world or Meadow()
    provider = provider or HeuristicProvider
    factories = Factories(
        world=lambda context: world,
        provider=provider if isinstance(provider, type) else lambda context: provider,
        standby=HeuristicProvider,
    )
    assignment = Assignment(
        session_id="test",
        world="meadow",
        provider="scripted",
        folder=folder,
        autonomous=autonomous,
        role=role,
    )
    return SurvivalMatch(player, assignment, Plan(**plan), factories)
