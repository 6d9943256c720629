"""The `jevplayer` command."""

import argparse
import io
import os
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from loguru import logger

from jevplayer_fsm.cli.common import configure_log, print_json
from jevplayer_fsm.errors import InputError, JevPlayerError
from jevplayer_fsm.player.match import VERSION
from jevplayer_fsm.settings import Settings
from jevplayer_fsm.text import printable

# Each module has `register(commands)`, and leaves slow imports until its command runs.
_MODULES = sorted(
    (it.name for it in pkgutil.iter_modules(__path__) if it.name not in ("arms", "common")),
    key=lambda name: name != "play",
)


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns the exit status: 0 done, 2 bad usage or input, 1 anything else."""
    _replace_closed_streams()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # as standard error does
    configure_log(Settings())
    try:
        status = _run(sys.argv[1:] if arguments is None else arguments)
        sys.stdout.flush()
    except OSError:  # nobody reads the output any more, and Python would complain again at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    return status


def _replace_closed_streams() -> None:
    """In this order each takes its own number, which a record or a socket would otherwise get."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            stream = Path(os.devnull).open(mode, encoding="utf-8")  # noqa: SIM115
            os.set_inheritable(stream.fileno(), True)
            setattr(sys, name, stream)


def _run(arguments: Sequence[str]) -> int:
    as_json = "--json" in arguments
    try:
        options = _parser(as_json=as_json).parse_args(arguments)
        status: int = options.run(options)
        return status
    except BrokenPipeError:
        raise
    except KeyboardInterrupt:
        status, message = 1, "It was interrupted."
    except JevPlayerError as error:
        status, message = 2 if isinstance(error, InputError) else 1, str(error)
    except Exception as error:
        logger.exception("Unexpected error")  # unlike Python's own traceback, the log hides keys
        status, message = 1, f"An unexpected {type(error).__name__} stopped it. The log has more."
    print(f"jevplayer: {_plain(message)}", file=sys.stderr)
    if as_json:
        _print_failure(message)
    return status


def _parser(*, as_json: bool) -> argparse.ArgumentParser:
    class Parser(argparse.ArgumentParser):
        def error(self, message: str) -> NoReturn:
            if as_json:
                _print_failure(message)
            super().error(_plain(message))

    parser: argparse.ArgumentParser = Parser(
        prog="jevplayer", description="Plays games for a model, and stays under your control."
    )
    parser.add_argument("--version", action="version", version=VERSION)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in _MODULES:
        import_module(f"{__name__}.{module}").register(commands)
    return parser


def _print_failure(message: str) -> None:
    print_json({"valid": False, "error": _plain(message)})


def _plain(message: str) -> str:
    return "\n".join(printable(line, 2000) for line in message.splitlines())
