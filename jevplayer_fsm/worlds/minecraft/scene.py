"""Keeps the body's scenery for the pages that draw it in 3D, for as long as any is asking."""

import math
from secrets import token_hex

from msgspec import Struct

from jevplayer_fsm.worlds.minecraft.body.messages import Cell, Figure, Patch, Scenery
from jevplayer_fsm.worlds.minecraft.body.requests import Show
from jevplayer_fsm.worlds.minecraft.bot import TICKS_PER_SECOND, Bot

ANSWER_BYTES = 9000
"""Of patches. A page asks ten times a second."""

_UNWATCHED_TICKS = 5 * TICKS_PER_SECOND
_MOST_PATCHES = 3000
_RANGE = 96  # the body forgets what is further off, and sends it again if it sees it again
_LOOK_BYTES = 60


class Frame(Struct, frozen=True, kw_only=True):
    epoch: str
    """A page that has patches of another epoch drops them, and asks again from 0."""
    version: int
    patches: list[Patch]
    bot: Figure
    creatures: tuple[Figure, ...]
    route: tuple[Cell, ...]
    target: Cell | None
    digging: Cell | None
    dug: float
    time: int
    dimension: str
    cover: int


class Scene:
    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._watched_until: int | None = None
        self._latest: Scenery | None = None
        self._patches: dict[Cell, tuple[int, Patch]] = {}  # the latest last
        self._epoch = ""
        self._version = 0

    def frame(self, since: int) -> Frame | None:
        bot, latest = self._bot, self._latest
        if self._watched_until is None and bot.can("scenery"):
            bot.send(Show(is_on=True))
        self._watched_until = bot.tick + _UNWATCHED_TICKS
        if latest is None:
            return None
        version, patches = self._news(since)
        return Frame(
            epoch=self._epoch,
            version=version,
            patches=patches,
            bot=latest.bot,
            creatures=latest.creatures,
            route=latest.route,
            target=latest.target,
            digging=latest.digging,
            dug=round(latest.dug, 2),
            time=bot.senses.time,
            dimension=bot.senses.dimension,
            cover=bot.senses.cover,
        )

    def _news(self, since: int) -> tuple[int, list[Patch]]:
        """The oldest patches that the page lacks, and the version that they bring it to."""
        lacking = []
        for entry in reversed(self._patches.values()):
            if entry[0] <= since:
                break
            lacking.append(entry)
        patches, size = [], 0
        for version, patch in reversed(lacking):
            if math.dist(patch.corner, self._bot.feet) < _RANGE:
                patches.append(patch)
                size += len(patch.blocks) + _LOOK_BYTES * (1 + len(patch.looks))
            if size > ANSWER_BYTES:
                return version, patches
        return self._version, patches

    def take(self, scenery: Scenery) -> None:
        if self._watched_until is None:  # it was already on its way
            return
        if self._bot.tick > self._watched_until:
            self._bot.send(Show(is_on=False))
            self.forget()
            return
        if scenery.is_new:
            self._epoch, self._patches = token_hex(4), {}
        self._latest = scenery
        for patch in scenery.patches:
            self._version += 1
            self._patches.pop(patch.corner, None)
            self._patches[patch.corner] = self._version, patch
        while len(self._patches) > _MOST_PATCHES:
            del self._patches[next(iter(self._patches))]

    def forget(self) -> None:
        """Also for a new body, which sends no scenery until it is asked."""
        self._watched_until = self._latest = None
        self._patches = {}
