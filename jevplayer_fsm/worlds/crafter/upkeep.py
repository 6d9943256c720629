"""Offers that keep the bot alive: water, food, shelter and sleep."""

from collections.abc import Iterator
from functools import partial

from jevplayer_fsm.protocols.world import Need
from jevplayer_fsm.worlds.crafter import exploring, grid, shelter, skills
from jevplayer_fsm.worlds.crafter.moves import neighbour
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
from jevplayer_fsm.worlds.crafter.situation import LOW, PECKISH, feeling

_RESERVE = 2
_LATE = 40
_AT_HAND = 7
_SEARCH_STEPS = 20
"""What a search is expected to take, once it has reached new ground."""


def offers(bot: Bot) -> Iterator[Offer]:
    yield from _water(bot)
    yield from _food(bot)
    yield from _rest(bot)


def _need(bot: Bot, vital: str, steps: int) -> Need:
    """How pressing it is to fill a vital from a source so many steps away."""
    level = bot.inventory[vital]
    if level and shelter.is_besieged(bot) and shelter.is_sheltered(bot):
        return Need.SPARE
    if bot.is_night:
        lasts = level * STEPS_PER_POINT[vital] + (bot.inventory["health"] - _RESERVE) * 20
        quick = level <= 2 and steps <= _AT_HAND and not bot.sightings["zombie"]
        last_call = level <= 2 and bot.hour + steps < NIGHTFALL + _LATE
        return Need.FOOD if lasts < DAWN - bot.hour or quick or last_call else Need.SPARE
    stocking_up = DUSK <= bot.hour < NIGHTFALL and level <= PECKISH
    if level <= LOW[vital] or stocking_up or (level <= PECKISH and steps <= _AT_HAND):
        return Need.FOOD
    return Need.FOOD if level * STEPS_PER_POINT[vital] < steps + 60 else Need.SPARE


def _refill(bot: Bot, vital: str, deed: str, offer: Offer) -> Offer:
    need = _need(bot, vital, offer.steps)
    if need is Need.SPARE and deed not in bot.achieved and offer.steps <= _AT_HAND * 2:
        return offer._replace(need=Need.MILESTONE, worth=30)
    worth = (FULL - bot.inventory[vital]) ** 2
    return offer._replace(need=need, worth=worth if need is Need.FOOD else worth - 30)


def _water(bot: Bot) -> Iterator[Offer]:
    now = f"now {feeling(bot, 'drink')}"
    steps = bot.steps_to(bot.cells["water"])
    if steps is not None and bot.inventory["drink"] < FULL:
        gain = f"fills drink; {now}{achievement(bot.achieved, 'collect_drink')}"
        offer = Offer("drink", Need.SPARE, 0, steps + 1, gain, partial(skills.drink, bot))
        yield _refill(bot, "drink", "collect_drink", offer)
    elif not bot.cells["water"] and (goal := exploring.lookout(bot, exploring.shore)):
        keys = partial(exploring.explore, bot, exploring.shore, lambda: bot.cells["water"])
        gain = f"finds water to drink; {now}"
        offer = Offer("find_water", Need.SPARE, 0, goal.steps + 3 * _SEARCH_STEPS, gain, keys)
        yield _refill(bot, "drink", "", offer)


def _food(bot: Bot) -> Iterator[Offer]:
    missing = FULL - bot.inventory["food"]
    now = f"now {feeling(bot, 'food')}"
    steps = bot.steps_to(skills.ripe_plants(bot) and grid.beside(skills.ripe_plants(bot)))
    if steps is not None:
        gain = f"+{min(missing, 4)} food; {now}{achievement(bot.achieved, 'eat_plant')}"
        offer = Offer("eat_plant", Need.SPARE, 0, steps + 6, gain, partial(skills.eat_plant, bot))
        if "eat_plant" not in bot.achieved and _need(bot, "food", steps) is Need.SPARE:
            yield offer._replace(need=Need.MILESTONE, worth=100)
        else:
            yield _refill(bot, "food", "eat_plant", offer)
    steps = bot.steps_to(bot.sightings["cow"])
    if steps is not None and missing:
        gain = f"+{min(missing, 6)} food; {now}{achievement(bot.achieved, 'eat_cow')}"
        offer = Offer("eat_cow", Need.SPARE, 0, steps + 1, gain, partial(skills.hunt, bot, "cow"))
        yield _refill(bot, "food", "", offer)
    searching = missing > 2 and not bot.in_view("cow")
    if searching and (goal := exploring.lookout(bot, exploring.pasture)):
        keys = partial(exploring.explore, bot, exploring.pasture, lambda: bot.in_view("cow"))
        gain = f"finds a cow for food; {now}"
        offer = Offer("find_cow", Need.SPARE, 0, goal.steps + _SEARCH_STEPS, gain, keys)
        yield _refill(bot, "food", "", offer)


def _rest(bot: Bot) -> Iterator[Offer]:
    vitals = bot.inventory
    sleep_steps = (FULL - vitals["energy"]) * SLEEP_STEPS_PER_POINT
    tired = vitals["energy"] <= LOW["energy"]
    inside = shelter.is_sheltered(bot)
    door = None if inside else shelter.site(bot)
    if inside or door:
        need, gains = Need.SPARE, []
        if sleep_steps:
            gains.append(f"safe sleep fills energy; now {feeling(bot, 'energy')}")
        if bot.is_night:
            need = Need.MILESTONE if bot.keeps_indoors else Need.SHELTER
        elif tired or (inside and shelter.has_cause_to_stay(bot)):
            need = Need.SHELTER
        if bot.is_night:
            gains.append("safe from zombies all night")
        if vitals["health"] <= LOW["health"] and min(vitals["food"], vitals["drink"]) > 3:
            need = Need.HEALTH
        if not vitals["energy"]:
            need = Need.HEALTH
        if vitals["health"] < FULL:
            gains.append(f"heals in safety; now {feeling(bot, 'health')}")
        gain = "; ".join(gains) or "nothing"
        gain += achievement(bot.achieved, "place_stone", "wake_up") if sleep_steps else ""
        steps = (door.steps + 7 if door else 0) + max(sleep_steps, bot.is_night * (DAWN - bot.hour))
        worth = {Need.SPARE: 0, Need.MILESTONE: steps - 50}.get(need, steps)
        yield Offer("shelter", need, worth, steps, gain, partial(shelter.rest, bot))
    if sleep_steps and not inside and not neighbour(bot, bot.sightings["zombie"]):
        gain = f"fills energy; now {feeling(bot, 'energy')}{achievement(bot.achieved, 'wake_up')}"
        need = Need.SHELTER if tired and not door and bot.hour < DUSK else Need.SPARE
        risk = "asleep in the open, a zombie takes 7 health"
        keys = partial(shelter.sleep, bot)
        yield Offer("sleep_in_the_open", need, -100, sleep_steps, gain, keys, risk)
