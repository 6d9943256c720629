"""Joins JevPlayer to the script inside the game, and reads blocks off the game's thread.

Minescript runs this with whatever Python it is set to use, so it needs only the standard library
of Python 3.9. It listens on loopback, and each caller's first line must hold the token.
"""

from __future__ import annotations

import asyncio
import base64
import contextlib
import hmac
import json
import secrets
import struct
import tempfile
from pathlib import Path
from typing import Any

import java
import minescript
from minescript_runtime import JavaException

HERE = Path(__file__).parent
ADDRESS = HERE / "address.json"
LOOPBACK = "127.0.0.1"

_GREETING_SECONDS = 5
_LONGEST_LINE = 2**20
_NEAR = 5  # the blocks this close to the player are read on every tick
_NOT_PLAYING = (
    "JevPlayer is not running. Start it: jevplayer play --world minecraft --body baritone"
)


async def main(words: str) -> None:
    """Pass the words to the bridge that is running, or else be the bridge."""
    if not await _pass_on(words):
        await Relay().serve(words)


async def _pass_on(words: str) -> bool:
    try:
        address = json.loads(ADDRESS.read_bytes())
        reader, writer = await asyncio.open_connection(LOOPBACK, address["port"])
        _send(writer, {"token": address["token"], "role": "chat", "text": words})
        return await asyncio.wait_for(reader.readline(), _GREETING_SECONDS) == b'"taken"\n'
    except (OSError, ValueError, KeyError, asyncio.TimeoutError):
        return False


class Relay:
    def __init__(self) -> None:
        self._token = secrets.token_hex(16)
        self._edition = json.loads((HERE / "installed.json").read_bytes())["edition"]
        self._report: dict[str, Any] = {}
        self._game: asyncio.StreamWriter | None = None
        self._player: asyncio.StreamWriter | None = None
        self._has_reported = asyncio.Event()
        self._has_ended = asyncio.Event()

    async def serve(self, words: str) -> None:
        server = await asyncio.start_server(self._admit, LOOPBACK, 0, limit=_LONGEST_LINE)
        port = server.sockets[0].getsockname()[1]
        with minescript.script_loop:  # it takes a second or two to compile
            script = java.eval_pyjinn_script(
                f"from jevplayer_bridge.game.main import start\nstart({port}, '{self._token}')\n"
            )
        await asyncio.wait_for(self._has_reported.wait(), 60)
        _publish({"port": port, "token": self._token})
        if words or self._report["missing"]:
            self._hear(words or "check")
        await self._has_ended.wait()
        del script  # held until now, so that Minescript keeps it

    async def _admit(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer), contextlib.suppress(ConnectionError):
            greeting = await self._greeting(reader)
            role = greeting.get("role")
            if role == "game" and not self._game:
                await self._serve_game(reader, writer)
            elif role == "chat":
                _send(writer, "taken")
                self._hear(str(greeting.get("text", "")))
            elif role in ("player", "doctor"):
                _send(
                    writer, {**self._report, "edition": self._edition, "busy": bool(self._player)}
                )
                if role == "player" and not self._player:
                    await self._serve_player(reader, writer)

    async def _greeting(self, reader: asyncio.StreamReader) -> dict[str, Any]:
        """Empty unless it holds the token."""
        try:
            greeting = json.loads(await asyncio.wait_for(reader.readline(), _GREETING_SECONDS))
            return dict(greeting) if hmac.compare_digest(greeting["token"], self._token) else {}
        except (ValueError, KeyError, TypeError, RecursionError, asyncio.TimeoutError):
            return {}

    async def _serve_game(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._game = writer
        try:
            self._report = json.loads(await reader.readline())
            self._has_reported.set()
            async for line in reader:
                if not self._player:
                    continue
                if me := json.loads(line).get("me"):
                    feet = [int(axis // 1) for axis in me["position"]]
                    low, high = ([axis + way for axis in feet] for way in (-_NEAR, _NEAR))
                    _send(self._player, {"type": "near", **_read(low, high)})
                self._player.write(line)
        finally:
            self._has_ended.set()

    async def _serve_player(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        assert self._game
        self._player = writer
        sections: asyncio.Queue[list[int]] = asyncio.Queue()
        reading = asyncio.create_task(_read_sections(sections, writer))
        try:
            async for line in reader:
                if line.startswith(b"{"):
                    for section in json.loads(line)["read"]:
                        sections.put_nowait(section)
                elif line.endswith(b"\n"):
                    self._game.write(line)
        finally:
            reading.cancel()
            self._player = None
            _send(self._game, [0, 0, ["end"]])

    def _hear(self, words: str) -> None:
        if words == "check":
            for line in self._report["text"]:
                minescript.echo(line)
                minescript.log(line)
        elif self._player:
            _send(self._player, {"type": "words", "text": words or "status"})
        else:
            minescript.echo(_NOT_PLAYING)


async def _read_sections(sections: asyncio.Queue[list[int]], writer: asyncio.StreamWriter) -> None:
    loaded: set[tuple[int, int]] = set()
    while not writer.is_closing():
        index = await sections.get()
        low = [16 * axis for axis in index]
        chunk = low[0], low[2]
        is_loaded = chunk in loaded or _is_loaded(*chunk)
        blocks = _read(low, [axis + 15 for axis in low]) if is_loaded else {}
        (loaded.add if blocks else loaded.discard)(chunk)
        _send(writer, {"type": "section", "index": index, **blocks})
        await asyncio.sleep(0)  # a frame does not queue behind the rest


def _is_loaded(x: int, z: int) -> bool:
    """Worth asking first, because the game logs a whole stack trace for a read that fails."""
    with minescript.script_loop:
        return bool(minescript.getblock(x, 0, z) != "minecraft:void_air")


def _read(low: list[int], high: list[int]) -> dict[str, Any]:
    """A box of blocks as a palette and two bytes a cell, or nothing if it is not loaded."""
    try:
        with minescript.script_loop:
            region = minescript.get_block_region(low, high)
    except JavaException:
        return {}
    palette = {state: index for index, state in enumerate(dict.fromkeys(region.blocks))}
    cells = struct.pack(f"<{len(region.blocks)}H", *map(palette.__getitem__, region.blocks))
    return {
        "low": region.min_pos,
        "high": region.max_pos,
        "palette": [state or "minecraft:air" for state in palette],
        "cells": base64.b64encode(cells).decode(),
    }


def _publish(address: dict[str, Any]) -> None:
    """Only this user can read a temporary file, and nobody ever finds it half written."""
    with tempfile.NamedTemporaryFile("w", dir=HERE, delete=False) as draft:
        json.dump(address, draft)
    Path(draft.name).replace(ADDRESS)


def _send(writer: asyncio.StreamWriter, message: object) -> None:
    writer.write(json.dumps(message).encode() + b"\n")
