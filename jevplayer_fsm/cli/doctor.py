"""`jevplayer doctor`: what each world and provider still needs."""

import argparse
from collections.abc import Sequence

from msgspec.structs import replace

from jevplayer_fsm.cli.common import Commands, add_command, add_config_option, read_settings
from jevplayer_fsm.errors import explain
from jevplayer_fsm.matches import build
from jevplayer_fsm.player.vocabulary import player_charts
from jevplayer_fsm.settings import Settings
from jevplayer_fsm.text import printable


def register(commands: Commands) -> None:
    add_config_option(
        add_command(commands, "doctor", run, "say what is missing, and how to get it")
    )


def run(options: argparse.Namespace) -> int:
    settings = read_settings(options)
    player_charts(settings.statecharts)
    kinds: tuple[build.Kind, ...] = ("world", "provider")
    for kind in kinds:
        for name in sorted(build.registered(kind)):
            _report(f"{kind} {name}", _diagnose(kind, name, settings))
    if settings.body != "baritone":  # or it is the one that the line for Minecraft is about
        _report(
            "body baritone", _diagnose("world", "minecraft", replace(settings, body="baritone"))
        )
    for subject, problems in build.diagnoses(settings).items():
        _report(subject, problems)
    print(f"\n`jevplayer play` will use the {build.provider_name(settings)} provider.")
    return 0


def _diagnose(kind: build.Kind, name: str, settings: Settings) -> Sequence[str]:
    try:
        plugin = build.load_plugin(kind, name)
        return plugin.diagnose(settings) if hasattr(plugin, "diagnose") else []
    except Exception as error:
        return [f"It cannot be loaded. {explain(error)}"]


def _report(subject: str, problems: Sequence[str]) -> None:
    print(f"{subject:<20}{'not ready' if problems else 'ready'}")
    for problem in problems:
        print(f"  {printable(problem)}")
