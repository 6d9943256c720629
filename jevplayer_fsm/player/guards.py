"""The guards that a chart may name. Each reads the player, and changes nothing."""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jevplayer_fsm.player.player import Player

MAX_FAILED_PASSES = 3


def has_body(player: "Player") -> bool:
    return player.match.assignment.role == "defuser"


def is_autonomous(player: "Player") -> bool:
    return player.match.assignment.autonomous


def keeps_failing(player: "Player") -> bool:
    """This is the third pass in a row to fail."""
    return player.match.failed_passes + 1 >= MAX_FAILED_PASSES


def reflects_with_model(player: "Player") -> bool:
    return player.match.reflects_with_model


def stop_requested(player: "Player") -> bool:
    return player.match.stop_request is not None


def model_available(player: "Player") -> bool:
    """No cool-down, spend cap or refused key stands in the way of a call."""
    return player.current is None or player.current.cooldown.is_over


def match_closed(player: "Player") -> bool:
    return player.current is None


GUARDS: dict[str, Callable[["Player"], bool]] = {
    guard.__name__: guard
    for guard in (
        has_body,
        is_autonomous,
        keeps_failing,
        reflects_with_model,
        stop_requested,
        model_available,
        match_closed,
    )
}
