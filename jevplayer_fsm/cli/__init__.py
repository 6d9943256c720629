"""The `jevplayer` command."""

import argparse
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module

from jevplayer_fsm.cli.common import configure_log, print_json
from jevplayer_fsm.errors import InputError, JevPlayerError
from jevplayer_fsm.player.match import VERSION
from jevplayer_fsm.settings import Settings
from jevplayer_fsm.text import printable

# Each module has `register(commands)`, and leaves slow imports until its command runs.
_MODULES = sorted(
    (module.name for module in pkgutil.iter_modules(__path__) if module.name != "common"),
    key=lambda name: name != "play",
)


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns the exit status: 0 done, 2 bad usage or input, 1 anything else."""
    parser = argparse.ArgumentParser(
        prog="jevplayer", description="Plays games for a model, and stays under your control."
    )
    parser.add_argument("--version", action="version", version=VERSION)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in _MODULES:
        import_module(f"{__name__}.{module}").register(commands)
    options = parser.parse_args(arguments)

    configure_log(Settings())
    try:
        status: int = options.run(options)
    except JevPlayerError as error:
        message = "\n".join(printable(line, 2000) for line in str(error).splitlines())
        print(f"jevplayer: {message}", file=sys.stderr)
        if getattr(options, "json", False):
            print_json({"valid": False, "error": message})
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        return 1
    return status
