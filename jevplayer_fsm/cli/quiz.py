"""`jevplayer quiz`: rank providers on recorded questions, with no game played."""

import argparse
from pathlib import Path

from jevplayer_fsm.cli.arms import add_arm_options, read_arms, run_until_signal, total_cap_usd
from jevplayer_fsm.cli.common import (
    RUNS,
    Commands,
    add_command,
    add_config_option,
    between,
    out_folder,
    print_json,
    read_settings,
)
from jevplayer_fsm.matches import build


def register(commands: Commands) -> None:
    parser = add_command(commands, "quiz", run, "rank providers on recorded questions")
    add = parser.add_argument
    add(
        "source",
        nargs="?",
        type=out_folder,
        metavar="QUESTIONS",
        help="a question file, or a run folder to ask again (default: the shipped set)",
    )
    add_arm_options(parser)
    add("--questions", type=between(int, 1), metavar="N", help="ask only N, evenly spread")
    add_config_option(parser)
    add(
        "--out", type=out_folder, metavar="DIR", help="for the report (default: a new one in runs/)"
    )
    add("--json", action="store_true", help="print the report as one JSON object")


def run(options: argparse.Namespace) -> int:
    from jevplayer_fsm.evaluation.page import PAGE_FILE
    from jevplayer_fsm.evaluation.quiz import marking, tables
    from jevplayer_fsm.evaluation.quiz.quiz import Quiz, give
    from jevplayer_fsm.evaluation.terminal import print_report

    settings = read_settings(options)
    source: Path | None = options.source
    baselines = [] if source and source.is_dir() else ["heuristic"]
    quiz = Quiz(
        source=source,
        arms=read_arms(options, settings, [settings.provider, *baselines]),
        most_questions=options.questions,
        cap_usd=total_cap_usd(options, settings),
        folder=options.out or build.run_folder(RUNS, "quiz"),
    )
    report = run_until_signal(lambda stop: give(quiz, stop))
    if options.json:
        print_json(report)
    else:
        scale = [tables.scale(report)] if isinstance(report, marking.Report) else []
        ending = [*scale, f"Report: {quiz.folder / PAGE_FILE}"]
        print_report(tables.notes(report), tables.for_terminal(report), ending)
    return 0 if report.complete else 1
