"""`jevplayer chart export` and `jevplayer chart check`."""

import argparse
import sys
from pathlib import Path

from jevplayer_fsm.charts.check import PROMISES
from jevplayer_fsm.charts.export import EXPORTS
from jevplayer_fsm.charts.loader import load_charts, read_chart
from jevplayer_fsm.charts.schema import Chart, Charts
from jevplayer_fsm.cli.common import Commands, add_command, add_config_option, read_settings
from jevplayer_fsm.errors import InputError
from jevplayer_fsm.player.vocabulary import VOCABULARY, check_charts


def register(commands: Commands) -> None:
    parser = commands.add_parser("chart", help="draw or check the statecharts")
    actions = parser.add_subparsers(required=True, metavar="ACTION")

    export = add_command(actions, "export", run_export, "print a chart in another format")
    export.add_argument("chart", metavar="NAME_OR_FILE", help="lifecycle, modes or a chart file")
    export.add_argument("--format", choices=EXPORTS, default="mermaid", help="default: mermaid")
    add_config_option(export)

    check = add_command(actions, "check", run_check, "look for a way to break a promise")
    check.add_argument(
        "charts",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="a chart, or a folder with both (default: those that the player would run)",
    )
    add_config_option(check)


def run_export(options: argparse.Namespace) -> int:
    sys.stdout.buffer.write(EXPORTS[options.format](_chart(options)).encode())
    return 0


def _chart(options: argparse.Namespace) -> Chart:
    name = options.chart
    if name in Charts._fields:
        custom = read_settings(options).statecharts
    elif (custom := Path(name)).is_file():
        name = read_chart(custom).name
    else:
        raise InputError(f"'{name}' is neither lifecycle, modes nor a chart file.")
    return load_charts(VOCABULARY, custom)[Charts._fields.index(name)]


def run_check(options: argparse.Namespace) -> int:
    custom = options.charts or read_settings(options).statecharts
    verdict = check_charts(load_charts(VOCABULARY, custom))
    breaches = {breach.promise: breach for breach in verdict.breaches}
    for promise in PROMISES:
        print(breaches.get(promise, f"Kept: {promise}."))
    for line in [] if breaches else verdict.dead_lines:
        print(f"Never taken: {line}.")
    print(f"Explored {verdict.situations:,} situations of {custom or 'the shipped charts'}.")
    return 1 if breaches else 0
