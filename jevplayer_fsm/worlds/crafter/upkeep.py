"""Offers that keep the bot alive: water, food, shelter and sleep."""

from collections.abc import Callable, Iterator
from functools import partial

from jevplayer_fsm.protocols.world import Need
from jevplayer_fsm.worlds.crafter import exploring, grid, shelter, skills
from jevplayer_fsm.worlds.crafter.moves import Keys
from jevplayer_fsm.worlds.crafter.offer import Offer, achievement
from jevplayer_fsm.worlds.crafter.routes import Bot
from jevplayer_fsm.worlds.crafter.rules import (
    DAWN,
    DUSK,
    FULL,
    NIGHTFALL,
    SLEEP_STEPS_PER_POINT,
    STEPS_PER_POINT,
)
from jevplayer_fsm.worlds.crafter.sites import best_site, is_sheltered
from jevplayer_fsm.worlds.crafter.situation import LOW, PECKISH, feeling

_WORTH_A_STOP = 2
"""An option that gains less than this would only draw the model's eye."""
_AT_HAND = 7
_DIGGING_STEPS = 8
_LONGEST_WAY_HOME = 20
_IN_REACH_WORTH = 40
_SEARCH_STEPS = 20
"""What the search for a cow should take, once it has reached new ground. Water takes longer."""
_MARGIN_STEPS = 90
_LAST_CALL = NIGHTFALL + 40
_STARVING_STEPS_PER_HEALTH = 20


def offers(bot: Bot) -> Iterator[Offer]:
    yield from _water(bot)
    yield from _plants(bot)
    yield from _cows(bot)
    yield from _rest(bot)


def _is_pressing(bot: Bot, vital: str, steps: int) -> bool:
    """Whether to fill a vital now, from a source so many steps away."""
    level = bot.inventory[vital]
    lasts = level * STEPS_PER_POINT[vital]
    can_wait = level or bot.inventory["health"] > shelter.HALE
    if can_wait and shelter.is_besieged(bot) and is_sheltered(bot):
        return False
    if bot.is_night:  # hunger costs less health than the zombies do, unless it would kill
        quick = steps <= _AT_HAND and not bot.sightings["zombie"]
        if level <= 2 and (quick or bot.hour + steps < _LAST_CALL):
            return True
        spare_health = bot.inventory["health"] - 2
        return lasts + spare_health * _STARVING_STEPS_PER_HEALTH < DAWN - bot.hour
    if level <= PECKISH and (steps <= _AT_HAND or bot.hour >= DUSK):
        return True
    return level <= LOW[vital] or lasts < steps + _MARGIN_STEPS


def _refill(
    bot: Bot, name: str, vital: str, steps: int, what: str, keys: Callable[[], Keys], task: str = ""
) -> Offer:
    level = bot.inventory[vital]
    state = feeling(bot, vital)
    gain = f"{what}, for a player who is {state}"
    need, worth = Need.SPARE, (FULL - level) ** 2 - 30
    if _is_pressing(bot, vital, steps):
        need, worth = Need.FOOD, (FULL - level) ** 2 + _IN_REACH_WORTH * (steps <= 2)
    elif task and task not in bot.achieved:
        need, worth = Need.MILESTONE, 100 if task == "eat_plant" else 25
    return Offer(name, need, worth, steps, gain + achievement(bot.achieved, task), keys)


def _water(bot: Bot) -> Iterator[Offer]:
    missing = FULL - bot.inventory["drink"]
    wanted = missing >= _WORTH_A_STOP or (missing and "collect_drink" not in bot.achieved)
    if wanted and (steps := bot.steps_to(bot.cells["water"])) is not None:
        keys = partial(skills.drink, bot)
        yield _refill(bot, "drink", "drink", steps + 1, f"+{missing} drink", keys, "collect_drink")
    elif not bot.cells["water"] and (goal := exploring.lookout(bot, exploring.shore)):
        keys = partial(exploring.explore, bot, exploring.shore, lambda: bot.cells["water"])
        steps = goal.steps + 3 * _SEARCH_STEPS
        yield _refill(bot, "find_water", "drink", steps, "may find water to drink", keys)


def _plants(bot: Bot) -> Iterator[Offer]:
    ripe = skills.ripe_plants(bot) & skills.lone_plants(bot)
    if (steps := bot.steps_to(grid.beside(ripe))) is not None:
        meal = f"+{min(FULL - bot.inventory['food'], 4)} food"
        keys = partial(skills.eat_plant, bot)
        yield _refill(bot, "eat_plant", "food", steps + 6, meal, keys, "eat_plant")


def _cows(bot: Bot) -> Iterator[Offer]:
    missing = FULL - bot.inventory["food"]
    if missing >= _WORTH_A_STOP and (steps := bot.steps_to(bot.sightings["cow"])) is not None:
        if bot.in_view("cow"):
            keys, meal = partial(skills.hunt, bot, "cow"), f"+{min(missing, 6)} food"
            offer = _refill(bot, "eat_cow", "food", steps + 1, meal, keys)
            yield offer._replace(gain=offer.gain + achievement(bot.achieved, "eat_cow"))
        else:
            keys, what = partial(skills.track, bot, "cow"), "food from a cow seen earlier"
            yield _refill(bot, "track_cow", "food", steps + 1, what, keys)
    searching = bot.inventory["food"] <= PECKISH and not bot.in_view("cow")
    if searching and (goal := exploring.lookout(bot, exploring.pasture)):
        keys = partial(exploring.explore, bot, exploring.pasture, lambda: bot.in_view("cow"))
        steps = goal.steps + _SEARCH_STEPS
        yield _refill(bot, "find_cow", "food", steps, "may find a cow for food", keys)


def _rest(bot: Bot) -> Iterator[Offer]:
    energy, inside = bot.inventory["energy"], is_sheltered(bot)
    sleep_steps = (FULL - energy) * SLEEP_STEPS_PER_POINT
    sleep = f"+{FULL - energy} energy, for a player who is {feeling(bot, 'energy')}"
    sleep += achievement(bot.achieved, "wake_up")
    late = bot.hour >= NIGHTFALL - _LONGEST_WAY_HOME
    reasons = {
        "safe from zombies for the night": late,
        "safe from the zombie": bot.sightings["zombie"] and not bot.is_night,
        sleep: energy <= PECKISH,
        f"heals a player who is {feeling(bot, 'health')}": bot.inventory["health"] <= PECKISH,
    }
    gain = "; ".join(reason for reason, holds in reasons.items() if holds)
    site = best_site(bot) if gain and not inside else None
    if site or (gain and inside):
        steps = site.steps if site else 0
        need = _need_of_shelter(bot, steps)
        steps += max(sleep_steps, DAWN - bot.hour - steps if late else 0)
        worth = {Need.SPARE: 0, Need.MILESTONE: steps - 50}.get(need, steps)
        keys = partial(shelter.rest, bot)
        yield Offer("shelter", need, worth, steps, gain, keys, "no progress meanwhile")
    if energy <= LOW["energy"] + 1 and not inside:
        last_resort = energy <= LOW["energy"] and bot.hour < DUSK and not bot.sightings["zombie"]
        need = Need.SHELTER if last_resort else Need.SPARE
        risk = "a zombie takes 7 health from a sleeper in the open"
        keys = partial(shelter.sleep, bot)
        yield Offer("sleep_in_the_open", need, -100, sleep_steps, sleep, keys, risk)


def _need_of_shelter(bot: Bot, steps: int) -> Need:
    """With a shelter that is so many steps from being closed."""
    vitals = bot.inventory
    can_heal = min(vitals["food"], vitals["drink"]) > 1
    if not vitals["energy"] or (vitals["health"] <= LOW["health"] and can_heal):
        return Need.HEALTH
    if bot.is_night:
        return Need.MILESTONE if bot.keeps_indoors else Need.SHELTER
    overdue = bot.hour + min(steps - _DIGGING_STEPS, _LONGEST_WAY_HOME) >= NIGHTFALL
    stays = not steps and shelter.has_cause_to_stay(bot)
    return Need.SHELTER if overdue or stays or vitals["energy"] <= LOW["energy"] else Need.SPARE
