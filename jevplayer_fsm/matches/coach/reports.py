"""What the survival bot tells its Expert: milestones, deaths, stalls and unsure choices."""

import asyncio
import math
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import NamedTuple

from loguru import logger

from jevplayer_fsm.errors import explain
from jevplayer_fsm.player.match import Match
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.player.status import Status
from jevplayer_fsm.records.formats import Entry
from jevplayer_fsm.text import printable

MAX_WAITING = 20
MAX_CHARS = 1000

QUIET_SECONDS = {"Milestone": 0.0, "Death": 5.0, "Stall": 15.0, "Unsure": 30.0}
"""The least time between two reports of a kind. It is wall time, which is what a reader has."""

_WORDING = {
    "milestone_reached": ("Milestone", "I reached {milestone}."),
    "death": ("Death", "I died. Cause: {cause}."),
    "stuck": ("Stall", "I got stuck during {action}."),
    "loop_detected": ("Stall", "{action} keeps failing."),
    "low_confidence": ("Unsure", "I doubted {pick} (confidence {confidence:.2f}); took {action}."),
}


class Report(NamedTuple):
    session_id: str
    text: str


class Reporter:
    """Reads the event log. On the tick it only queues a line; the words are put together later."""

    def __init__(self, player: Player, clock: Callable[[], float] = time.monotonic) -> None:
        self._player = player
        self._clock = clock
        self._waiting: deque[tuple[Match, Entry]] = deque(maxlen=MAX_WAITING)
        self._has_news = asyncio.Event()
        self._quiet_until: dict[str, float] = {}

    def read(self, entry: Entry) -> None:
        if entry.type == "engine_started":
            self._quiet_until.clear()
        match = self._player.current
        if entry.type not in _WORDING or not entry.details.get("taken", True) or match is None:
            return
        kind, now = _WORDING[entry.type][0], self._clock()
        if now >= self._quiet_until.get(kind, -math.inf):
            self._quiet_until[kind] = now + QUIET_SECONDS[kind]
            self._waiting.append((match, entry))
            self._has_news.set()

    async def wait(self) -> None:
        await self._has_news.wait()

    def take(self) -> list[Report]:
        """All that are waiting. The last says how things stand."""
        self._has_news.clear()
        news = [self._waiting.popleft() for _ in range(len(self._waiting))]
        texts = [_words(entry) for _, entry in news]
        if news and news[-1][0] is self._player.current:
            texts[-1] += f" {_situation(self._player.status())}"
        return [
            Report(match.assignment.session_id, printable(text, MAX_CHARS))
            for (match, _), text in zip(news, texts, strict=True)
        ]


@contextmanager
def reading(player: Player, reader: Callable[[Entry], None]) -> Iterator[None]:
    player.readers.append(reader)
    try:
        yield
    finally:
        player.readers.remove(reader)


@asynccontextmanager
async def reporting(player: Player) -> AsyncIterator[None]:
    """Send the reports of every survival match to its Expert's channel, over `player.bus`."""
    reporter = Reporter(player)

    async def relay() -> None:
        while True:
            try:
                await reporter.wait()
                for session_id, text in reporter.take():
                    if player.bus:
                        await player.bus.say(session_id, "expert", player.settings.redact(text))
            except Exception as error:
                logger.warning("A report to the Expert was lost. {}", explain(error))

    with reading(player, reporter.read):
        task = asyncio.create_task(relay())
        try:
            yield
        finally:
            task.cancel()
            await asyncio.wait([task])


def _words(entry: Entry) -> str:
    kind, sentence = _WORDING[entry.type]
    details = entry.details
    if entry.type == "low_confidence" and details.get("dest") == "goal":  # an edited chart
        details = {**details, "action": details["pick"]}
    return f"{kind}: {sentence.format_map(details)}"


def _situation(status: Status) -> str:
    gauges = [f"{name} {level:g}/{full:g}" for name, (level, full) in status.gauges.items()]
    carried = [f"{count} {item}" for item, count in status.inventory.items() if count]
    facts = {
        "Next goal": status.milestone,
        "Body": ", ".join(gauges),
        "Last menu": ", ".join(status.probabilities),
        "Carrying": ", ".join(carried) or "nothing",
    }
    return " ".join(f"{name}: {fact}." for name, fact in facts.items() if fact)
