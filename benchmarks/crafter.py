"""Crafter: how well each provider plays, what a request weighs, and what a tick costs.

For more seeds than 30: `python -m benchmarks.crafter 100`. The bot is tuned on seeds from 1000 up.
Every game goes through the player, its charts and its records.
"""

import asyncio
import multiprocessing
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import msgspec
import psutil
from loguru import logger

from benchmarks import Figure
from jevplayer_fsm import Settings, meter
from jevplayer_fsm.evaluation.statistics import Outcomes, outcomes, score, success_rates
from jevplayer_fsm.matches import build
from jevplayer_fsm.matches.survival.plan import Plan
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.protocols.provider import Answer, Provider, Question
from jevplayer_fsm.protocols.world import Condition, Snapshot, WorldContext
from jevplayer_fsm.providers.heuristic import HeuristicProvider
from jevplayer_fsm.providers.jev import CHARS_PER_TOKEN, build_request
from jevplayer_fsm.providers.random import RandomProvider
from jevplayer_fsm.worlds.crafter import CrafterWorld
from jevplayer_fsm.worlds.crafter.game import Game
from jevplayer_fsm.worlds.crafter.rules import ACHIEVEMENTS

SEEDS = 30
TIMED_SEEDS = 3
SHORT, LONG = 1000, 10_000


class Scored(CrafterWorld):
    """Ends with the last achievement, after which the score cannot change."""

    def sense(self) -> Snapshot:
        snapshot = super().sense()
        if len(snapshot.milestones) < len(ACHIEVEMENTS):
            return snapshot
        return msgspec.structs.replace(snapshot, condition=Condition.OVER)


class Taped(CrafterWorld):
    """Keeps the keys, so that Crafter can play the same game alone."""

    def __init__(self, context: WorldContext, keys: list[str]) -> None:
        super().__init__(context)
        self._tape = keys

    def advance(self) -> None:
        self._tape.append(self._key)
        super().advance()


class Immortal(CrafterWorld):
    """Lasts as long as it is told to, and notes the memory of the process at each step."""

    peak_bytes = 0  # not ru_maxrss, which starts at the peak of the parent process

    def advance(self) -> None:
        Immortal.peak_bytes = max(Immortal.peak_bytes, psutil.Process().memory_info().rss)
        self._game.env._player.health = 9
        super().advance()


class Undecided(Provider):
    """Finds every option as likely as the next, and notes what Jev would have been sent."""

    def __init__(self) -> None:
        self.request_bytes: list[int] = []

    async def choose(self, question: Question) -> Answer:
        self.request_bytes.append(len(msgspec.json.encode(build_request(question, "jev-latest"))))
        return Answer(probabilities={option.name: 1.0 for option in question.options})


def measure(seeds: int = SEEDS) -> Iterator[Figure]:
    yield from growth()
    yield from speed()
    yield from strength(seeds)


def strength(seeds: int) -> Iterator[Figure]:
    def met_by(provider: Callable[..., Provider]) -> Outcomes:
        games = [play(Scored, provider, Plan(seed=seed)) for seed in range(seeds)]
        return outcomes([game["milestones"] for game in games], ACHIEVEMENTS)

    heuristic = met_by(HeuristicProvider)
    rates = dict(zip(ACHIEVEMENTS, success_rates(heuristic), strict=True))
    yield Figure(f"heuristic: score over {seeds} seeds", score(heuristic), at_least=75)
    yield Figure("heuristic: iron pickaxe", rates["make_iron_pickaxe"], "%", at_least=90)
    yield Figure("heuristic: diamond", rates["collect_diamond"], "%", at_least=50)
    undecided = Undecided()
    even = met_by(lambda _: undecided)
    yield Figure("even probabilities, through the gate: score", score(even), at_least=50)
    yield Figure("random: score", score(met_by(RandomProvider)))
    size = median(undecided.request_bytes)
    yield Figure("median request, tokens of 4 characters", size / CHARS_PER_TOKEN, at_most=1000)
    # Reported bills run to about 300 tokens a request, and one for every 2.5 bytes.
    yield Figure("median request, tokens as it may be billed", 300 + size / 2.5, at_most=1000)


def speed() -> Iterator[Figure]:
    """The CPU clock leaves out what other processes take, so compare that on a busy machine."""
    ours = alone = 0.0
    wall, cpu = [], []
    for seed in range(TIMED_SEEDS):
        keys: list[str] = []
        began = time.process_time()
        wall.append(play(partial(Taped, keys=keys), HeuristicProvider, Plan(seed=seed)))
        played = time.process_time()
        game = Game(seed)
        for key in keys:
            game.step(key)
        ours, alone = ours + played - began, alone + time.process_time() - played
        with patch.object(meter, "perf_counter", time.thread_time):
            cpu.append(play(CrafterWorld, HeuristicProvider, Plan(seed=seed)))

    for clock, games in (("wall", wall), ("CPU", cpu)):
        yield Figure(f"tick overhead, mean, {clock} clock", _mean(games, "tick_ms"), "ms", 0.2)
        worst = max(game["tick_ms"]["p999"] for game in games)
        yield Figure(f"tick overhead, p99.9 of the worst game, {clock} clock", worst, "ms", 2)
    yield Figure("route searches, mean a tick, CPU clock", _mean(cpu, "route_search_ms"), "ms")
    yield Figure("the game's own step, mean, CPU clock", _mean(cpu, "game_step_ms"), "ms")
    yield Figure("CPU time of an episode, to Crafter's with no drawing", ours / alone, "x", 1.5)


def growth() -> Iterator[Figure]:
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as fresh:
        (short_ms, short_mb), (long_ms, long_mb) = fresh.map(_cost_of, (SHORT, LONG), chunksize=1)
    yield Figure(f"resident, {LONG} steps", long_mb, "MB", at_most=150)
    yield Figure(f"resident, {LONG} steps to {SHORT}", long_mb / short_mb, "x", at_most=1.1)
    yield Figure(f"overhead and searches, {LONG} steps to {SHORT}", long_ms / short_ms, "x", 1.25)


def _cost_of(steps: int) -> tuple[float, float]:
    """Our CPU milliseconds a tick, and the peak megabytes of the process."""
    with patch.object(meter, "perf_counter", time.thread_time):
        game = play(Immortal, HeuristicProvider, Plan(max_steps=steps))
    assert game["steps"] == steps
    return game["tick_ms"]["mean"] + game["route_search_ms"]["mean"], Immortal.peak_bytes / 2**20


def _mean(games: list[Mapping[str, Any]], account: str) -> float:
    total = sum(game[account]["mean"] * game["steps"] for game in games)
    return float(total / sum(game["steps"] for game in games))


def play(
    world: Callable[[WorldContext], CrafterWorld], provider: Callable[..., Provider], plan: Plan
) -> Mapping[str, Any]:
    async def run(folder: Path) -> Mapping[str, Any]:
        player = Player(Settings())
        plugins = {"world": world, "provider": provider}
        with patch.object(build, "load_plugin", lambda kind, _: plugins[kind]):
            match = build.survival_match(player, plan, world="crafter", folder=folder)
        return await player.play(match)

    logger.disable("jevplayer_fsm")
    with TemporaryDirectory() as scratch:
        summary = asyncio.run(run(Path(scratch, "run")))
    assert summary["valid"], summary["error"]
    return summary


if __name__ == "__main__":
    for figure in measure(*map(int, sys.argv[1:2])):
        print(figure, flush=True)
