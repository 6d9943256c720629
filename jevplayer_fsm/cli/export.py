"""`jevplayer export`: GPTNT's Parquet file for a bomb match, finished or crashed."""

import argparse
from pathlib import Path

from jevplayer_fsm.cli.common import Commands, add_command
from jevplayer_fsm.errors import RecordError
from jevplayer_fsm.text import printable


def register(commands: Commands) -> None:
    parser = add_command(commands, "export", run, "write a bomb match's record as Parquet")
    parser.add_argument("folder", type=Path, metavar="RUN", help="a run folder")
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="default: $EXPERIMENT_RECORDER_OUTPUTS, or RUN"
    )


def run(options: argparse.Namespace) -> int:
    from jevplayer_fsm.matches.bomb.parquet import export_run

    path = export_run(options.folder, options.out)
    if path is None:
        raise RecordError(f"{options.folder} has no steps, and GPTNT reads no file without any.")
    print(printable(str(path), 4096))
    return 0
