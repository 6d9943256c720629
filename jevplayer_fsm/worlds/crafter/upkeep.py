"""Offers that keep the bot alive: water, food, shelter and sleep."""

from collections.abc import Iterator
from functools import partial

from jevplayer_fsm.protocols.world import Need
from jevplayer_fsm.worlds.crafter import grid, shelter, skills
from jevplayer_fsm.worlds.crafter.grid import Cells, without
from jevplayer_fsm.worlds.crafter.moves import neighbour
from jevplayer_fsm.worlds.crafter.offer import Offer, achievement
from jevplayer_fsm.worlds.crafter.routes import Bot
from jevplayer_fsm.worlds.crafter.rules import FULL, SLEEP_STEPS_PER_POINT, STEPS_PER_POINT
from jevplayer_fsm.worlds.crafter.shelter import DAWN, DUSK, NIGHTFALL, is_night
from jevplayer_fsm.worlds.crafter.situation import LOW, PECKISH, feeling

_AT_HAND = 7
_SEARCH_STEPS = 30
"""What a search is expected to take, once it has reached new ground."""


def offers(bot: Bot) -> Iterator[Offer]:
    yield from _water(bot)
    yield from _food(bot)
    yield from _rest(bot)


def _need(bot: Bot, vital: str, steps: int) -> Need:
    """How pressing it is to fill a vital from a source so many steps away."""
    level = bot.inventory[vital]
    if is_night(bot):
        lasts = level * STEPS_PER_POINT[vital] + (bot.inventory["health"] - 5) * 16
        runs_out = level <= 1 and lasts < DAWN - bot.hour
        quick = level <= LOW[vital] and steps <= _AT_HAND and not bot.sightings["zombie"]
        return Need.FOOD if runs_out or quick else Need.SPARE
    stocking_up = DUSK <= bot.hour < NIGHTFALL and level <= PECKISH
    if level <= LOW[vital] or stocking_up or (level <= PECKISH and steps <= _AT_HAND):
        return Need.FOOD
    return Need.FOOD if level * STEPS_PER_POINT[vital] < steps + 60 else Need.SPARE


def _refill(bot: Bot, vital: str, deed: str, offer: Offer) -> Offer:
    need = _need(bot, vital, offer.steps)
    if need is Need.SPARE and deed not in bot.achieved and offer.steps <= _AT_HAND * 2:
        return offer._replace(need=Need.MILESTONE, worth=30)
    worth = (FULL - bot.inventory[vital]) * 6
    return offer._replace(need=need, worth=worth if need is Need.FOOD else worth - 30)


def _water(bot: Bot) -> Iterator[Offer]:
    missing = FULL - bot.inventory["drink"]
    steps = bot.steps_to(bot.cells["water"])
    if steps is None:
        known = bot.cells["water"]
        unseen = partial(unseen_land, bot)
        if goal := bot.nearest(grid.overlooking(unseen())):
            keys = partial(skills.explore, bot, unseen, lambda: bot.cells["water"] != known)
            gain = f"finds water to drink; now {feeling(bot, 'drink')}"
            offer = Offer("find_water", Need.SPARE, 0, goal.steps + _SEARCH_STEPS, gain, keys)
            if bot.inventory["drink"] < PECKISH:
                yield offer._replace(need=Need.FOOD, worth=missing * 6)
            else:
                yield _refill(bot, "drink", "", offer)
    elif missing:
        gain = f"fills drink; now {feeling(bot, 'drink')}"
        gain += achievement(bot.achieved, "collect_drink")
        offer = Offer("drink", Need.SPARE, 0, steps + 1, gain, partial(skills.drink, bot))
        yield _refill(bot, "drink", "collect_drink", offer)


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
    if missing > 2 and not bot.in_view("cow"):
        pasture = partial(_pasture, bot)
        if goal := bot.nearest(grid.overlooking(pasture())):
            keys = partial(skills.explore, bot, pasture, lambda: bot.in_view("cow"))
            gain = f"finds a cow for food; {now}"
            offer = Offer("find_cow", Need.SPARE, 0, goal.steps + _SEARCH_STEPS, gain, keys)
            yield _refill(bot, "food", "", offer)


def unseen_land(bot: Bot) -> Cells:
    """Unseen cells that border on open country, or failing those, on anything."""
    unseen = bot.cells["unseen"]
    return unseen & grid.beside(bot.cells["grass"] | bot.cells["sand"]) or unseen


def _pasture(bot: Bot) -> Cells:
    """The grass that has gone longest without a look."""
    grass = bot.cells["grass"]
    stale = grass | bot.cells["unseen"] & grid.beside(grass)
    for viewed in bot.viewed:
        staler = without(stale, viewed)
        if staler.bit_count() < 100:
            break
        stale = staler
    return without(stale, bot.view)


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
        if is_night(bot) or tired or (inside and shelter.has_cause_to_stay(bot)):
            need = Need.SHELTER
        if is_night(bot):
            gains.append("safe from zombies all night")
        if vitals["health"] <= LOW["health"] and min(vitals["food"], vitals["drink"]) > 1:
            need = Need.HEALTH
        if vitals["health"] < FULL:
            gains.append(f"heals in safety; now {feeling(bot, 'health')}")
        gain = "; ".join(gains) or "nothing"
        gain += achievement(bot.achieved, "place_stone", "wake_up") if sleep_steps else ""
        steps = (door.steps + 7 if door else 0) + max(
            sleep_steps, is_night(bot) * (DAWN - bot.hour)
        )
        worth = steps if need is not Need.SPARE else 0
        yield Offer("shelter", need, worth, steps, gain, partial(shelter.rest, bot))
    if sleep_steps and not inside and not neighbour(bot, bot.sightings["zombie"]):
        gain = f"fills energy; now {feeling(bot, 'energy')}{achievement(bot.achieved, 'wake_up')}"
        need = Need.SHELTER if tired and not door and bot.hour < DUSK else Need.SPARE
        risk = "asleep in the open, a zombie takes 7 health"
        keys = partial(shelter.sleep, bot)
        yield Offer("sleep_in_the_open", need, -100, sleep_steps, gain, keys, risk)
