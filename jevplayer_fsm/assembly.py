"""Puts a match together from the names of a world and a provider."""

import asyncio
import secrets
import time
from collections.abc import Awaitable, Callable, Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any, Literal
from uuid import uuid4

import msgspec

from jevplayer_fsm.errors import InputError
from jevplayer_fsm.player.match import Assignment, StopRequest
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.player.survival import Cast, Plan, SurvivalMatch
from jevplayer_fsm.providers.heuristic import HeuristicProvider
from jevplayer_fsm.settings import Settings
from jevplayer_fsm.text import unknown

MAX_SEED = 2**31 - 1
WATCHING_SPEED = 3.0
"""A pace at which a turn-based game is easy to follow, and does not drag."""

Kind = Literal["world", "provider"]


@cache
def registered(kind: Kind) -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group=f"jevplayer.{kind}s")}


def load_plugin(kind: Kind, name: str) -> Any:
    if name not in registered(kind):
        choices = ", ".join(sorted(registered(kind)))
        raise InputError(f"{unknown(kind, name, registered(kind))} There are: {choices}.")
    return registered(kind)[name].load()


def provider_name(settings: Settings, asked: str | None = None) -> str:
    """`auto` is Jev when a key is set, and otherwise the heuristic."""
    name = asked or settings.provider
    if name == "auto":
        return "jev" if settings.api_key else "heuristic"
    return name


def fresh_seed() -> int:
    return secrets.randbelow(1_000_000)


def run_folder(parent: Path, session_id: str) -> Path:
    """A name that sorts by time, and that two players of one session do not share."""
    return parent / f"{time.strftime('%Y%m%d-%H%M%S')}-{session_id[:8]}-{secrets.token_hex(2)}"


def survival_match(
    player: Player,
    plan: Plan,
    *,
    world: str,
    folder: Path,
    provider: str | None = None,
    autonomous: bool = True,
    session_id: str | None = None,
    instance: Mapping[str, Any] | None = None,
    provenance: Mapping[str, Any] | None = None,
) -> SurvivalMatch:
    """The payload for `configure_for_experiment`. Does no I/O; raises `InputError`."""
    session_id = session_id or str(uuid4())
    provider = provider_name(player.settings, provider)
    cast = Cast(
        world=load_plugin("world", world),
        provider=load_plugin("provider", provider),
        standby=HeuristicProvider,
    )
    assignment = Assignment(
        session_id=session_id,
        world=world,
        provider=provider,
        folder=folder,
        autonomous=autonomous,
        instance={
            **(instance or {}),
            **msgspec.to_builtins(plan),
            "session_id": session_id,
            "world": world,
            "autonomous": autonomous,
        },
        provenance=provenance or {},
    )
    return SurvivalMatch(player, assignment, plan, cast)


async def play_match(
    match: SurvivalMatch, *, stop: Callable[[], Awaitable[str]] = asyncio.Future
) -> Mapping[str, Any]:
    """Play an autonomous match to its end and return its summary. Raises if it cannot begin.

    `stop` waits for a reason to end it early. It is asked only once the match has begun, since an
    idle player would drop the request.
    """
    player = match.player

    async def obey() -> None:
        player.stop(StopRequest(reason=await stop()))

    obeying = asyncio.create_task(obey())
    try:
        await player.complete("configure_for_experiment", match)
    finally:
        try:
            await player.finished()
        finally:
            obeying.cancel()
    assert player.last_run is not None
    return player.last_run
