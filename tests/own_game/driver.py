"""Asks a body for one primitive at a time, with no player behind it."""

import asyncio
from itertools import count

from jevplayer_fsm import Settings
from jevplayer_fsm.worlds.minecraft.body.link import Link
from jevplayer_fsm.worlds.minecraft.body.messages import Result, Senses
from jevplayer_fsm.worlds.minecraft.body.requests import Run, Watch


class Driver:
    def __init__(self, server, make_body):
        settings = Settings(server=server.address, minecraft_version=server.version)
        self.link = Link(settings, make_body(settings), self._hear)
        self.senses, self.carried, self.ticks = None, None, 0
        self.sightings = set()
        """What has been seen, and has not vanished since."""
        self._results, self._numbers = {}, count(1)

    def _hear(self, message):
        if isinstance(message, Result):
            self._results[message.id] = message
        elif isinstance(message, Senses):
            self.senses, self.carried = message, message.inventory or self.carried
            self.sightings = self.sightings - set(message.gone) | set(message.seen)
            self.ticks += 1

    async def join(self, *watched):
        await self.link.open()
        self.link.send(Watch(watched))
        await self.until(lambda: self.senses.on_ground)

    async def until(self, condition, seconds=30):
        async with asyncio.timeout(seconds):
            while not (value := condition()):
                await asyncio.sleep(0.02)
        return value

    async def idle(self, ticks):
        end = self.ticks + ticks
        await self.until(lambda: self.ticks >= end)

    async def monster(self, name):
        return await self.until(
            lambda: next((each for each in self.senses.monsters if each.name == name), None)
        )

    def start(self, primitive, seconds=30):
        self.link.send(Run(number := next(self._numbers), seconds, primitive))
        return number

    async def run(self, primitive, seconds=30):
        """Returns the reason why it failed, or None."""
        number = self.start(primitive, seconds)
        result = await self.until(lambda: self._results.get(number), 2 * seconds + 10)
        print(primitive, result.failure)
        return result.failure and result.failure.reason
