"""`jevplayer serve`: a player that takes its orders from Redis."""

import argparse
import asyncio
from contextlib import AsyncExitStack, ExitStack, suppress
from functools import partial
from uuid import UUID

from loguru import logger
from platformdirs import user_state_path

from jevplayer_fsm.cli.common import (
    RUNS,
    Commands,
    add_command,
    add_config_option,
    on_signals,
    out_folder,
    read_settings,
)
from jevplayer_fsm.cli.remote import add_redis_option
from jevplayer_fsm.hud.hotkey import global_hotkeys
from jevplayer_fsm.hud.keys import HudKey, KillKey
from jevplayer_fsm.hud.output import never_blocking
from jevplayer_fsm.hud.windows import WINDOW_CLOSED
from jevplayer_fsm.matches import build
from jevplayer_fsm.player.match import StopRequest
from jevplayer_fsm.player.player import Player

REFLECTION_GRACE_SECONDS = 5.0
"""Docker allows 10 s between SIGTERM and SIGKILL. A closing window leaves no time for one."""


def register(commands: Commands) -> None:
    parser = add_command(commands, "serve", run, "serve a player over Redis")
    add = parser.add_argument
    add_redis_option(parser, default=None)
    add("--uuid", type=_uuid, metavar="ID", help="a version 4 UUID (default: a new one)")
    add("--name", type=_name, default="jevplayer", help="GPTNT matches players by this")
    add_config_option(parser)
    add("--out", type=out_folder, default=RUNS, metavar="DIR", help="holds a folder per run")
    add("--play", metavar="WORLD", help="begin one game after another, until stop is sent")
    add("--web", action="store_true", help="also serve this player's dashboard")


def run(options: argparse.Namespace) -> int:
    player = Player(read_settings(options), uuid=options.uuid, name=options.name)
    with never_blocking(), ExitStack() as started:
        url = options.redis
        if not url:
            from jevplayer_fsm.service.stand_in import stand_in

            url = started.enter_context(stand_in())
            print(f"A stand-in for Redis is at {url}", flush=True)
        asyncio.run(_serve(player, url, options))
    return 0


async def _serve(player: Player, url: str, options: argparse.Namespace) -> None:
    from jevplayer_fsm.service.autoplay import Autoplay
    from jevplayer_fsm.service.experiment import match_for
    from jevplayer_fsm.service.housekeeping import housekeeping
    from jevplayer_fsm.service.server import serving

    signals: asyncio.Queue[str] = asyncio.Queue()
    speed = build.WATCHING_SPEED if options.play else 0
    matches = partial(match_for, player, runs=options.out, usual_speed=speed)
    autoplay = Autoplay(player, options.play, matches) if options.play else None
    hud_key = HudKey(player.settings.hud_enabled)
    with on_signals(signals.put_nowait):
        async with AsyncExitStack() as attached:
            if options.web:
                from jevplayer_fsm.hud.web import web_hud

                await attached.enter_async_context(web_hud(player, hud_key))
            if player.settings.global_hotkeys:
                hotkeys = global_hotkeys(player.settings, KillKey(player), hud_key)
                await attached.enter_async_context(hotkeys)
            kept = housekeeping(player, options.out, plays_on=bool(autoplay))
            await attached.enter_async_context(kept)
            marker = user_state_path("jevplayer", appauthor=False) / "killed" / player.uuid
            served = serving(player, url, runs=options.out, kill_marker=marker)
            await attached.enter_async_context(served)
            games = asyncio.create_task(autoplay.run()) if autoplay else None
            signal = await signals.get()
            logger.info("Shutting down on {}", signal)
            if games:
                games.cancel()
            await _finish_match(player, signal)
        await _finish_match(player, signal)  # a caller may have begun one at the last moment


async def _finish_match(player: Player, reason: str) -> None:
    player.stop(StopRequest(reason=reason))
    with suppress(TimeoutError):
        async with asyncio.timeout(0 if reason == WINDOW_CLOSED else REFLECTION_GRACE_SECONDS):
            await player.until(lambda: player.machines.state != "reflecting")
    if player.machines.state == "reflecting":
        player.kill(by="shutdown")
    await player.finished()


def _uuid(text: str) -> str:
    with suppress(ValueError):
        if UUID(text).version == 4:
            return str(UUID(text))
    raise argparse.ArgumentTypeError("must be a version 4 UUID, as GPTNT's manager fails on others")


def _name(text: str) -> str:
    if ":" in text or not (text.isprintable() and 0 < len(text) <= 100):
        raise argparse.ArgumentTypeError("must be 1 to 100 printable characters, without a colon")
    return text
