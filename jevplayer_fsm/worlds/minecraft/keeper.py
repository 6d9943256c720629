"""Keeps what the bot knows of a world from one visit to the next. The disk is off the tick."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from loguru import logger

from jevplayer_fsm.errors import RecordError
from jevplayer_fsm.protocols.orders import Order
from jevplayer_fsm.protocols.world import Recall
from jevplayer_fsm.worlds.minecraft.body.messages import Joined
from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.facts.game import NETHER
from jevplayer_fsm.worlds.minecraft.goals.agenda import Agenda
from jevplayer_fsm.worlds.minecraft.manners import Manners
from jevplayer_fsm.worlds.minecraft.memory import saved
from jevplayer_fsm.worlds.minecraft.memory.saved import SavedDimension, SavedWorld, Shelf
from jevplayer_fsm.worlds.minecraft.orders.servant import MinecraftServant

SAVE_SECONDS = 20

_LOST = (
    "I could not read what I had saved of this world. Set my home and protect your places again."
)


class Keeper:
    def __init__(
        self,
        bot: Bot,
        agenda: Agenda,
        servant: MinecraftServant,
        manners: Manners,
        announce: Callable[[str], None],
    ) -> None:
        self._bot = bot
        self._agenda = agenda
        self._servant = servant
        self._manners = manners
        self._announce = announce
        self._shelf: Shelf | None = None
        """That of the world which the bot is in."""
        self._rejoined: Shelf | None = None
        """That of a world which it has joined, and which has not yet told its age."""
        self._age = 0
        self._is_due = asyncio.Event()
        self._saving: asyncio.Task[None] | None = None

    async def open(self, recall: Recall) -> None:
        if recall != "none":
            self._shelf, self._rejoined = self._shelf or self._rejoined, None
            path, self._servant.in_hand = await self._load(recall)
            self._saving = asyncio.create_task(self._keep_saving(path, recall))

    def note_join(self, joined: Joined) -> None:
        self._rejoined = Shelf(joined.world, joined.username)

    def update(self) -> None:
        """After each snapshot. The same address may lead to another world after a reconnect."""
        if (age := self._bot.senses.age) is None:
            return
        if shelf := self._rejoined:
            self._rejoined = None
            if shelf != self._shelf or not saved.could_have_aged(self._age, age):
                self._enter(shelf, age)
        self._age = max(self._age, age)

    def _enter(self, shelf: Shelf, age: int) -> None:
        if self._shelf:
            logger.warning("The server now runs another world.")
            self._bot.memories.clear()
            self._agenda.recall(())
            self._servant.abandon("this is another world")
            self._manners.rebrief()
        self._shelf, self._age = shelf, age
        self.save_soon()

    def save_soon(self) -> None:
        self._is_due.set()

    async def close(self) -> None:
        """Save once more. A write is never cancelled, or two might share one draft."""
        saving, self._saving = self._saving, None
        self.save_soon()
        if saving:
            await asyncio.shield(saving)

    async def _load(self, recall: Recall) -> tuple[Path, Order | None]:
        """Where to save from now on, and the order that was in hand."""
        shelf, problems = self._shelf, list[str]()
        assert shelf
        found = None
        if recall == "saved":
            found = await asyncio.to_thread(shelf.find, self._age, problems.append)
            if not found and self._bot.senses.dimension == NETHER:
                found = await asyncio.to_thread(shelf.find_by_trail, self._age, self._bot.feet)
        for problem in problems:
            logger.warning("{}", problem)
        if not found:
            if problems:
                self._announce(_LOST)
            return await asyncio.to_thread(shelf.unused_path), None
        path, world = found
        logger.info("Carrying on from what is saved in {}", path)
        for name, dimension in world.dimensions.items():
            dimension.restore(self._bot.memories[name])
        self._agenda.recall(world.milestones)
        self._manners.rebrief()
        return path, world.order

    async def _keep_saving(self, path: Path, recall: Recall) -> None:
        shelf, complaint, is_last = self._shelf, "", False
        while not is_last:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._is_due.wait(), SAVE_SECONDS)
            self._is_due.clear()
            is_last = self._saving is None
            while shelf is not self._shelf:
                shelf = self._shelf
                path, _ = await self._load(recall)
            try:
                await asyncio.to_thread(saved.write, path, self._snapshot())
            except RecordError as error:
                if complaint != (complaint := str(error)):
                    logger.warning("{} The bot will not remember this visit.", error)

    def _snapshot(self) -> SavedWorld:
        return SavedWorld(
            format_version=saved.FORMAT_VERSION,
            age=self._age,
            username=self._shelf.username if self._shelf else "",
            milestones=tuple(sorted(self._agenda.met)),
            order=self._servant.in_hand,
            dimensions={name: SavedDimension.of(it) for name, it in self._bot.memories.items()},
        )
