"""`jevplayer view`: a finished run or a study in the browser."""

import argparse
import asyncio
from contextlib import AbstractAsyncContextManager
from pathlib import Path

from jevplayer_fsm.cli.common import (
    Commands,
    add_command,
    add_config_option,
    between,
    on_signals,
    read_settings,
)
from jevplayer_fsm.records.reader import Run
from jevplayer_fsm.settings import Settings


def register(commands: Commands) -> None:
    parser = add_command(
        commands, "view", run, "step through a run, or open a study, in the browser"
    )
    parser.add_argument("folder", type=Path, metavar="RUN", help="a run's folder, or a study's")
    add_server_options(parser)


def run(options: argparse.Namespace) -> int:
    from jevplayer_fsm.evaluation import tables
    from jevplayer_fsm.evaluation.analysis import whole_report
    from jevplayer_fsm.evaluation.ledger import Ledger, is_study
    from jevplayer_fsm.evaluation.page import render_page
    from jevplayer_fsm.hud.web.viewer import run_viewer, study_viewer

    settings = server_settings(options)
    if not is_study(options.folder):
        return serve_until_stopped(run_viewer(Run(options.folder), settings))
    ledger = Ledger(options.folder)
    report = render_page(whole_report(ledger), "study.html", tables=tables, links=True)
    return serve_until_stopped(study_viewer(report, ledger.run_folders(), settings))


def add_server_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", help="the address to listen on (default: 127.0.0.1)")
    parser.add_argument(
        "--port", type=between(int, 0, 65535), help="default: 8765, or the next that is free"
    )
    add_config_option(parser)


def server_settings(options: argparse.Namespace) -> Settings:
    return read_settings(options, webHost=options.host, webPort=options.port)


def serve_until_stopped(server: AbstractAsyncContextManager[str]) -> int:
    async def serve() -> None:
        async with server as address:
            stopped = asyncio.Event()
            with on_signals(lambda _: stopped.set()):
                print(f"Open {address} in a browser. Ctrl-C stops the server.", flush=True)
                await stopped.wait()

    asyncio.run(serve())
    return 0
