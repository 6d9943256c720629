"""What `eval` and `quiz` share: whom they compare, and how they are stopped."""

import argparse
import asyncio
import sys
from collections.abc import Awaitable, Callable, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import TypeVar

from loguru import logger

from jevplayer_fsm.cli.common import between, configure_log, on_signals
from jevplayer_fsm.config import load_settings
from jevplayer_fsm.errors import InputError
from jevplayer_fsm.evaluation.arms import UNGATED, Arm
from jevplayer_fsm.matches import build
from jevplayer_fsm.settings import Settings

MAX_ARMS = 24
MAX_NAME = 60

T = TypeVar("T")


def add_arm_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--provider", action="append", help="repeat it to compare (default: auto and heuristic)")
    add(
        "--arm",
        action="append",
        type=_named_file,
        metavar="NAME=FILE",
        help="a provider with a settings file of its own; repeatable",
    )
    add("--spend-cap", type=between(float, 0), metavar="USD", help="in all (default: spendCapUsd)")


def read_arms(options: argparse.Namespace, settings: Settings, usual: Sequence[str]) -> list[Arm]:
    """`usual` are the providers if none is named. From here on, the log hides every arm's keys."""
    arms = [_arm(name, file, options.config) for name, file in options.arm or ()]
    asked = options.provider or ([] if arms else usual)
    for provider in dict.fromkeys(build.provider_name(settings, name) for name in asked):
        arms.append(Arm(name=provider, provider=provider, settings=settings))
    if len(arms) > MAX_ARMS:
        raise InputError(f"That is {len(arms)} arms; the limit is {MAX_ARMS}.")
    names = [arm.name for arm in arms]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"Two arms are called '{twice[0]}'. Give each a name of its own.")
    configure_log(settings, *(arm.settings for arm in arms))
    return arms


def total_cap_usd(options: argparse.Namespace, settings: Settings) -> float:
    return settings.spend_cap_usd if options.spend_cap is None else float(options.spend_cap)


def run_until_signal(work: Callable[[asyncio.Event], Awaitable[T]]) -> T:
    """`work` is given an event that Ctrl-C sets."""

    async def run() -> T:
        stop = asyncio.Event()
        with on_signals(lambda _: stop.set()):
            return await work(stop)

    with redirect_stdout(sys.stderr):  # what a world or a provider prints is no part of the result
        return asyncio.run(run())


def _arm(name: str, file: Path, config: Path | None) -> Arm:
    settings = load_settings(config, arm=file)
    provider = build.provider_name(settings)
    if settings.provider == "auto":
        logger.warning('{} names no "provider", so {} is played by {}.', file, name, provider)
    return Arm(name=name, provider=provider, settings=settings, file=file)


def _named_file(text: str) -> tuple[str, Path]:
    name, _, file = (part.strip() for part in text.partition("="))
    if not (name and file):
        raise argparse.ArgumentTypeError("must be a name and a settings file, like big=big.json")
    if len(name) > MAX_NAME or not name.isprintable() or name.endswith(UNGATED):
        raise argparse.ArgumentTypeError(
            f"a name has at most {MAX_NAME} printable characters, and does not end in{UNGATED}"
        )
    return name, Path(file).expanduser()
