"""`jevplayer export`: a run or a study as flat tables, and a bomb match as GPTNT's record."""

import argparse
from pathlib import Path

from jevplayer_fsm.cli.common import Commands, add_command
from jevplayer_fsm.errors import InputError, RecordError
from jevplayer_fsm.records.reader import Run
from jevplayer_fsm.text import printable

FORMATS = ("parquet", "csv")


def register(commands: Commands) -> None:
    parser = add_command(commands, "export", run, "write a run or a study as tables")
    add = parser.add_argument
    add("folder", type=Path, metavar="RUN", help="a run's folder, or a study's")
    add("--format", choices=FORMATS, help="default: parquet, or as --out ends")
    add("--events", action="store_true", help="a row for each event, and not for each decision")
    add(
        "--out",
        type=Path,
        metavar="PATH",
        help="a folder, or a .parquet or .csv file (default: RUN; for a bomb match, "
        "$EXPERIMENT_RECORDER_OUTPUTS if it is set)",
    )


def run(options: argparse.Namespace) -> int:
    is_for_gptnt = not options.events and options.format != "csv" and _is_bomb(options.folder)
    path = _gptnt_record(options) if is_for_gptnt else _flat_table(options)
    print(printable(str(path), 4096))
    return 0


def _is_bomb(folder: Path) -> bool:
    from jevplayer_fsm.evaluation.ledger import is_study

    start = None if is_study(folder) else next(Run(folder).events(), None)
    return start is not None and start.details.get("world") == "bomb"


def _gptnt_record(options: argparse.Namespace) -> Path:
    from jevplayer_fsm.matches.bomb.parquet import export_run

    path = export_run(options.folder, options.out)
    if path is None:
        raise RecordError(f"{options.folder} has no steps, and GPTNT reads no file without any.")
    return path


def _flat_table(options: argparse.Namespace) -> Path:
    from jevplayer_fsm.evaluation import flat
    from jevplayer_fsm.evaluation.table_files import write_table

    path, sources = _destination(options), flat.sources(options.folder)
    if options.events:
        write_table(path, flat.EventRow, (row for it in sources for row in flat.event_rows(it)))
    else:
        decisions = (row for it in sources for row in flat.decision_rows(it))
        write_table(path, flat.DecisionRow, decisions)
    return path


def _destination(options: argparse.Namespace) -> Path:
    out: Path = options.out or options.folder
    ending = out.suffix.lower().removeprefix(".")
    if ending not in FORMATS or out.is_dir():
        return out / f"{'events' if options.events else 'decisions'}.{options.format or FORMATS[0]}"
    if options.format not in (None, ending):
        raise InputError(f"--format is {options.format}, but {out} ends in .{ending}.")
    return out
