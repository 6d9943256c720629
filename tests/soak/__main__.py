"""Plays short matches on real players and a real Redis while things go wrong, then checks them."""

import argparse
import asyncio
import shutil
import tempfile
import time
from pathlib import Path

from rich.progress import Progress

from jevplayer_fsm.cli.common import between
from tests.redis_server import PROGRAM
from tests.soak.campaign import Soak
from tests.soak.checks import evidence

SHOWN = 5


async def with_progress(soak):
    running = asyncio.create_task(soak.run())
    with Progress(transient=True) as progress:
        bar = progress.add_task("Matches", total=soak.matches)
        while not (await asyncio.wait([running], timeout=0.5))[0]:
            progress.update(bar, completed=soak.played)
    return running.result()


def listed(counts):
    return ", ".join(f"{count} {name}" for name, count in sorted(counts.items()))


parser = argparse.ArgumentParser(prog="scripts/soak", description=__doc__)
parser.add_argument("--matches", type=between(int, 1), default=200)
parser.add_argument("--players", type=between(int, 1), default=8, help="how many play at once")
parser.add_argument("--seed", type=between(int, 0, 100_000), default=0)
options = parser.parse_args()
if not PROGRAM:
    parser.error("the soak needs redis-server")

began, folder = time.monotonic(), Path(tempfile.mkdtemp(prefix="jevplayer-soak-"))
worlds = (*40 * ["WildMeadow"], "WitnessedCrafter")
soak = Soak(folder, options.matches, options.players, options.seed, worlds)
soak.seconds_to_answer = 180  # on a busy machine, Crafter is slow to make its world
findings = asyncio.run(with_progress(soak))

print(f"{soak.played} matches on {len(soak.players)} processes in {time.monotonic() - began:.0f} s")
print(f"Faults: {listed(soak.struck)}")
print(f"Model calls: {listed(soak.model.tally)}")
print(f"Evidence: {listed(evidence(soak))}")
for check, breaches in findings.items():
    print(f"{check:<20}{f'FAILED {len(breaches)} times' if breaches else 'none'}")
    for breach in breaches[:SHOWN]:
        print(f"  {breach}")
if any(findings.values()):
    for served in soak.players:
        served.runs.with_suffix(".log").write_bytes(served.output)
    raise SystemExit(f"The runs and the players' output are in {folder}")
shutil.rmtree(folder)
