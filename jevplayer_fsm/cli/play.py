"""`jevplayer play`: one autonomous survival match."""

import argparse
import asyncio
import sys
from collections.abc import Mapping
from contextlib import AsyncExitStack, nullcontext, redirect_stdout
from typing import Any
from uuid import uuid4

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
from jevplayer_fsm.errors import InputError
from jevplayer_fsm.hud.hotkey import global_hotkeys
from jevplayer_fsm.hud.keys import HudKey, KillKey
from jevplayer_fsm.hud.output import never_blocking
from jevplayer_fsm.matches import build
from jevplayer_fsm.matches.survival.match import SurvivalMatch
from jevplayer_fsm.matches.survival.plan import Plan
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.records.retention import prune
from jevplayer_fsm.settings import Settings


def register(commands: Commands) -> None:
    parser = add_command(commands, "play", run, "play one game")
    add = parser.add_argument
    add("--world", default="crafter", help="crafter (the default) or minecraft")
    add("--seed", type=between(int, 0, build.MAX_SEED), metavar="N", help="default: a new one")
    add(
        "--provider", help="auto (the default: jev if a key is set), jev, chat, heuristic or random"
    )
    add_config_option(parser)
    add("--out", type=out_folder, metavar="DIR", help="the run folder (default: one in runs/)")
    add_ending_options(parser)
    add(
        "--body",
        choices=("mineflayer", "baritone"),
        help="the bot's own Minecraft player (mineflayer, the default), or yours (baritone)",
    )
    add("--server", metavar="HOST:PORT", help="the Minecraft server")
    add("--fresh", action="store_true", help="ignore what was saved about this Minecraft world")
    add("--realtime", action="store_true", help="let Crafter run on during a decision")
    add("--speed", type=between(float, 0), metavar="X", help="Crafter's pace; 0 for full speed")
    add("--coach", action="store_true", help="let the chat model advise the bot")
    opt_in_to_redis(add, "also take commands over Redis")
    add("--web", action="store_true", help="serve the dashboard, and the overlay for OBS")
    add("--headless", action="store_true", help="full speed, and no HUD")
    add("--json", action="store_true", help="print the summary as one JSON object")


def run(options: argparse.Namespace) -> int:
    settings = read_settings(
        options,
        provider=options.provider,
        body=options.body,
        server=options.server,
        episodeMinutes=options.minutes,
    )
    if options.body and options.world != "minecraft":
        raise InputError("--body is for Minecraft. Add --world minecraft.")
    if options.server and settings.body == "baritone":
        raise InputError("The baritone body plays the world that is open, so leave out --server.")
    keyboard = not options.headless and (sys.stdout.isatty() or sys.stderr.isatty())
    # What a world or a provider prints is no part of the result.
    with never_blocking(), redirect_stdout(sys.stderr):
        summary = asyncio.run(_play(options, settings, keyboard=keyboard))
        if not options.out:
            prune(RUNS, settings.max_runs_mb)
    # Whoever asked the process to end does not want it to wait for a reader.
    with never_blocking() if summary["ended_by"].startswith("SIG") else nullcontext():
        return _report(summary, as_json=options.json)


def _report(summary: Mapping[str, Any], *, as_json: bool) -> int:
    if as_json:
        print_json(summary)
    else:
        from jevplayer_fsm.hud.summary import print_summary

        print_summary(summary)
    if summary["error"]:
        logger.error("{}", summary["error"])
        return 1
    return 2 if summary["ended_by"] == "forbidden" else 0


async def _play(
    options: argparse.Namespace, settings: Settings, *, keyboard: bool
) -> Mapping[str, Any]:
    player = Player(settings)
    in_terminal = sys.stderr.isatty() and not options.headless
    watched = not options.headless and (in_terminal or options.web or bool(options.redis))
    match = _match(player, options, watched=watched)
    kill_key, hud_key = KillKey(player), HudKey(settings.hud_enabled)
    signals: asyncio.Queue[str] = asyncio.Queue()
    async with AsyncExitStack() as attached:
        attached.enter_context(on_signals(signals.put_nowait))
        _say_who_plays(match)
        if options.redis:
            from jevplayer_fsm.service.server import serving

            await attached.enter_async_context(serving(player, options.redis))
        if options.coach:
            await attached.enter_async_context(build.coaching(player, match))
        if options.web:
            from jevplayer_fsm.hud.web import web_hud

            await attached.enter_async_context(web_hud(player, hud_key))
        if settings.global_hotkeys:
            await attached.enter_async_context(global_hotkeys(settings, kill_key, hud_key))
        if in_terminal:
            from jevplayer_fsm.hud.terminal import terminal_hud

            await attached.enter_async_context(terminal_hud(player, kill_key, hud_key))
        elif keyboard:
            from jevplayer_fsm.hud.keyboard import keys_without_hud

            attached.enter_context(keys_without_hud(player, kill_key, hud_key))
        return await player.play(match, stop=signals.get)


def _match(player: Player, options: argparse.Namespace, *, watched: bool) -> SurvivalMatch:
    usual_speed = 1 if options.realtime else build.WATCHING_SPEED if watched else 0
    plan = Plan(
        seed=build.fresh_seed() if options.seed is None else options.seed,
        max_steps=options.max_steps,
        minutes=player.settings.episode_minutes,
        until=options.until,
        realtime=options.realtime,
        speed=usual_speed if options.speed is None else options.speed,
        recall="fresh" if options.fresh else "saved",
    )
    session_id = str(uuid4())
    folder = options.out or build.run_folder(RUNS, session_id)
    return build.survival_match(
        player, plan, world=options.world, folder=folder, session_id=session_id
    )


def _say_who_plays(match: SurvivalMatch) -> None:
    settings, who = match.settings, match.assignment.provider
    if who == "jev":
        who = f"jev ({settings.endpoint}, key {repr(settings.api_key) or 'not set'})"
    elif settings.provider == "auto":
        who += f", as no API key is set for {settings.endpoint}"
    logger.info(
        "Playing {} with seed {}. Provider: {}", match.assignment.world, match.plan.seed, who
    )
