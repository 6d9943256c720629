"""How much the Minecraft menu leaves for a model to judge, and what asking it would cost.

The heuristic plays to iron armour on the test server's hills. Beside it, a provider that picks at
random among the options that make progress plays to an iron pickaxe.

    python -m benchmarks.choices FOLDER...    the same figures for runs that were recorded
    python -m benchmarks.choices --register FOLDER
        With FOLDER on PYTHONPATH, `--provider random_progress` then plays on any server.
"""

import argparse
import math
import os
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from statistics import median
from typing import cast

import msgspec

from benchmarks import Figure
from jevplayer_fsm.errors import RecordError
from jevplayer_fsm.protocols.provider import Answer, Provider, ProviderContext, Question
from jevplayer_fsm.protocols.world import Need, Option
from jevplayer_fsm.providers.heuristic import best_rated
from jevplayer_fsm.providers.jev import CHARS_PER_TOKEN, build_request
from jevplayer_fsm.records.formats import MenuEntry, Step
from jevplayer_fsm.records.reader import Run
from jevplayer_fsm.worlds.minecraft.body.mineflayer import install
from jevplayer_fsm.worlds.minecraft.bot import TICKS_PER_SECOND

SEED = 1
MINUTES = 15
PROVIDER = "random_progress"

_ROOT = Path(__file__).resolve().parents[1]
_CHORES = frozenset({"pick_up", "make_room"})  # they serve the goals, but bring none nearer


def is_progress(name: str, need: str) -> bool:
    return need.upper() == Need.MILESTONE.name and name not in _CHORES


class RandomProgress(Provider):
    """Any option that makes progress. Survival and chores are left to the heuristic."""

    def __init__(self, context: ProviderContext) -> None:
        self._random = Random(f"random progress {context.seed}")

    async def choose(self, question: Question) -> Answer:
        pick = best_rated(question.options)
        work = [each for each in question.options if is_progress(each.name, each.need.name)]
        if work and pick.need >= Need.MILESTONE and pick.name not in _CHORES:
            pick = self._random.choice(work)
        return Answer(probabilities={pick.name: 1.0})


def register(folder: Path) -> None:
    """Make the folder look like an installed package that has the provider."""
    package = folder / f"{PROVIDER}-0.dist-info"
    package.mkdir(parents=True, exist_ok=True)
    (package / "METADATA").write_text(f"Name: {PROVIDER}\nVersion: 0\n")
    entry = f"{PROVIDER} = benchmarks.choices:RandomProgress"
    (package / "entry_points.txt").write_text(f"[jevplayer.providers]\n{entry}\n")


def request_bytes(step: Step) -> int:
    """Of the request that Jev would have been sent, whoever was asked."""
    question = Question(state=step.state, options=cast(Sequence[Option], step.menu))
    return len(msgspec.json.encode(build_request(question, "jev-latest")))


def phrases(option: MenuEntry) -> set[str]:
    """Each run of up to four words in its gain and cost. All numbers count as the same word."""
    words = re.findall(r"\w+", re.sub(r"\d+", "0", f"{option.gain} {option.cost}"))
    starts = range(len(words))
    return {" ".join(words[at : at + length]) for at in starts for length in range(1, 5)}


def giveaway(menus: Sequence[Sequence[MenuEntry]]) -> tuple[str, int]:
    """The phrase that only the top-rated option has, or lacks, in the most menus, and how many."""
    hits: Counter[str] = Counter()
    for menu in menus:
        best, *others = map(phrases, sorted(menu, key=lambda each: -each.rating))
        hits.update(f'"{phrase}"' for phrase in best.difference(*others))
        hits.update(f'no "{phrase}"' for phrase in set.intersection(*others) - best)
    return max(hits.items(), key=lambda hit: (hit[1], len(hit[0]), hit[0]), default=("none", 0))


def figures(runs: Sequence[Run]) -> Iterator[Figure]:
    """Of all the runs together. A menu with one option is no request."""
    requests = [step for run in runs for step in run.steps() if len(step.menu) > 1]
    seconds = sum(map(seconds_played, runs))
    yield Figure("minutes played", seconds / 60)
    yield Figure("requests", len(requests))
    if not (requests and seconds):
        return
    work = ([each for each in it.menu if is_progress(each.name, each.need)] for it in requests)
    choices = [menu for menu in work if len(menu) > 1]
    share = 100 * len(choices) / len(requests)
    yield Figure("with two or more options that make progress", share, "%", at_least=50)
    if choices:
        phrase, hits = giveaway(choices)
        yield Figure(f"of those, given away by {phrase}", 100 * hits / len(choices), "%")
    yield Figure("calls an hour", len(requests) / seconds * 3600, at_most=600)
    size = median(map(request_bytes, requests))
    yield Figure("median request, tokens of 4 characters", size / CHARS_PER_TOKEN, at_most=1000)
    # Reported bills run to about 300 tokens a request, and one for every 2.5 bytes.
    yield Figure("median request, tokens as it may be billed", 300 + size / 2.5, at_most=1000)


def report(runs: Sequence[Run]) -> Iterator[Figure]:
    yield from figures(runs)
    for run in runs:
        yield Figure(f"iron pickaxe in {run.folder}", seconds_to(run, "iron_tools"), "s")


def seconds_played(run: Run) -> float:
    return max((entry.tick for entry in run.events()), default=0) / TICKS_PER_SECOND


def seconds_to(run: Run, milestone: str) -> float:
    reached = (entry for entry in run.events() if entry.type == "milestone_reached")
    ticks = (entry.tick for entry in reached if entry.details["milestone"] == milestone)
    return next(ticks, math.inf) / TICKS_PER_SECOND


def measure() -> Iterator[Figure]:
    if problem := install.node_problem():
        print(f"  Skipped. {problem}")
        return
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(2) as pool:
        by_rating = pool.submit(play, Path(folder), "heuristic", "iron_armour")
        by_chance = pool.submit(play, Path(folder), PROVIDER, "iron_tools")
        yield from figures([by_rating.result()])
        seconds = seconds_to(by_chance.result(), "iron_tools")
        yield Figure("iron pickaxe, picking at random", seconds, "s", at_most=60 * MINUTES)


def play(parent: Path, provider: str, until: str) -> Run:
    # Imported here, since the player loads this module for its provider.
    from tests.support import JEVPLAYER
    from tests.worlds.minecraft.scenes.server import Server

    register(folder := parent / provider)
    path = os.pathsep.join(map(str, (folder, _ROOT)))
    environment = os.environ | {"XDG_DATA_HOME": str(folder), "PYTHONPATH": path}
    with Server(view=4) as server:
        server.reset("hills", SEED)
        command = [*JEVPLAYER, "play", "--world=minecraft", f"--server={server.address}"]
        command += [f"--provider={provider}", f"--until={until}", f"--minutes={MINUTES}"]
        command += ["--headless", "--fresh", "--out=run"]
        game = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if game.returncode:
        raise RuntimeError(f"The game of {provider} failed:\n{game.stderr}")
    return Run(folder / "run")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.choices",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--register", action="store_true")
    arguments = parser.parse_args()
    if arguments.register:
        register(arguments.folders[0])
    else:
        try:
            print(*report([Run(folder) for folder in arguments.folders]), sep="\n")
        except RecordError as error:
            parser.error(str(error))
