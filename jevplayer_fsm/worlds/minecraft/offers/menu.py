"""The options that can be carried out now, each with its gain, its cost and the heuristic's rating.

Ratings: 80 and up saves the bot's life, 60 to 79 is upkeep that should not wait, 50 is the next
step of the plan, 51 to 59 a chance worth a short detour, and under 40 is there for a model to pick.
"""

from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from jevplayer_fsm.protocols.world import Need, Option, Skill

Offers = Iterator[Option]

NEXT_STEP = "the next step to the goal"

_LOYALTY = 7  # so that work in hand is not dropped for the next step or a detour
_RATED_AFRESH = frozenset({"fight", "flee", "hold", "explore", "branch_mine"})
_AT_A_STATION = ("smelt", "craft_essentials")


def option(
    name: str,
    need: Need,
    rating: float,
    gain: str,
    seconds: float,
    skill: Callable[[], Skill],
    *,
    limit: float = 120,
    risk: str = "",
) -> Option:
    cost = f"about {max(1, round(seconds))} s" + (f", {risk}" if risk else "")
    return Option(
        name=name, need=need, rating=rating, gain=gain, cost=cost, limit_seconds=limit, skill=skill
    )


def words(name: str) -> str:
    return name.replace("_", " ")


class Menu:
    def __init__(self, *sources: Callable[[], Offers]) -> None:
        self._sources = sources
        self._last: dict[str, Option] = {}

    def options(self, running: str | None) -> list[Option]:
        best = _best_by_name(offer for source in self._sources for offer in source())
        begun = self._last.get(running) if running and running not in _RATED_AFRESH else None
        self._last = dict(best)
        if running in _AT_A_STATION:
            best.pop("pick_up", None)
        # Work in hand stays on offer: with its iron in the furnace, the bot has none to smelt.
        if begun:
            self._last[begun.name] = begun
            fresh, gain = best.get(begun.name, begun), "finishes the work in hand"
            if fresh is not begun and fresh.need is begun.need:  # its amounts are up to date
                begun, gain = replace(begun, cost=fresh.cost), f"{gain}: {fresh.gain}"
            best[begun.name] = replace(begun, gain=gain, rating=begun.rating + _LOYALTY)
        return list(best.values())


def _best_by_name(offers: Iterable[Option]) -> dict[str, Option]:
    """Of offers that share a name: the one for the most pressing need, with the top rating."""
    best: dict[str, Option] = {}
    for offer in sorted(offers, key=lambda offer: (offer.need, -offer.rating)):
        first = best.setdefault(offer.name, offer)
        if offer.rating > first.rating:
            best[offer.name] = replace(first, rating=offer.rating)
    return best
