"""Whether the user's game may be played, and what to tell the user when it cannot."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import msgspec
from loguru import logger
from msgspec import Meta, Struct

from jevplayer_fsm.errors import InputError, WorldError, WorldForbidden
from jevplayer_fsm.settings import Settings
from jevplayer_fsm.text import printable
from jevplayer_fsm.worlds.minecraft.body import Body, Connection
from jevplayer_fsm.worlds.minecraft.body.baritone import gamedata, install
from jevplayer_fsm.worlds.minecraft.body.baritone.folder import game_folder
from jevplayer_fsm.worlds.minecraft.body.baritone.mods import missing_mods
from jevplayer_fsm.worlds.minecraft.body.baritone.session import Session
from jevplayer_fsm.worlds.minecraft.body.baritone.wire import Report
from jevplayer_fsm.worlds.minecraft.body.lines import LONGEST_LINE
from jevplayer_fsm.worlds.minecraft.body.messages import Left, Message
from jevplayer_fsm.worlds.minecraft.body.requests import Request

_ANSWER_SECONDS = 10
_NO_BRIDGE = (OSError, EOFError, asyncio.LimitOverrunError, msgspec.DecodeError, UnicodeError)


class _Address(Struct):
    """The bridge writes it as it starts. It names no host, so only loopback is ever called."""

    port: Annotated[int, Meta(ge=1, le=65535)]
    token: str


class _Absent(Connection):
    """There is no game to connect to, which may change by the next try."""

    def __init__(self, left: Left) -> None:
        self._left = left

    def send(self, request: Request) -> None:
        return None

    async def receive(self) -> Message:
        return self._left

    async def close(self) -> None:
        return None


class BaritoneBody(Body):
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def problems(self) -> Sequence[str]:
        """With a world open, also what the bridge found missing there."""
        problems = [lack] if (lack := gamedata.problem()) else []
        try:
            game = game_folder(self._settings.game_folder)
        except InputError as error:
            return [str(error), *missing_mods(None), *problems]
        problems = [*install.problems(game), *missing_mods(game), *problems]
        with suppress(*_NO_BRIDGE):
            report = asyncio.run(_ask_for_report(game))
            problems += report.text if report.missing else ()
        return problems

    async def connect(self) -> Connection:
        game = game_folder(self._settings.game_folder)
        try:
            report, reader, writer = await _call(game, "player")
        except _NO_BRIDGE:
            if problems := [*install.problems(game), *missing_mods(game)]:
                raise WorldError("\n".join(problems)) from None
            return _Absent(Left("refused", str(game)))
        try:
            self._check(report)
            return Session(self._settings, await gamedata.load(), report, reader, writer)
        except BaseException:
            writer.close()
            raise

    def _check(self, report: Report) -> None:
        self_check = "\n".join(printable(line, 300) for line in report.text)
        if report.edition != install.edition():
            raise WorldError(
                "The bridge in the game is from another release. Run `jevplayer install-bridge`, "
                "then leave the world and enter it again."
            )
        if not report.can_move:
            raise WorldError(f"This game lacks what the bot needs. For a bug report:\n{self_check}")
        if report.busy:
            raise WorldError("Another JevPlayer is playing this game. Stop that one first.")
        if not (report.single_player or self._settings.allow_multiplayer):
            raise WorldForbidden(
                f"The game is on the server {printable(report.world.address)}, and not in your "
                "own single-player world, so the bot stays disabled. If the server's owner allows "
                "bots, set allowMultiplayer to true in jevplayer.json."
            )
        if report.missing:
            for line in self_check.splitlines():
                logger.warning("{}", line)
        if not f"{report.minecraft}.".startswith(f"{gamedata.VERSION}."):
            logger.warning(
                "The game is Minecraft {}, and the bot knows the blocks and recipes of {}.",
                printable(report.minecraft),
                gamedata.VERSION,
            )

    def explain(self, left: Left) -> str:
        if left.cause == "refused":
            return (
                f"No world is open in the game at {left.detail}. Start the game and enter a world. "
                "If you are in one, type \\jevplayer in its chat."
            )
        return f"The game is out of reach ({printable(left.detail)})."


async def _call(game: Path, role: str) -> tuple[Report, asyncio.StreamReader, asyncio.StreamWriter]:
    address = msgspec.json.decode(
        (game / install.OURS / "address.json").read_bytes(), type=_Address
    )
    async with asyncio.timeout(_ANSWER_SECONDS):
        reader, writer = await asyncio.open_connection(
            "127.0.0.1", address.port, limit=LONGEST_LINE
        )
        try:
            writer.write(msgspec.json.encode({"token": address.token, "role": role}) + b"\n")
            return msgspec.json.decode(await reader.readuntil(), type=Report), reader, writer
        except BaseException:
            writer.close()
            raise


async def _ask_for_report(game: Path) -> Report:
    report, _, writer = await _call(game, "doctor")
    writer.close()
    return report
