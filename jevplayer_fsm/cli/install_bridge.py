"""`jevplayer install-bridge`: lets the bot play the user's own Minecraft."""

import argparse
from pathlib import Path

from jevplayer_fsm.cli.common import Commands, add_command, add_config_option, read_settings
from jevplayer_fsm.text import printable


def register(commands: Commands) -> None:
    parser = add_command(commands, "install-bridge", run, "let the bot play your own game")
    parser.add_argument(
        "game_folder",
        nargs="?",
        type=Path,
        metavar="GAME_FOLDER",
        help="the one that holds Minecraft's mods folder (default: the usual one)",
    )
    add_config_option(parser)


def run(options: argparse.Namespace) -> int:
    from jevplayer_fsm.worlds.minecraft.body.baritone import folder, gamedata, install, mods

    settings = read_settings(options)
    given = options.game_folder.expanduser() if options.game_folder else settings.game_folder
    game = folder.game_folder(given)
    lines = install.install(game)
    folder.remember(game)
    lines += filter(None, [*install.problems(game), *mods.missing_mods(game), gamedata.problem()])
    if settings.game_folder and settings.game_folder.resolve() != game:
        lines.append(f"The gameFolder setting names another folder, {settings.game_folder}.")
    for line in lines:
        print(printable(line))
    print("\nNext, enter a world and run: jevplayer play --world minecraft --body baritone")
    return 0
