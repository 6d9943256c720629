"""`jevplayer replay`: a stored run or a scenario, through fresh machines."""

import argparse
import asyncio
from pathlib import Path

from jevplayer_fsm.cli.common import Commands, add_command, add_config_option, read_settings
from jevplayer_fsm.errors import InputError
from jevplayer_fsm.player.match import VERSION
from jevplayer_fsm.player.vocabulary import load_charts
from jevplayer_fsm.records.reader import Run
from jevplayer_fsm.replay.dry_run import describe
from jevplayer_fsm.replay.files import replay_path, run_at
from jevplayer_fsm.replay.game import play_again
from jevplayer_fsm.replay.log import read_opening
from jevplayer_fsm.text import printable


def register(commands: Commands) -> None:
    parser = add_command(commands, "replay", run, "replay a run or a scenario, and compare")
    add = parser.add_argument
    add("path", type=Path, metavar="RUN_OR_SCENARIO", help="a run folder or a YAML scenario")
    add("--charts", type=Path, metavar="FILE", help="replay against this chart, or folder of them")
    add("--game", action="store_true", help="also play a Crafter game again from its decisions")
    add_config_option(parser)


def run(options: argparse.Namespace) -> int:
    stored = run_at(options.path)
    if options.game and not stored:
        raise InputError(f"--game needs a run folder, and {options.path} is not one.")
    # A run brings its own charts. A scenario is for those that the player would run.
    custom = options.charts or (None if stored else read_settings(options).statecharts)
    outcome = replay_path(options.path, load_charts(custom) if custom else None)
    if outcome.difference:
        print(outcome.difference)
        return 1
    print(f"Replayed {outcome.events:,} events with no difference, to {describe(outcome.states)}.")
    if stored and outcome.states[0] != "idle":
        print("The log ends before the match does, so it was replayed as far as it goes.")
    return _play_again(stored) if stored and options.game else 0


def _play_again(stored: Run) -> int:
    rematch = asyncio.run(play_again(stored))
    if rematch.difference:
        print(rematch.difference)
        if (version := read_opening(stored).version) != VERSION:
            print(f"It was played by JevPlayer {printable(version)}, whose skills may differ.")
        return 1
    print(
        f"Played the game again with the same outcome: {rematch.ticks:,} steps,"
        f" {rematch.decisions:,} decisions, {rematch.milestones} milestones."
    )
    return 0
