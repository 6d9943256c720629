"""The real player and a body, joined to the test server and told what to choose."""

import asyncio

from msgspec.structs import replace

from jevplayer_fsm import Settings
from jevplayer_fsm.matches.survival.match import SurvivalMatch
from jevplayer_fsm.matches.survival.plan import Factories, Plan
from jevplayer_fsm.player.match import Assignment, StopRequest
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.protocols.provider import Answer, Provider
from jevplayer_fsm.providers.heuristic import HeuristicProvider
from jevplayer_fsm.worlds.minecraft import MinecraftWorld

PATIENCE = 60
POLL_SECONDS = 0.025


class Puppeteer(Provider):
    """Picks the action that it is told to, and otherwise whatever the heuristic would."""

    def __init__(self):
        self.wish = None

    async def choose(self, question):
        options = {option.name: option.rating for option in question.options}
        pick = self.wish if self.wish in options else max(options, key=options.get)
        return Answer(probabilities={pick: 1.0})


class Bot:
    def __init__(self, server, folder, make_body):
        self._server = server
        self._folder = folder
        self._make_body = make_body
        self._puppeteer = Puppeteer()
        self._entries = []
        self.player = None

    async def join(self, *, until=None, autonomous=False, **settings):
        """Unless it is autonomous, the bot then stands still with only its reflexes awake."""
        # Naming the version saves each scene the seconds that asking the server takes.
        defaults = {"server": self._server.address, "minecraft_version": self._server.version}
        settings = Settings(**defaults | settings)
        self.player = Player(settings)
        self.player.readers.append(self._entries.append)
        assignment = Assignment(
            session_id="scene",
            world="minecraft",
            provider="puppeteer",
            folder=self._folder,
            autonomous=autonomous,
            instance={},
            provenance={},
        )
        factories = Factories(
            world=lambda context: MinecraftWorld(context, self._make_body(context.settings)),
            provider=lambda _: self._puppeteer,
            standby=HeuristicProvider,
        )
        # With `until` the match would end, and take the bot out of the server's sight.
        self.match = SurvivalMatch(self.player, assignment, Plan(until=until), factories)
        self.match.plan = Plan()
        await self.player.complete("configure_for_experiment", self.match)

    async def leave(self):
        if self.player and self.player.machines.state != "idle":
            self.player.stop(StopRequest())
            await self.player.finished()

    @property
    def mode(self):
        return self.player.machines.mode

    def menu(self):
        return [option.name for option in self.match.world.menu(None)]

    def best(self):
        """What the heuristic would choose."""
        return max(self.match.world.menu(None), key=lambda option: option.rating).name

    def events(self, *kinds, **details):
        return [
            entry
            for entry in self._entries
            if (not kinds or entry.type in kinds) and details.items() <= entry.details.items()
        ]

    def let_loose(self):
        """From now on the heuristic plays."""
        self._puppeteer.wish = None
        self.match.assignment = replace(self.match.assignment, autonomous=True)
        self.player.request("forward_pass")

    async def until(self, condition, seconds=PATIENCE):
        """Wait for a condition, and return its value."""
        async with asyncio.timeout(seconds):
            while not (value := condition()):
                assert self.player.machines.state != "idle", "the match ended"
                await asyncio.sleep(POLL_SECONDS)
        return value

    async def idle(self, ticks):
        """Let game time pass, to show that something does not happen."""
        end = self.match.ticks + ticks
        await self.until(lambda: self.match.ticks >= end)

    async def begin(self, action):
        """Start an action, as soon as it is on the menu."""
        await self.until(lambda: self._is_free() and action in self.menu())
        self._puppeteer.wish = action
        self.player.request("forward_pass")

    async def attempt(self, action):
        """Carry an action to its end, through any reflex. Returns why it failed, or None."""
        seen = len(self._entries)
        await self.begin(action)
        while True:
            await self.until(self._is_free)
            for entry in self._entries[seen:]:
                if entry.type in ("skill_succeeded", "skill_failed"):
                    assert entry.details["action"] == action
                    return entry.details.get("reason")
            self.player.request("forward_pass")

    async def perform(self, action):
        failure = await self.attempt(action)
        assert failure is None, f"{action} failed: {failure}"

    def _is_free(self):
        return self.player.machines.state == "waiting_for_turn" and self.mode != "reflex"

    async def tick_now(self):
        """The player's tick once it has heard of all that the server was ordered to do.

        A feather is sent after the rest, since on a busy machine snapshots queue up on their way.
        """
        self._server.become(slots={35: {"name": "feather"}})
        async with asyncio.timeout(PATIENCE):
            while "feather" not in self.match.world.sense().inventory:
                await asyncio.sleep(0.001)
        return self.match.ticks
