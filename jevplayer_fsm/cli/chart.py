"""`jevplayer chart export` and `jevplayer chart check`."""

import argparse
import sys
from pathlib import Path

from jevplayer_fsm.charts.check import check
from jevplayer_fsm.charts.export import EXPORTS
from jevplayer_fsm.charts.loader import NAMES, read_chart, read_charts
from jevplayer_fsm.charts.promises import PROMISES
from jevplayer_fsm.cli.common import Commands, add_command, add_config_option, read_settings
from jevplayer_fsm.errors import InputError
from jevplayer_fsm.player.vocabulary import DESCRIPTIONS, load_charts


def register(commands: Commands) -> None:
    parser = commands.add_parser("chart", help="draw or check the statecharts")
    actions = parser.add_subparsers(required=True, metavar="ACTION")

    export = add_command(actions, "export", run_export, "print a chart in another format")
    export.add_argument("chart", metavar="NAME_OR_FILE", help=f"{', '.join(NAMES)} or a chart file")
    export.add_argument(
        "--format", choices=[*EXPORTS, "yaml"], default="mermaid", help="default: mermaid"
    )
    add_config_option(export)

    checking = add_command(actions, "check", run_check, "look for a way to break a promise")
    checking.add_argument(
        "charts",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="a chart, or a folder of them (default: those that the player would run)",
    )
    add_config_option(checking)


def run_export(options: argparse.Namespace) -> int:
    name = options.chart
    if name in NAMES:
        custom = read_settings(options).statecharts
    elif (custom := Path(name)).is_file():
        name = read_chart(custom).name
    else:
        raise InputError(f"'{name}' is neither a chart file nor one of {', '.join(NAMES)}.")
    chart = load_charts(custom).by_name[name]
    if options.format == "yaml":  # the file itself, as its comments and anchors help an editor
        sys.stdout.buffer.write(read_charts(custom)[name][0].read_bytes())
    else:
        sys.stdout.buffer.write(EXPORTS[options.format](chart).encode())
    return 0


def run_check(options: argparse.Namespace) -> int:
    custom = options.charts or read_settings(options).statecharts
    findings = check(load_charts(custom), DESCRIPTIONS)
    broken = {found.promise: found for found in findings.counterexamples}
    for promise in PROMISES:
        print(broken.get(promise, f"Kept: {promise}."))
    for line in [] if broken else findings.dead_lines:
        print(f"Never taken: {line}.")
    print(f"Explored {findings.situations:,} situations of {custom or 'the shipped charts'}.")
    return 1 if broken else 0
