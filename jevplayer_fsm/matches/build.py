"""The one place where matches are put together: survival, coach and bomb.

Every player imports this module, so whatever is slow to import is left to those with a chat model.
"""

import secrets
import time
from collections.abc import Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from functools import cache, partial
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any, Literal
from uuid import uuid4

import msgspec

from jevplayer_fsm.errors import InputError
from jevplayer_fsm.matches.bomb.experiment import MAX_FRAMES, read_request
from jevplayer_fsm.matches.coach import local
from jevplayer_fsm.matches.coach.match import CoachMatch
from jevplayer_fsm.matches.survival.match import SurvivalMatch
from jevplayer_fsm.matches.survival.plan import Factories, Plan
from jevplayer_fsm.player.match import Assignment, Match
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.protocols.chat import ChatModel
from jevplayer_fsm.providers.heuristic import HeuristicProvider
from jevplayer_fsm.settings import Settings
from jevplayer_fsm.spend import Spend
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
    factories = Factories(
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
    return SurvivalMatch(player, assignment, plan, factories)


def preload(settings: Settings) -> None:
    """Import what a seat needs. Left until one is taken, it would hold up `kill` and heartbeats."""
    if settings.chat_model:
        for module in ("providers.chat.client", "matches.bomb.match"):
            import_module(f"jevplayer_fsm.{module}")


def bomb_match(player: Player, request: Mapping[str, Any], folder: Path) -> Match:
    """The seat that GPTNT's configure request gives. Does no I/O; raises `InputError`."""
    from jevplayer_fsm.matches.bomb.match import BombMatch

    return BombMatch(player, read_request(request), folder, partial(_chat_model, player.settings))


def coach_match(player: Player, assignment: Assignment) -> Match:
    """The Expert's seat in a survival match. Does no I/O; raises `InputError`."""
    return CoachMatch(player, assignment, partial(_chat_model, player.settings))


def coaching(player: Player, match: Match) -> AbstractAsyncContextManager[None]:
    """Give the survival match that is played inside this block a coach. Raises `InputError`."""
    return local.coaching(player, match, partial(_chat_model, match.settings))


def capabilities(settings: Settings, name: str) -> dict[str, Any]:
    """The heartbeat's `capabilities`, in the keys that both versions of GPTNT accept."""
    aloud = settings.thinking_method == "thinking-out-loud"
    return {
        "player_name": name,
        "player_type": "ai",
        "thinking_method": settings.thinking_method,
        "structured_output_mode": None if aloud else "prompted",
        "include_schema_in_instructions": True,
        "max_observations_per_request": MAX_FRAMES,
        "usage_limits": {"input_tokens_limit": settings.chat_input_tokens_limit},
        "image_dimensions": {"width": settings.image_width, "height": settings.image_height},
        "tokens_per_image": settings.chat_tokens_per_image,
        "interaction_location_method": settings.interaction_location_method,
        "coordinate_mode": "absolute",
        "preserve_last_frame_for_n_turns": 1,
        "enable_nobf_generation": True,
    }


def diagnoses(settings: Settings) -> dict[str, Sequence[str]]:
    """For `jevplayer doctor`: by subject, what is missing and how to get it."""
    from jevplayer_fsm.matches.bomb import manual, parquet
    from jevplayer_fsm.providers.chat.client import ChatClient

    return {
        "chat model": ChatClient.diagnose(settings),
        "bomb manual": manual.diagnose(settings),
        "GPTNT records": parquet.diagnose(),
    }


def _chat_model(settings: Settings, spend: Spend) -> ChatModel:
    from jevplayer_fsm.providers.chat.client import ChatClient

    return ChatClient(settings, spend)
