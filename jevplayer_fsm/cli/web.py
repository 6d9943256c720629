"""`jevplayer web`: every player on a Redis, in the browser."""

import argparse

from jevplayer_fsm.cli.common import Commands, add_command
from jevplayer_fsm.cli.remote import add_redis_option
from jevplayer_fsm.cli.view import add_server_options, serve_until_stopped, server_settings
from jevplayer_fsm.hud.output import never_blocking


def register(commands: Commands) -> None:
    parser = add_command(commands, "web", run, "watch and control all players in the browser")
    add_redis_option(parser)
    add_server_options(parser)


def run(options: argparse.Namespace) -> int:
    from jevplayer_fsm.hud.web.fleet import fleet_hud

    with never_blocking():
        return serve_until_stopped(fleet_hud(options.redis, server_settings(options)))
