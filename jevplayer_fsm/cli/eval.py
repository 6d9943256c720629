"""`jevplayer eval`: play a range of seeds with each provider, and compare them."""

import argparse
import asyncio
import re
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

from loguru import logger

from jevplayer_fsm.cli.common import (
    RUNS,
    Commands,
    add_command,
    add_config_option,
    add_ending_options,
    between,
    on_signals,
    out_folder,
    print_json,
    read_settings,
)
from jevplayer_fsm.cli.remote import opt_in_to_redis
from jevplayer_fsm.matches import build
from jevplayer_fsm.settings import Settings

if TYPE_CHECKING:
    from jevplayer_fsm.evaluation.report import Report
    from jevplayer_fsm.evaluation.study import Study

MAX_SEEDS = 10_000
MAX_JOBS = 256


def register(commands: Commands) -> None:
    parser = add_command(commands, "eval", run, "compare providers over many seeds")
    add = parser.add_argument
    add("--seeds", type=_seeds, default=range(30), metavar="A-B", help="inclusive (default: 0-29)")
    add("--provider", action="append", help="repeat it to compare (default: auto and heuristic)")
    add("--world", default="crafter", help="default: crafter")
    where = parser.add_mutually_exclusive_group().add_argument
    where("--jobs", type=between(int, 1, MAX_JOBS), default=1, metavar="N", help="games at a time")
    opt_in_to_redis(where, "hand the episodes to the idle players there")
    add("--spend-cap", type=between(float, 0), metavar="USD", help="in all (default: spendCapUsd)")
    add_ending_options(parser)
    add_config_option(parser)
    add("--out", type=out_folder, metavar="DIR", help="what it holds is not played again")
    add("--retry", action="store_true", help="play again the episodes that fell back")
    add("--json", action="store_true", help="print the report as one JSON object")


def run(options: argparse.Namespace) -> int:
    from jevplayer_fsm.evaluation.study import PAGE_FILE, usual_folder
    from jevplayer_fsm.evaluation.terminal import print_report

    settings = read_settings(options, episodeMinutes=options.minutes)
    study = _study(options, settings)
    folder = options.out or usual_folder(RUNS, study)
    with redirect_stdout(sys.stderr):  # what a world or a provider prints is no part of the result
        report = asyncio.run(_evaluate(study, settings, folder))
    if options.json:
        print_json(report)
    else:
        print_report(report)
        print(f"Report: {folder / PAGE_FILE}")
    if not report.complete:
        logger.warning("The evaluation is not complete. The same command goes on with it.")
    return 0 if report.complete else 1


def _study(options: argparse.Namespace, settings: Settings) -> "Study":
    from jevplayer_fsm.evaluation.episode import Rules
    from jevplayer_fsm.evaluation.study import Study, deciding_settings

    asked = options.provider or [settings.provider, "heuristic"]
    return Study(
        rules=Rules(
            world=options.world,
            max_steps=options.max_steps,
            minutes=settings.episode_minutes,
            until=options.until,
            settings={} if options.redis else deciding_settings(settings),
        ),
        providers=list(dict.fromkeys(build.provider_name(settings, name) for name in asked)),
        seeds=options.seeds,
        cap_usd=settings.spend_cap_usd if options.spend_cap is None else options.spend_cap,
        jobs=options.jobs,
        redis_url=options.redis,
        retry=options.retry,
    )


async def _evaluate(study: "Study", settings: Settings, folder: Path) -> "Report":
    from jevplayer_fsm.evaluation.study import evaluate

    stop = asyncio.Event()
    with on_signals(lambda _: stop.set()):
        return await evaluate(study, settings, folder, stop)


def _seeds(text: str) -> range:
    bounds = re.fullmatch(r"([0-9]{1,10})(?:-([0-9]{1,10}))?", text.strip())
    seeds = range(int(bounds[1]), int(bounds[2] or bounds[1]) + 1) if bounds else range(0)
    if not seeds or seeds[-1] > build.MAX_SEED:
        raise argparse.ArgumentTypeError(f"must be like 0-29, and within 0-{build.MAX_SEED}")
    if len(seeds) > MAX_SEEDS:
        raise argparse.ArgumentTypeError(f"that is {len(seeds)} seeds; the limit is {MAX_SEEDS}")
    return seeds
