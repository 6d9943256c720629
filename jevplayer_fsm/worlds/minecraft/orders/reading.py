"""Reads an order, and says what it was understood as. docs/minecraft-orders.md lists them."""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from jevplayer_fsm.errors import InputError, NotAnOrder
from jevplayer_fsm.protocols.orders import Order
from jevplayer_fsm.worlds.minecraft.body.messages import Cell
from jevplayer_fsm.worlds.minecraft.body.requests import Column, Near
from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.facts.amounts import MOST, Amount, read_amount
from jevplayer_fsm.worlds.minecraft.facts.knowledge import Hunting, Mining
from jevplayer_fsm.worlds.minecraft.goals import errands
from jevplayer_fsm.worlds.minecraft.goals.errands import Errand, place
from jevplayer_fsm.worlds.minecraft.goals.goal import Goal, item_goal
from jevplayer_fsm.worlds.minecraft.offers.menu import words
from jevplayer_fsm.worlds.minecraft.orders import places
from jevplayer_fsm.worlds.minecraft.orders.owners import Owners
from jevplayer_fsm.worlds.minecraft.planner import Want, plan
from jevplayer_fsm.worlds.minecraft.skills.errands import in_pack

MANUAL = (
    "come, follow, go to X Y Z, set home, go home, get [N] ITEM, give [N] ITEM, store, "
    "protect, unprotect"
)
FURTHEST = 10_000

_HEIGHTS = range(-64, 321)
_NUMBER = r"-?[0-9]+(?:\.[0-9]+)?"
_HERE = r"(?: (?:here|this(?: place| area| spot| house)?|my (?:house|base|home)|where i am))?"
_CHEST = "(?: in (?:the |a )?chest| at home)?"
_ALL = " (?:it all|all|everything|(?:your )?(?:stuff|things|items))"
_OUT_OF_REACH = re.compile(
    r"nether|quartz|glowstone|soul_|basalt|blackstone|ancient_debris|crimson_|warped_|magma|blaze"
    r"|ghast|wither|piglin|shroomlight|^end_|chorus|shulker|purpur"
)


class Reading(NamedTuple):
    text: str
    """In words that would be read the same way again."""
    reply: str
    work: Errand | Callable[[], None]
    """A task, or a rule to apply at once."""


class Reader:
    def __init__(self, bot: Bot, owners: Owners) -> None:
        self._bot = bot
        self._owners = owners
        self._forms: dict[str, Callable[..., Reading]] = {
            r"come(?: back| over)?(?: here| to me)?|(?:get )?(?:over |back )?here": self._come,
            r"follow(?: me)?|come (?:with me|along)": self._follow,
            r"(?:(?:go|come|return|head|get)(?: back)?(?: to)? )?home": self._go_home,
            rf"(?:set ?home|this is (?:your )?home){_HERE}": self._set_home,
            rf"protect{_HERE}(?: ({_NUMBER})(?: blocks)?)?": self._protect,
            rf"(?:unprotect|stop protecting){_HERE}": self._unprotect,
            r"(?:(?:go|walk|move|come|head|run|travel) to|goto|go(?= -?[0-9~]))(.*)": self._go_to,
            rf"(?:store|stash|deposit)(?:{_ALL}| (.+?))??{_CHEST}": self._store,
            r"(?:give|bring|hand|pass|toss|drop)\b(.*?)(?: to me| here)?": self._give,
            r"(?:go )?(?:get|fetch|gather|collect|mine|make|craft|find|chop)\b(.*)": self._get,
        }

    def read(self, order: Order) -> Reading | None:
        """Raises `InputError` for an order that cannot be carried out."""
        for pattern, reading in self._forms.items():
            if match := re.fullmatch(pattern, order.text):
                return reading(order.by, *match.groups())
        return None

    # Getting about

    def _come(self, by: str) -> Reading:
        return Reading("come", "Coming.", errands.come(self._bot, self._owners.in_sight(by)))

    def _follow(self, by: str) -> Reading:
        errand = errands.follow(self._bot, self._owners.in_sight(by))
        return Reading("follow", "Following you, until you say stop or play.", errand)

    def _go_to(self, by: str, rest: str) -> Reading:
        if rest.strip() == "me":
            return self._come(by)
        numbers = [word for word in rest.split() if word not in ("x", "y", "z", "xyz")]
        labelled = dict(re.findall(rf"\b([xyz]) ({_NUMBER})", rest))
        if len(labelled) == len(numbers) and labelled.keys() >= {"x", "z"}:
            numbers = [labelled[axis] for axis in sorted(labelled)]
        if len(numbers) not in (2, 3) or not all(re.fullmatch(_NUMBER, it) for it in numbers):
            raise NotAnOrder("Say where with three numbers, as in: go to -25 64 -25.")
        x, *height, z = (math.floor(float(number)) for number in numbers)
        if math.dist((x, z), self._bot.feet[::2]) > FURTHEST:
            raise InputError(f"That is too far. I go {FURTHEST} blocks at most.")
        if height and height[0] not in _HEIGHTS:
            raise InputError("The second number is the height, from -64 to 320.")
        to = Near((x, height[0], z), 1.5) if height else Column((x, self._bot.feet[1], z), 1.5)
        where = " ".join(map(str, (x, *height, z)))
        return Reading(f"go to {where}", f"Going to {where}.", errands.go_to(self._bot, to, where))

    def _go_home(self, by: str) -> Reading:
        if not (home := self._bot.memory.home or self._bot.memory.shelter):
            raise InputError("I have no home in this dimension. Say set home where you want it.")
        reply = f"Going home, to {place(home)}."
        return Reading("go home", reply, errands.go_home(self._bot, home))

    # Places

    def _spot(self, by: str) -> Cell:
        """Where the owner who whispered stands. For an order from outside, where the bot does."""
        person = self._owners.named(by)
        return (person and person.entity and person.place(self._bot)) or self._bot.feet

    def _set_home(self, by: str) -> Reading:
        home = self._spot(by)
        return Reading("set home", f"Home is at {place(home)}.", places.settle(self._bot, home))

    def _owners_spot(self, by: str) -> Cell:
        """A guess would leave the wrong place open to the bot, so they have to be in sight."""
        if self._owners.named(by):
            self._owners.in_sight(by)
        return self._spot(by)

    def _protect(self, by: str, radius: str | None) -> Reading:
        box = places.box_around(self._bot, self._owners_spot(by), float(radius) if radius else None)
        reply = f"I will leave alone all from {place(box[0])} to {place(box[1])}."
        return Reading("protect", reply, places.protect(self._bot, box))

    def _unprotect(self, by: str) -> Reading:
        boxes = places.boxes_at(self._bot, self._owners_spot(by))
        reply = "This place is no longer protected by your order. I still spare what was built."
        return Reading("unprotect", reply, places.unprotect(self._bot, boxes))

    # Things

    def _amount(self, said: str) -> Amount:
        """A block that never drops itself, such as diamond ore, stands for what it drops."""
        knowledge = self._bot.knowledge
        amount = read_amount(knowledge, said)
        blocks = amount.items.intersection(knowledge.blocks)
        is_lacking = knowledge.seconds(amount.items) == math.inf and not self._bot.count(blocks)
        if is_lacking and amount.name.endswith(" ore") and (drops := knowledge.drops(blocks)):
            return Amount(drops, words(min(drops)), amount.number)
        return amount

    def _goal(self, verb: str, amount: Amount) -> Goal:
        """Raises `InputError` if the bot lacks them, and has no way to them from here."""
        bot, name = self._bot, f"{verb} {amount.number} {amount.name}"
        if bot.count(amount.items) >= (amount.number or 1):
            return Goal(name, name, (Want(amount.items, amount.number or 1),), dimension=None)
        goal = item_goal(bot.knowledge, name, amount, dimension=None)
        steps = plan(bot.knowledge, bot.stock(), goal.wants)
        gathered = [items for way, items, _ in steps if isinstance(way, Mining | Hunting)]
        foreign = [items for items in gathered if all(map(_OUT_OF_REACH.search, items))]
        if foreign and bot.is_in_overworld:
            raise InputError(f"That takes {words(min(foreign[0]))}, from another dimension.")
        return replace(goal, dimension=game.OVERWORLD) if gathered and not foreign else goal

    def _get(self, by: str, rest: str) -> Reading:
        if rest.startswith((" me ", " us ")) and self._owners.can_find(by):
            return self._give(by, rest)
        amount = self._amount(rest)
        carried = self._bot.count(amount.items)
        is_more = "more" in rest.split()
        amount = amount._replace(number=min((amount.number or 1) + carried * is_more, MOST))
        goal = self._goal("get", amount)
        reply = f"Getting {amount.number} {amount.name}." + f" I have {carried}." * bool(carried)
        return Reading(goal.name, reply, errands.get(self._bot, goal, amount))

    def _give(self, by: str, rest: str) -> Reading:
        bot, amount = self._bot, self._amount(rest)
        amount = amount._replace(number=amount.number or in_pack(bot, amount.items) or 1)
        person = self._owners.behind(by)
        goal = self._goal("give", amount)
        lacking = "" if goal.is_met(bot) else ", once I have got them"
        reply = f"Bringing you {amount.number} {amount.name}{lacking}."
        if not self._owners.can_find(by):
            reply += " I cannot see you, so come closer."
        return Reading(goal.name, reply, errands.give(bot, goal, amount, person))

    def _store(self, by: str, rest: str | None) -> Reading:
        bot = self._bot
        amount = read_amount(bot.knowledge, rest) if rest else None
        if not errands.kept_from(bot, amount):
            raise InputError(f"I carry {'none' if amount else 'nothing that I can spare'}.")
        what = " ".join(map(str, filter(None, (amount.number, amount.name)))) if amount else ""
        home = bot.memory.home or bot.memory.shelter
        where = "at home" if home else "here, which is now my home"
        reply = f"Storing {what or 'what I can spare'} {where}."
        return Reading(f"store {what}".strip(), reply, errands.store(bot, home or bot.feet, amount))
