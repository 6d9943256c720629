"""`jevplayer replay`: a stored run or a scenario, through fresh machines."""

import argparse
import asyncio
from pathlib import Path

from jevplayer_fsm.charts.loader import load_charts
from jevplayer_fsm.cli.common import Commands, add_command
from jevplayer_fsm.errors import InputError
from jevplayer_fsm.player.vocabulary import VOCABULARY
from jevplayer_fsm.replay.bench import describe
from jevplayer_fsm.replay.files import replay_path, run_at
from jevplayer_fsm.replay.game import play_again


def register(commands: Commands) -> None:
    parser = add_command(commands, "replay", run, "replay a run or a scenario, and compare")
    add = parser.add_argument
    add("path", type=Path, metavar="RUN_OR_SCENARIO", help="a run folder or a YAML scenario")
    add("--charts", type=Path, metavar="FILE", help="replay against this chart, or folder of them")
    add("--game", action="store_true", help="also play a Crafter game again from its decisions")


def run(options: argparse.Namespace) -> int:
    stored = run_at(options.path)
    if options.game and not stored:
        raise InputError(f"--game needs a run folder, and {options.path} is not one.")
    charts = load_charts(VOCABULARY, options.charts) if options.charts else None
    outcome = replay_path(options.path, charts)
    if outcome.difference:
        print(outcome.difference)
        return 1
    print(f"Replayed {outcome.events:,} events with no difference, to {describe(outcome.states)}.")
    if stored and stored.footer() is None:
        print("The run has no footer, so it was replayed as far as it goes.")
    if stored and options.game:
        rematch = asyncio.run(play_again(stored))
        if rematch.difference:
            print(rematch.difference)
            return 1
        print(
            f"Played the game again with the same outcome: {rematch.ticks:,} steps,"
            f" {rematch.decisions:,} decisions, {rematch.milestones} milestones."
        )
    return 0
