"""The menu: all that the bot can do now, in a model's words and with the heuristic's ratings."""

from collections.abc import Callable
from functools import partial

from jevplayer_fsm.protocols.world import Need, Option, Skill
from jevplayer_fsm.worlds.crafter import aims, progress, settling, shelter, skills, upkeep
from jevplayer_fsm.worlds.crafter.moves import Keys
from jevplayer_fsm.worlds.crafter.offer import Offer
from jevplayer_fsm.worlds.crafter.routes import Bot
from jevplayer_fsm.worlds.crafter.rules import STEPS_PER_SECOND, VITALS
from jevplayer_fsm.worlds.crafter.sites import is_sheltered

_WAIT_STEPS = 40
_NEED_WORTH = 1000
"""More than any trip is long, so that a more pressing need always rates higher."""
_QUICK = 12
"""Progress that is this few steps away comes before a meal that can wait."""
_LOYALTY = 5
"""What the running skill gains, so that the bot does not pace between two."""


def menu(
    bot: Bot, running: str | None, perform: Callable[[Callable[[], Keys]], Skill]
) -> list[Option]:
    goals = aims.goals(bot.achieved)
    return [
        Option(
            name=offer.name,
            need=offer.need,
            gain=offer.gain,
            cost=_cost(bot, offer),
            rating=_rating(bot, offer) + _LOYALTY * (offer.name == running),
            limit_seconds=(2 * offer.steps + 300) / STEPS_PER_SECOND,
            skill=partial(perform, offer.keys),
            goal=goals.get(offer.name, ""),
        )
        for offer in _offers(bot, running)
    ]


def _offers(bot: Bot, running: str | None) -> list[Offer]:
    if bot.sight.asleep:
        keys = partial(shelter.sleep, bot)
        return [Offer(running or "sleep_on", Need.SHELTER, 0, 100, "fills energy", keys)]
    keys = partial(skills.wait, bot, _WAIT_STEPS)
    wait = Offer("wait", Need.SPARE, _WAIT_STEPS - 5, _WAIT_STEPS, "nothing", keys)
    onward = list(progress.offers(bot))
    return [*upkeep.offers(bot), *onward, *settling.offers(bot, onward), wait]


def _rating(bot: Bot, offer: Offer) -> float:
    rank: float = Need.SPARE - offer.need
    if offer.need is Need.MILESTONE and offer.steps <= _QUICK and offer.worth >= 50:
        vitals = bot.inventory
        calm = not (bot.is_night or bot.sightings["zombie"])
        if calm and min(vitals[vital] for vital in VITALS) > 1:
            rank = Need.SPARE - Need.FOOD + 0.5
    return rank * _NEED_WORTH + offer.worth - offer.steps


def _cost(bot: Bot, offer: Offer) -> str:
    costs = [f"about {max(1, round(offer.steps / STEPS_PER_SECOND))} s", offer.risk]
    if bot.is_night and not bot.keeps_indoors and not bot.sight.asleep and offer.name != "shelter":
        stays_inside = offer.name in ("wait", "live_at_home") and is_sheltered(bot)
        if not stays_inside:
            costs.append(f"about {min(2 + offer.steps // 20 * 2, 8)} health to zombies at night")
    return "; ".join(filter(None, costs))
