"""Fires random commands, faults and delays at a real player, and keeps a log of what it did.

A delay is a number of turns of the event loop, and disk work is done on the spot. So a storm takes
no real time, and its seed fixes its whole course.
"""

import asyncio
import random
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple

import msgspec

from jevplayer_fsm import Answer, Condition, InvalidAnswer, Provider, Settings
from jevplayer_fsm.charts.machines import Event
from jevplayer_fsm.errors import (
    JevPlayerError,
    ProviderRefused,
    ProviderUnavailable,
    SpendCapReached,
    WorldError,
    WorldForbidden,
)
from jevplayer_fsm.matches.survival.watchdogs import STUCK_SECONDS
from jevplayer_fsm.player.match import Assignment, Match, StopRequest
from jevplayer_fsm.player.player import Player
from tests.meadow import Farm, meadow_match

COMMANDS = {
    **{"forward_pass": 12, "resume": 10, "kill": 4, "reflection": 3, "message": 1},
    **{"send_feedback": 1, "stop": 0.8, "reset": 0.4, "configure_for_experiment": 1},
}
ORDERS = ("gather", "fly", "rename", "stop", "play", "play", "play", "some berries would be nice")
UPSETS = {"danger": 5, "bands": 3, "body": 3.5, "menu": 3, "person": 0.4, "crash": 0.2}
FAULTS = (
    ProviderUnavailable("503"),
    ProviderRefused("401"),
    SpendCapReached("$1"),
    InvalidAnswer("mumble"),
    KeyError("bug"),
)


class Seen(NamedTuple):
    """One event, and how things stood after it."""

    event: str
    states: dict[str, str]
    guards: dict[str, bool]
    holds_controls: bool


class OnTheSpot(ThreadPoolExecutor):
    def submit(self, job, /, *arguments):
        done = Future()
        done.set_result(job(*arguments))
        return done


class Storm:
    def __init__(self, seed, folder, charts=None):
        self.dice = random.Random(seed)
        self.player = Player(
            Settings(min_decision_interval_ms=0, max_action_age_ms=10**6, statecharts=charts)
        )
        self.seen = []
        self.offences = []
        """Moves and model calls that followed a kill or a stop."""
        self.matches = []
        self._folder = folder
        self._orders = []
        self._number = 0
        self._is_killed = self._is_stopped = False
        self.player.machines.listeners.append(self._watch)

    async def rage(self, blows):
        asyncio.get_running_loop().set_default_executor(OnTheSpot())
        for _ in range(blows):
            await self.delay()
            if self.chance(0.03):
                await self._lull()
            if self.player.machines.state == "idle":
                await self.player.finished()
                self._command("configure_for_experiment")
            elif isinstance(
                world := getattr(self.player.current, "world", None), Moor
            ) and self.chance(0.4):
                world.upset()
            elif self.chance(0.12):
                self._order()
            else:
                self._command(*self.dice.choices(list(COMMANDS), list(COMMANDS.values())))
            if self.player.machines.state in ("uploading", "cleanup") and self.chance(0.3):
                await self.player.finished()
        self._command("stop")
        await self.player.finished()
        await asyncio.gather(*self._orders)

    def chance(self, share):
        return self.dice.random() < share

    async def delay(self, *, failing=0.0):
        for _ in range(self.dice.choice((0, 0, 1, 2, 3, 9))):
            await asyncio.sleep(0)
        if self.chance(failing):
            raise WorldError("a fault")

    async def _lull(self):
        """Long enough for a body to get stuck."""
        for _ in range(STUCK_SECONDS + 15):
            await asyncio.sleep(0)

    def note_act(self, act, *, despite_stop=False):
        if self._is_killed or (self._is_stopped and not despite_stop):
            self.offences.append((act, [seen.event for seen in self.seen[-8:]]))

    def _command(self, name):
        payload = StopRequest() if name == "stop" else None
        if name == "configure_for_experiment" and self.player.machines.state == "idle":
            payload = self._new_match()
            self._is_stopped = False
        self._is_stopped |= name == "stop"
        self.player.fire(name, payload, text="hello", by="the storm")

    def _order(self):
        async def give(text):
            with suppress(JevPlayerError):
                await self.player.order(text, "the storm")

        self._orders.append(asyncio.create_task(give(self.dice.choice(ORDERS))))

    def _new_match(self):
        folder, autonomous = self._folder / f"run-{len(self.matches)}", self.chance(0.6)
        if self.chance(0.7):
            steps = self.dice.choice((15, 60, 1000))
            match = meadow_match(
                self.player,
                folder,
                Moor(self),
                Fickle(self),
                autonomous=autonomous,
                max_steps=steps,
            )
            if autonomous and self.chance(0.5):
                match.coach = Heckler(self)
        else:
            match = Talker(self, folder, autonomous)
        self.matches.append(match)
        return match

    def _watch(self, record):
        if record.number == self._number:
            self.seen[-1].guards.update(record.guards)
            return
        self._number = record.number
        name, machines = record.event.name, self.player.machines
        self._is_killed = name == "kill" or (self._is_killed and name != "resume")
        ticker = getattr(self.player.current, "ticker", None)
        holds = bool(ticker and ticker.routine)
        self.seen.append(Seen(name, machines.states, dict(record.guards), holds))


class Moor(Farm):
    """A meadow where things go wrong."""

    def __init__(self, storm):
        super().__init__()
        self._storm = storm
        self._is_broken = False
        self.offers += [self.offer("fumble"), self.offer("strain")]
        self.traits = msgspec.structs.replace(
            self.traits,
            turn_based=storm.chance(0.5),
            respawns=storm.chance(0.7),
            ticks_per_second=1,
        )

    def upset(self):
        dice = self._storm.dice
        match dice.choices(list(UPSETS), list(UPSETS.values()))[0]:
            case "person" if self._storm.player.current.desk:
                self._storm.player.take_over("the storm")
            case "danger":
                self.threaten(dice.choice(("fire", "wolf")), urgency=dice.randrange(3))
            case "bands":
                self.situation = dice.random()
            case "body":
                self.condition = dice.choice([*Condition, *[Condition.ALIVE] * 8])
            case "menu":
                names = dice.sample(("pick", "walk", "fumble", "strain"), dice.randint(1, 3))
                self.offers = [self.offer(name) for name in names]
            case "crash":
                self._is_broken = True

    async def open(self):
        await self._storm.delay(failing=0.08)
        if self._storm.chance(0.04):
            raise WorldForbidden("not here")

    async def close(self):
        await super().close()
        await self._storm.delay(failing=0.1)

    async def next_tick(self):
        await asyncio.sleep(0)

    def advance(self):
        if self._is_broken:
            raise WorldError("the game has crashed")
        super().advance()

    def act(self, name, ticks, pace=None):
        for each in super().act(name, ticks, pace):
            self._storm.note_act(name)
            yield each

    def describe(self):
        if self._storm.chance(0.08):
            raise WorldError("nothing to see")
        return super().describe()


class Fickle(Provider):
    def __init__(self, storm):
        self._storm = storm

    async def choose(self, question):
        storm = self._storm
        storm.note_act("model call")
        await storm.delay()
        if storm.chance(0.15):
            raise storm.dice.choice(FAULTS)
        pick, doubt = storm.dice.choice(question.options), storm.dice.choice((0, 0, 0.9))
        return Answer(
            probabilities={it.name: 1 if it is pick else doubt for it in question.options}
        )

    async def interpret(self, text, meanings):
        self._storm.note_act("interpretation")
        await self._storm.delay(failing=0.2)
        return Answer(probabilities={self._storm.dice.choice(("gather", "none")): 1})


class Heckler:
    """Stands for the local coach."""

    def __init__(self, storm):
        self._storm = storm
        self.await_reports = self.rest = storm.delay

    async def answer(self):
        self._storm.note_act("coach call")
        await self._storm.delay()
        if self._storm.chance(0.1):
            return Event("coach_failed", {"reason": "a fault"}, self._storm.dice.choice(FAULTS))
        return Event("coach_answered", {"advice": self._storm.dice.choice(("", "Hm."))})


class Talker(Match):
    """Stands for a chat model's match, which has no tick: a bomb's seat, or a seated coach."""

    def __init__(self, storm, folder, autonomous):
        role = "expert" if autonomous else storm.dice.choice(("defuser", "expert"))
        self.reflects_with_model, self.awaits_mail = not autonomous, autonomous
        assignment = Assignment(
            session_id="storm",
            world="talk",
            provider="chat",
            folder=folder,
            role=role,
            autonomous=autonomous,
        )
        super().__init__(storm.player, assignment)
        self._storm = storm

    async def open(self):
        await self._storm.delay(failing=0.08)

    async def observe(self):
        await self._storm.delay(failing=0.15)
        return Event("game_over" if self._storm.chance(0.1) else "observed")

    def hear(self, mail):
        pass

    async def prepare(self):
        await self._storm.delay(failing=0.15)

    async def decide(self):
        self._storm.note_act("model call")
        with suppress(asyncio.CancelledError):  # and so its answer comes late
            await self._storm.delay(failing=0.15)
        return Event("action_chosen")

    def perform(self):
        async def speak():
            self._storm.note_act("message")
            await self._storm.delay(failing=0.15)

        return speak

    async def reflect(self, message):
        if self.reflects_with_model:
            self._storm.note_act("reflection", despite_stop=True)
        await self._storm.delay(failing=0.3)

    async def export(self, footer):
        await self._storm.delay(failing=0.2)
