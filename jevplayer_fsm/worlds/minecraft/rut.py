"""Notices pacing, which the stuck watchdog takes for movement."""

from collections.abc import Mapping

from jevplayer_fsm.worlds.minecraft.body.messages import Cell
from jevplayer_fsm.worlds.minecraft.bot import TICKS_PER_SECOND, Bot

RUT_SECONDS = 60

_PLACES_KEPT = 40


class Rut:
    """Counts the seconds of effort that led to no new place and no more of any item."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._places: dict[Cell, None] = {}  # cubes of four blocks, the latest last
        self._carried: Mapping[str, int] = {}
        self._seconds = 0

    def is_deep(self) -> bool:
        """Call once a tick."""
        if self._bot.tick % TICKS_PER_SECOND == 0 and self._bot.is_busy:
            self._count_second()
        return self._seconds >= RUT_SECONDS

    def forget(self) -> None:
        self._seconds = 0

    def _count_second(self) -> None:
        (x, y, z), inventory = self._bot.feet, self._bot.inventory
        place = x >> 2, y >> 2, z >> 2
        has_gained = any(count > self._carried.get(item, 0) for item, count in inventory.items())
        if has_gained or place not in self._places:
            self._carried, self._seconds = inventory, 0
        else:
            self._seconds += 1
        self._places.pop(place, None)
        self._places[place] = None
        if len(self._places) > _PLACES_KEPT:
            del self._places[next(iter(self._places))]
