"""The owner's tasks. Each is a run of goals, and ends in the words that report it."""

import math
import sys
from collections import Counter
from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeAlias

from jevplayer_fsm.errors import OrderFailed, SkillFailed
from jevplayer_fsm.protocols.world import Need, Skill
from jevplayer_fsm.worlds.minecraft.body.messages import Cell
from jevplayer_fsm.worlds.minecraft.body.requests import Column, Near
from jevplayer_fsm.worlds.minecraft.bot import Bot, pause
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.facts.amounts import Amount
from jevplayer_fsm.worlds.minecraft.goals.goal import Goal, item_goal
from jevplayer_fsm.worlds.minecraft.memory.sightings import effort
from jevplayer_fsm.worlds.minecraft.offers import ratings
from jevplayer_fsm.worlds.minecraft.offers.menu import Offers, Purpose, spare, words
from jevplayer_fsm.worlds.minecraft.offers.steps import seconds_to
from jevplayer_fsm.worlds.minecraft.planner import Want
from jevplayer_fsm.worlds.minecraft.skills import errands as skills
from jevplayer_fsm.worlds.minecraft.skills import survival
from jevplayer_fsm.worlds.minecraft.skills.errands import Person

Errand: TypeAlias = Generator[Goal, None, str]
"""Yields each goal once the last is met, and raises `OrderFailed` to give up."""

ELSEWHERE = "I am in another dimension now"
CHESTS = frozenset({"chest", "barrel"})

_BY_HOME = 6  # another's chest that is further off is not the one at home
_OWN_BY_HOME = 48  # its own stands outside the protected ground
_LOOK_TICKS = 40
_ROUNDS = 4
_STANDBY_SECONDS = 60
_KEPT = {"torch": 16, "crafting_table": 1, "furnace": 1}
_MEALS_KEPT = 16


@dataclass
class _Outcome:
    is_done: bool = False
    failure: str | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Deed(Goal):
    """A goal that one skill meets. After a reflex, that skill begins again."""

    action: str
    skill: Callable[[], Skill]
    seconds: float
    begun_in: str
    """The dimension whose places it means."""
    dimension: str | None = None
    outcome: _Outcome = field(default_factory=_Outcome)

    def is_met(self, bot: Bot) -> bool:
        return self.outcome.is_done and self.failure(bot) is None

    def failure(self, bot: Bot) -> str | None:
        return ELSEWHERE if bot.senses.dimension != self.begun_in else self.outcome.failure

    def offers(self, bot: Bot) -> Offers:
        purpose = Purpose(Need.MILESTONE, ratings.NEXT_STEP, self.text)
        yield purpose.option(self.action, self.seconds, self._attempt, limit=math.inf)

    def _attempt(self) -> Skill:
        try:
            yield from self.skill()
        except SkillFailed as error:
            self.outcome.failure = str(error)
            raise
        self.outcome.is_done = True


class Standby(Goal):
    def is_met(self, bot: Bot) -> bool:
        return False

    def offers(self, bot: Bot) -> Offers:
        """One long wait, in place of a decision every few seconds."""
        skill = partial(survival.hold, bot, _STANDBY_SECONDS)
        yield spare(ratings.DO_NOTHING + 1, self.text).option("hold", _STANDBY_SECONDS, skill)


STANDBY = Standby("next_order", "the next order", dimension=None)


def _deed(bot: Bot, action: str, text: str, skill: Callable[[], Skill], at: Cell | None) -> Deed:
    seconds = 5 + seconds_to(bot, at or bot.feet)
    return Deed(
        action,
        text,
        action=action,
        skill=skill,
        seconds=seconds,
        begun_in=bot.senses.dimension,
        patience_seconds=180 + 9 * seconds,
    )


def _trip(bot: Bot, action: str, text: str, to: Near | Column) -> Deed:
    return _deed(bot, action, text, partial(skills.go_to, bot, to), to.cell)


def place(cell: Cell) -> str:
    return " ".join(map(str, cell))


def go_to(bot: Bot, to: Near | Column, where: str) -> Errand:
    yield _trip(bot, "go_to", f"the place at {where}", to)
    return f"I am at {place(bot.feet)}."


def go_home(bot: Bot, home: Cell) -> Errand:
    yield _trip(bot, "go_home", "home", Near(home, 1.5))
    return "I am home."


def come(bot: Bot, person: Person) -> Errand:
    skill = partial(skills.come, bot, person)
    yield _deed(bot, "come", "the owner's side", skill, person.place(bot))
    return "Here I am."


def follow(bot: Bot, person: Person) -> Errand:
    skill = partial(skills.follow, bot, person)
    yield Deed(
        "follow",
        "keeping up with the owner",
        action="follow",
        skill=skill,
        seconds=60,
        begun_in=bot.senses.dimension,
    )
    raise OrderFailed("I have lost you")


def get(bot: Bot, goal: Goal, amount: Amount) -> Errand:
    yield goal
    return f"I have {bot.count(amount.items)} {amount.name}."


def give(bot: Bot, goal: Goal, amount: Amount, person: Person) -> Errand:
    """What is used up or lost on the way is got again."""
    gift = skills.Gift(amount.items, amount.number or 1)
    for _ in range(_ROUNDS):
        worn = bot.count(gift.items) - skills.in_pack(bot, gift.items)
        yield replace(goal, wants=(Want(gift.items, gift.left + worn),))
        skill = partial(skills.hand_over, bot, person, gift)
        yield _deed(bot, "give", f"{goal.text} to the owner", skill, person.place(bot))
        if gift.left <= 0:
            return f"Here you are: {amount.number} {amount.name}."
    raise OrderFailed(f"{gift.left} of them did not reach you")


def store(bot: Bot, home: Cell, amount: Amount | None) -> Errand:
    """With no `amount`, all that the bot does not need to live and work."""
    memory = bot.memory
    memory.home = home
    yield _trip(bot, "go_home", "home", Near(home, 1.5))
    yield _deed(bot, "store", "the chest at home", partial(pause, _LOOK_TICKS), home)
    kept = kept_from(bot, amount)  # now, so that the makings of a chest are not counted
    if not _chest_at(bot, home):
        chest = Amount(frozenset({"chest"}), "chest", 1)
        yield item_goal(bot.knowledge, "chest", chest, dimension=None)
        if bot.memory is not memory:
            raise OrderFailed(ELSEWHERE)
        yield _trip(bot, "go_home", "home", Near(home, 1.5))
        yield _deed(bot, "store", "a chest at home", partial(skills.put_down_chest, bot), home)
        kept = kept if amount else kept_from(bot, None)
    if not (cell := _chest_at(bot, home)):
        raise OrderFailed("there is no ground near home on which I may put a chest")
    before = Counter(bot.inventory)
    yield _deed(bot, "store", "things into the chest", partial(skills.stow, bot, cell, kept), cell)
    stored = (before - Counter(bot.inventory)).most_common()
    if not stored:
        raise OrderFailed("I no longer carry any of it")
    listed = ", ".join(f"{count} {words(item)}" for item, count in stored[:5])
    return f"I put {listed}{' and more' * (len(stored) > 5)} into the chest at {place(cell)}."


def _chest_at(bot: Bot, home: Cell) -> Cell | None:
    memory = bot.memory
    cells = [
        cell
        for name, cell in memory.blocks(CHESTS, sys.maxsize)  # a chest is never rested
        if math.dist(cell, home) <= (_OWN_BY_HOME if memory.own.get(cell) == name else _BY_HOME)
    ]
    return min(cells, key=partial(effort, home), default=None)


def kept_from(bot: Bot, amount: Amount | None) -> Mapping[str, int]:
    """For each item of which some are to be stored, how many stay in the pack."""
    pack: Counter[str] = Counter()
    for stack in bot.carried.stacks:
        pack[stack.name] += stack.count
    if amount is None:
        kept = {item: _needed(bot, item) for item in pack}
    else:
        kept, left = {}, amount.number or pack.total()
        for item in sorted(amount.items & pack.keys()):
            kept[item], left = max(0, pack[item] - left), max(0, left - pack[item])
    return {item: most for item, most in kept.items() if most < pack[item]}


def _needed(bot: Bot, item: str) -> int:
    if item in bot.knowledge.meals:
        return _MEALS_KEPT
    kind = item.rpartition("_")[2]
    if kind in ("pickaxe", "axe", "shovel", "sword"):
        best = next(
            (it for tier in game.TIERS[::-1] if (it := f"{tier}_{kind}") in bot.inventory), item
        )
        return int(item == best)
    return _KEPT.get(item, int(item in bot.knowledge.beds))
