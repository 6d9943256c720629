"""The agenda: which goals are met, which one is worked on, and the plan for it."""

from collections import Counter
from collections.abc import Iterable
from functools import partial

from msgspec.structs import replace

from jevplayer_fsm.errors import InputError, NotAnOrder
from jevplayer_fsm.player.wording import plain
from jevplayer_fsm.protocols.world import Need, Option
from jevplayer_fsm.text import unknown
from jevplayer_fsm.worlds.minecraft.bot import TICKS_PER_SECOND, Bot
from jevplayer_fsm.worlds.minecraft.facts.amounts import Amount, read_amount
from jevplayer_fsm.worlds.minecraft.goals import overworld
from jevplayer_fsm.worlds.minecraft.goals.choice import Choice, own_name
from jevplayer_fsm.worlds.minecraft.goals.goal import Goal, item_goal
from jevplayer_fsm.worlds.minecraft.goals.kit import EVERYDAY, kit_for
from jevplayer_fsm.worlds.minecraft.goals.route import whole_game
from jevplayer_fsm.worlds.minecraft.offers import ratings
from jevplayer_fsm.worlds.minecraft.offers.chores import chore_offers
from jevplayer_fsm.worlds.minecraft.offers.homeward import homeward_offers
from jevplayer_fsm.worlds.minecraft.offers.menu import Offers, Outlook, Stage, words
from jevplayer_fsm.worlds.minecraft.offers.plan import seconds_of, step_offers
from jevplayer_fsm.worlds.minecraft.offers.portals import portal_offers
from jevplayer_fsm.worlds.minecraft.offers.spares import spare_offers
from jevplayer_fsm.worlds.minecraft.offers.supplies import supply_offers
from jevplayer_fsm.worlds.minecraft.offers.survival import survival_offers
from jevplayer_fsm.worlds.minecraft.planner import PlanStep, Want, is_crafting, plan
from jevplayer_fsm.worlds.minecraft.skills.making import stations

_TRIPS = ("explore", "climb_out")  # not worth making for a goal that can wait


class Agenda:
    def __init__(self, bot: Bot, until: str | None) -> None:
        self._bot = bot
        route = whole_game(bot.knowledge)
        self.milestones = list(route.milestones)
        self._last = overworld.free_play(bot.knowledge)
        self._target = self._named(until) if until else None
        if self._target and self._target not in self.milestones:
            self.milestones.append(self._target)
        self._route = route.towards(self._target)
        self._order: Goal | None = None
        self._choice = Choice(bot)
        self.current = self._route[0]
        self.met: frozenset[str] = frozenset()
        """The milestones that were ever met."""
        self._passed: set[Goal] = set()  # in this life
        self._ticks: Counter[Goal] = Counter()
        self._updated_at = bot.tick
        self._plans: dict[tuple[Want, ...], list[PlanStep]] = {}
        self.last_steps: list[PlanStep] = []
        """The plan as of the last decision, for those who only watch."""
        self._stock: Counter[str] = Counter()

    def _named(self, name: str) -> Goal:
        knowledge, named = self._bot.knowledge, {goal.name: goal for goal in self.milestones}
        if name in named:
            return named[name]
        if name in knowledge.items:
            return item_goal(knowledge, name, Amount(frozenset({name}), words(name), 1))
        try:
            return item_goal(knowledge, name, read_amount(knowledge, plain(name)))
        except NotAnOrder:
            problem = unknown("milestone or item", name, [*named, *knowledge.items])
            raise InputError(f"{problem} The milestones are {', '.join(named)}.") from None

    # Which goal

    def put_first(self, order: Goal | None) -> None:
        """Work on this goal before any other for as long as it is not met. None takes it back."""
        self._order = order
        self.update()

    def update(self) -> None:
        bot = self._bot
        self._ticks[self.current] += bot.tick - self._updated_at
        self._updated_at = bot.tick
        for goal in self.milestones:
            if goal not in self._passed and bot.senses.alive and self._is_met(goal):
                self._passed.add(goal)
                self.met |= {goal.name}
            elif goal.can_be_lost and not self._is_met(goal):
                self._passed.discard(goal)
        ahead = self._ahead()
        picked = None if self._order in ahead else self._choice.picked(ahead)
        self.current = picked or next(filter(self._is_timely, ahead), self._last)

    def forfeit(self) -> None:
        """At a death, and so before waking in the overworld could pass for the way home."""
        lasting = {goal for goal in self._passed if goal.is_lasting}
        self._passed = lasting | {goal.after for goal in lasting if goal.after}

    def restart(self) -> None:
        """After a death, judge again from what is carried."""
        self.forfeit()
        self._ticks.clear()
        self._choice = Choice(self._bot)
        self.update()

    def recall(self, met: Iterable[str]) -> None:
        """Carry on from an earlier visit. What `--until` asks for has to be shown again."""
        self.met = frozenset(met).difference([self._target.name] if self._target else [])
        self._passed = {goal for goal in self.milestones if goal.name in self.met}
        if self._bot.is_in_overworld:
            self.restart()
        else:  # a worn pickaxe is no reason to give up the trip
            self.update()

    def _is_met(self, goal: Goal) -> bool:
        return (goal.after is None or goal.after in self._passed) and goal.is_met(self._bot)

    def _ahead(self) -> list[Goal]:
        """The goals still to be met, in order."""
        order = [self._order] if self._order and not self._is_met(self._order) else []
        return [*order, *filter(self._is_due, self._route)]

    def _is_due(self, goal: Goal) -> bool:
        if goal in self._passed or self._target in self._passed:
            return False
        is_given_up = self._ticks[goal] >= goal.patience_seconds * TICKS_PER_SECOND
        return goal is self._target or not (is_given_up or goal.serves in self._passed)

    def _is_timely(self, goal: Goal) -> bool:
        if not self._is_possible(goal) or self._choice.is_passed_over(goal):
            return False
        # What `--until` asks for does not wait for a cheap moment.
        is_urged = goal is self._target and bool(goal.wants) and not goal.has_hours
        return is_urged or not goal.can_wait(self._bot)

    def _is_possible(self, goal: Goal) -> bool:
        """No portal is crossed for a goal that can be done without."""
        is_within_reach = not goal.is_optional or goal is self._target or self._is_there(goal)
        return is_within_reach and (goal.after is None or goal.after in self._passed)

    def _open(self) -> list[Goal]:
        """The goals that could come next: up to the first that all later ones depend on."""
        goals = []
        for goal in filter(self._is_possible, self._ahead()):
            is_needed = not goal.is_optional or goal is self._target
            if not is_needed or self._is_timely(goal):
                goals.append(goal)
                if is_needed:
                    break
        return goals

    def on_offer(self) -> list[Goal]:
        """The current goal, and those that may be picked in its place."""
        return [self.current, *self._choice.rivals(self.current, self._open())]

    @property
    def aim(self) -> Goal:
        """Where all the work leads."""
        ahead = self._ahead()
        return next((goal for goal in (self._order, self._target) if goal in ahead), None) or next(
            (goal for goal in reversed(ahead) if not goal.is_optional), self._last
        )

    # The plan

    def steps(self) -> list[PlanStep]:
        """The plan for the current goal, after the kit that it calls for."""
        self.update()
        self.last_steps = self._steps_to(self.current)
        return self.last_steps

    def _steps_to(self, goal: Goal) -> list[PlanStep]:
        bot = self._bot
        is_home = bot.is_in_overworld
        kit = goal.kit(bot) if is_home else ()
        wants = goal.requires(bot) if self._is_there(goal) else ()
        tools = kit_for(bot, self._plan([*kit, *wants]))
        at_hand = (tool for tool in tools if is_home or is_crafting(self._plan([tool])))
        return self._plan([*at_hand, *kit, *wants])

    def seconds_left(self, goal: Goal) -> float:
        """The work that the goal still takes."""
        bot = self._bot
        kit = goal.kit(bot) if bot.is_in_overworld else ()
        return goal.extra_seconds + seconds_of(bot, self._plan([*kit, *goal.remaining(bot)]))

    def _is_there(self, goal: Goal) -> bool:
        return goal.dimension in (None, self._bot.senses.dimension)

    def _plan(self, wants: Iterable[Want]) -> list[PlanStep]:
        stock = self._bot.stock() + Counter(stations(self._bot).values())
        if stock != self._stock:
            self._stock, self._plans = stock, {}
        key = tuple(dict.fromkeys(wants))  # what two goals ask for is made once
        if key not in self._plans:
            self._plans[key] = plan(self._bot.knowledge, stock, key)
        return self._plans[key]

    def _due(self) -> list[Goal]:
        """Nothing is stocked for what lies beyond an order, or beyond the end of the match."""
        ahead = [*self._ahead(), self._last]
        end = next(
            index
            for index, goal in enumerate(ahead)
            if goal in (self._order, self._target, self._last)
            and index >= ahead.index(self.current)
        )
        return ahead[: end + 1]

    def outlook(self) -> Outlook:
        steps, supplies, due = self.steps(), self.current.supplies, self._due()
        return Outlook(
            steps=steps,
            goal=self.current.text,
            stages=[
                Stage(goal.text, _wants([goal]), partial(self._plan, _wants(due[: index + 1])))
                for index, goal in enumerate(due)
            ],
            required=self._plan(_wants(due)),
            later=self._plan([*_wants(due), *supplies]),
            wants=[*_wants([*self._ahead(), self._last]), *supplies, *EVERYDAY],
            supplies=supplies,
        )

    # The menu

    def offers(self) -> Offers:
        """Everything that can be done now, for the goal or not."""
        bot, outlook = self._bot, self.outlook()
        offers = [
            *survival_offers(bot, outlook),
            *chore_offers(bot, outlook),
            *spare_offers(bot),
            *self._work_for(self.current, outlook),
            *supply_offers(bot, outlook),
            *(offer for goal in self._due() for offer in goal.chances(bot)),
            *homeward_offers(bot, outlook),
        ]
        yield from offers
        yield from self._rival_offers(outlook, {each.name for each in offers if _has_use(each)})

    def _work_for(self, goal: Goal, outlook: Outlook) -> Offers:
        bot, is_there = self._bot, self._is_there(goal)
        yield from portal_offers(bot, is_next_step=not (outlook.steps or is_there))
        if is_there:
            yield from goal.offers(bot)
        yield from step_offers(bot, outlook, self.steps, is_current=goal is self.current)

    def _rival_offers(self, outlook: Outlook, taken: set[str]) -> Offers:
        """Work that is on the menu already serves both goals, and so settles nothing."""
        open_goals = self._open()
        for goal in self._choice.rivals(self.current, open_goals):
            steps = self._steps_to(goal)
            needless = _TRIPS if goal.can_wait(self._bot) else ()
            for each in list(self._work_for(goal, outlook._replace(steps=steps, goal=goal.text))):
                name = each.name
                if name in taken:
                    name = own_name(name, goal, steps, outlook.steps)
                if each.need is Need.MILESTONE and name not in (*taken, *needless):
                    taken.add(name)
                    yield self._choice.option(goal, replace(each, name=name), open_goals)


def _has_use(option: Option) -> bool:
    return option.need <= Need.MILESTONE or option.rating > ratings.OTHER_GOAL


def _wants(goals: Iterable[Goal]) -> list[Want]:
    """A goal that only serves another adds nothing to it."""
    return [each for goal in goals if not goal.serves for each in (*goal.equipment, *goal.wants)]
