"""The seats that a chat model fills: a bomb's Defuser and Expert, and the survival bot's coach.

Every player imports this module, so whatever is slow to import is left to those with a chat model.
"""

from collections.abc import Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from jevplayer_fsm.player import coach
from jevplayer_fsm.player.match import Assignment, Match
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.protocols.chat import ChatModel
from jevplayer_fsm.settings import Settings
from jevplayer_fsm.spend import Spend
from jevplayer_fsm.worlds.bomb.experiment import MAX_FRAMES, read_request


def preload(settings: Settings) -> None:
    """Import what a seat needs. Left until one is taken, it would hold up `kill` and heartbeats."""
    if settings.chat_model:
        for module in ("providers.chat", "worlds.bomb.match"):
            import_module(f"jevplayer_fsm.{module}")


def bomb_match(player: Player, request: Mapping[str, Any], folder: Path) -> Match:
    """The seat that GPTNT's configure request gives. Does no I/O; raises `InputError`."""
    from jevplayer_fsm.worlds.bomb.match import BombMatch

    return BombMatch(player, read_request(request), folder, partial(_chat_model, player.settings))


def coach_match(player: Player, assignment: Assignment) -> Match:
    """The Expert's seat in a survival match. Does no I/O; raises `InputError`."""
    return coach.CoachMatch(player, assignment, partial(_chat_model, player.settings))


def coaching(match: Match) -> AbstractAsyncContextManager[None]:
    """Give the survival match that is played inside this block a coach. Raises `InputError`."""
    return coach.coaching(match, partial(_chat_model, match.settings))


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
    from jevplayer_fsm.providers.chat import ChatProvider
    from jevplayer_fsm.worlds.bomb import manual, parquet

    return {
        "chat model": ChatProvider.diagnose(settings),
        "bomb manual": manual.diagnose(settings),
        "GPTNT records": parquet.diagnose(),
    }


def _chat_model(settings: Settings, spend: Spend) -> ChatModel:
    from jevplayer_fsm.providers.chat import ChatProvider

    return ChatProvider(settings, spend)
