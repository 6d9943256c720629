"""What the commands share: options, settings, the log and signals."""

import argparse
import asyncio
import math
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import msgspec
from loguru import logger

from jevplayer_fsm.config import load_settings
from jevplayer_fsm.hud.windows import on_window_closed
from jevplayer_fsm.settings import Settings
from jevplayer_fsm.text import printable

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
Number = TypeVar("Number", int, float)

RUNS = Path("runs")

_ENDING_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")


def add_command(
    commands: Commands, name: str, run: Callable[[argparse.Namespace], int], summary: str
) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
    parser.set_defaults(run=run)
    return parser


def add_config_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--config", type=Path, metavar="FILE", help="settings (default: jevplayer.json, if there)"
    )


class _Phrase(argparse.Action):
    """An option whose words need no quotes."""

    def __call__(self, _: object, options: argparse.Namespace, words: Any, *__: object) -> None:
        setattr(options, self.dest, " ".join(words))


def add_ending_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--max-steps", type=between(int, 1), metavar="N", help="stop after N game steps")
    add("--minutes", type=between(float, 0), metavar="M", help="of game time; 0 for no limit")
    add(
        "--until",
        metavar="MILESTONE",
        nargs="+",
        action=_Phrase,
        help="stop when this is reached; in Minecraft also an item, or an amount: 32 iron_ingot",
    )


def between(kind: type[Number], low: float, high: float = math.inf) -> Callable[[str], Number]:
    """An option's type: a finite number within bounds."""

    def number(text: str) -> Number:
        value = kind(text)
        if not (low <= value <= high and value != math.inf):
            bounds = f"at least {low}" if high == math.inf else f"from {low} to {high}"
            raise argparse.ArgumentTypeError(f"must be {bounds}")
        return value

    number.__name__ = "whole number" if kind is int else "number"  # argparse names it in errors
    return number


def out_folder(text: str) -> Path:
    """An option's type: a folder whose name can stand in a summary, which is UTF-8."""
    try:
        text.encode()
    except UnicodeError:
        encoding = sys.getfilesystemencoding()
        raise argparse.ArgumentTypeError(f"the name is not valid {encoding} text") from None
    return Path(text)


def read_settings(options: argparse.Namespace, **flags: object) -> Settings:
    """`flags` has the keys of `jevplayer.json`. From here on, the log hides the API keys."""
    settings = load_settings(options.config, flags=flags)
    configure_log(settings)
    return settings


def configure_log(settings: Settings, *others: Settings) -> None:
    """The keys of `others` are hidden too."""

    def write(message: str) -> None:
        for each in (settings, *others):
            message = each.redact(message)
        lines = message.splitlines()
        # sys.stderr is looked up each time, since the HUD redirects it while it is shown.
        sys.stderr.write("".join(f"{printable(line, 2000)}\n" for line in lines))

    logger.remove()
    logger.add(
        write,
        level=settings.log_level,
        format="{time:HH:mm:ss} {level:<7} {message}",
        diagnose=False,  # it would print variables, keys among them
        backtrace=False,
    )


def print_json(value: object) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(value, enc_hook=str) + b"\n")
    sys.stdout.flush()


@contextmanager
def on_signals(finish: Callable[[str], None]) -> Iterator[None]:
    """Call `finish` on the event loop, with a signal's name, when the process is asked to end."""
    loop = asyncio.get_running_loop()

    def tell(name: str) -> None:
        loop.call_soon_threadsafe(finish, name)

    def handle(number: int, _: object) -> None:
        tell(signal.Signals(number).name)

    handlers: dict[signal.Signals, Any] = {}
    for each in signal.Signals:
        if each.name == "SIGTTOU":  # it would freeze a background job that writes to its terminal
            handlers[each] = signal.SIG_IGN
        # Under nohup, a closed terminal is no reason to stop.
        elif each.name in _ENDING_SIGNALS and not _is_nohup(each):
            handlers[each] = handle
    earlier = {number: signal.signal(number, handler) for number, handler in handlers.items()}
    try:
        with on_window_closed(tell):
            yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


def _is_nohup(number: signal.Signals) -> bool:
    return number.name == "SIGHUP" and signal.getsignal(number) == signal.SIG_IGN
