"""`jevplayer eval`: play a range of seeds with each provider, and compare them."""

import argparse
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, get_args

from loguru import logger
from msgspec.structs import replace

from jevplayer_fsm.cli.arms import add_arm_options, read_arms, run_until_signal, total_cap_usd
from jevplayer_fsm.cli.common import (
    RUNS,
    Commands,
    add_command,
    add_config_option,
    add_ending_options,
    between,
    out_folder,
    print_json,
    read_settings,
)
from jevplayer_fsm.cli.remote import opt_in_to_redis
from jevplayer_fsm.errors import InputError
from jevplayer_fsm.evaluation.arms import Arm, Gate, with_gate
from jevplayer_fsm.evaluation.commands import command_line
from jevplayer_fsm.matches import build
from jevplayer_fsm.settings import Settings

if TYPE_CHECKING:
    from jevplayer_fsm.evaluation.study import Study

MAX_SEEDS = 10_000
MAX_JOBS = 256


def register(commands: Commands) -> None:
    parser = add_command(commands, "eval", run, "compare providers over many seeds")
    add = parser.add_argument
    add("--seeds", type=_seeds, default=range(30), metavar="A-B", help="inclusive (default: 0-29)")
    add_arm_options(parser)
    add("--gate", choices=get_args(Gate), default="on", help="off measures the model alone")
    add("--world", default="crafter", help="default: crafter")
    where = parser.add_mutually_exclusive_group().add_argument
    where("--jobs", type=between(int, 1, MAX_JOBS), default=1, metavar="N", help="games at a time")
    opt_in_to_redis(where, "hand the episodes to the idle players there")
    server = parser.add_mutually_exclusive_group().add_argument
    server(
        "--server-command",
        metavar="TEMPLATE",
        help="starts a fresh Minecraft server for each episode, with {seed} and {port} filled in",
    )
    server("--server", metavar="HOST:PORT", help="one Minecraft server for all the episodes")
    add_ending_options(parser)
    add_config_option(parser)
    add("--out", type=out_folder, metavar="DIR", help="what it holds is not played again")
    add("--retry", action="store_true", help="play again the episodes that are counted apart")
    add("--json", action="store_true", help="print the report as one JSON object")


def run(options: argparse.Namespace) -> int:
    from jevplayer_fsm.evaluation import tables
    from jevplayer_fsm.evaluation.study import evaluate, usual_folder
    from jevplayer_fsm.evaluation.terminal import print_report

    settings = read_settings(options, episodeMinutes=options.minutes, server=options.server)
    study = _study(options, settings)
    folder = options.out or usual_folder(RUNS, study)
    report = run_until_signal(lambda stop: evaluate(study, folder, stop))
    if options.json:
        for note in tables.notes(report):
            logger.warning("{}", note)
        print_json(report)
    else:
        print_report(tables.notes(report), tables.for_terminal(report), tables.further(report))
    if not report.complete:
        logger.warning("The evaluation is not complete. The same command goes on with it.")
    return 0 if report.complete and all(result.episodes for result in report.results) else 1


def _study(options: argparse.Namespace, settings: Settings) -> "Study":
    from jevplayer_fsm.evaluation.episode import Rules
    from jevplayer_fsm.evaluation.study import Study, shared_settings

    if options.redis and options.arm:
        raise InputError("Players on Redis use their own settings, so --arm needs --jobs.")
    _check_servers(options)
    arms = read_arms(options, settings, [settings.provider, "heuristic"])
    if options.server:  # an arm with a file of its own has not seen the flag
        arms = [replace(it, settings=replace(it.settings, server=options.server)) for it in arms]
    return Study(
        rules=Rules(
            world=options.world,
            max_steps=options.max_steps,
            minutes=settings.episode_minutes,
            until=options.until,
            fresh_servers=bool(options.server_command),
            settings={} if options.redis else shared_settings(settings),
        ),
        arms=with_gate(arms, options.gate),
        seeds=options.seeds,
        cap_usd=total_cap_usd(options, settings),
        command=_command(options, arms),
        jobs=options.jobs,
        redis_url=options.redis,
        retry=options.retry,
        server_command=options.server_command,
    )


def _check_servers(options: argparse.Namespace) -> None:
    from jevplayer_fsm.evaluation.episode import SERVED_WORLD
    from jevplayer_fsm.evaluation.servers import command_words

    is_served = options.world == SERVED_WORLD
    if options.server or options.server_command is not None:
        if not is_served:
            raise InputError(f"A server is only for --world {SERVED_WORLD}.")
        if options.redis:
            raise InputError("Players on Redis use their own servers, so a server needs --jobs.")
    if options.server_command is not None:
        command_words(options.server_command)
    elif is_served and options.jobs > 1:
        raise InputError("Games on one server would kick each other out. Give --server-command.")


def _command(options: argparse.Namespace, arms: Sequence[Arm]) -> str:
    """This study again. The address of Redis is left out, as it may hold a password."""
    words = ["jevplayer", "eval", "--seeds", f"{options.seeds[0]}-{options.seeds[-1]}"]
    for arm in arms:
        words += ["--arm", f"{arm.name}={arm.file}"] if arm.file else ["--provider", arm.provider]
    usual = {"world": "crafter", "jobs": 1}
    place = ("world", "server", "server_command")
    for name in (*place, "max_steps", "minutes", "until", "config", "spend_cap", "jobs"):
        if (value := getattr(options, name)) not in (None, usual.get(name)):
            words += [f"--{name.replace('_', '-')}", value]
    return command_line(*words, *(["--redis", "URL"] if options.redis else []))


def _seeds(text: str) -> range:
    bounds = re.fullmatch(r"([0-9]{1,10})(?:-([0-9]{1,10}))?", text.strip())
    seeds = range(int(bounds[1]), int(bounds[2] or bounds[1]) + 1) if bounds else range(0)
    if not seeds or seeds[-1] > build.MAX_SEED:
        raise argparse.ArgumentTypeError(f"must be like 0-29, and within 0-{build.MAX_SEED}")
    if len(seeds) > MAX_SEEDS:
        raise argparse.ArgumentTypeError(f"that is {len(seeds)} seeds; the limit is {MAX_SEEDS}")
    return seeds
