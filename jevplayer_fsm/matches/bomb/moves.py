"""What a seat may do in a turn, and how the model's JSON becomes one of those things."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct, field

from jevplayer_fsm.errors import InputError
from jevplayer_fsm.matches.bomb.experiment import PlayerProtocol
from jevplayer_fsm.player.inbox import checked_message
from jevplayer_fsm.settings import Settings

GAME_ACTIONS = {
    "rotate_left": "left",
    "rotate_right": "right",
    "roll_up": "up",
    "roll_down": "down",
    "flip": "flip",
    "click_release": "click",
    "hold": "hold",
    "release": "release",
    "zoom_out": "out",
}
"""The model's names, and the game's."""
_AIMED = ("click", "hold")


class BombMove(NamedTuple):
    name: str
    """For people, such as `click_release B`."""
    message: str | None = None
    game_action: Mapping[str, object] | None = None

    @property
    def output(self) -> Mapping[str, object]:
        """As GPTNT records it."""
        return self.game_action or ({"message": self.message} if self.message else {})


DO_NOTHING = BombMove("do_nothing")


class Unusable(Exception):
    """An answer that loses the turn."""

    def __init__(self, label: str) -> None:
        self.label = label


class _Data(Struct):
    message: str = ""
    action: str = ""
    location: Any = None


class _Result(Struct):
    kind: str
    data: _Data | None = field(default_factory=_Data)


class _Point(Struct):
    x: int
    y: int


def offered_kinds(protocol: PlayerProtocol) -> list[str]:
    has_bomb = protocol.role == "defuser"
    offers = {
        "do_nothing": True,
        "send_message": not protocol.is_playing_alone,
        "interact_game": has_bomb,
        "perform_magic": has_bomb and protocol.allow_magic_actions,
        "perform_lottery": has_bomb and protocol.allow_lottery_actions,
    }
    return [kind for kind, offered in offers.items() if offered]


class AllowedMoves(NamedTuple):
    """What an answer is held to in one pass."""

    protocol: PlayerProtocol
    settings: Settings
    marks: Mapping[str, tuple[float, float]]

    def move(self, answer: object) -> BombMove:
        """Raises `Unusable`."""
        try:
            inner = answer.get("result", answer) if isinstance(answer, dict) else answer
            result = msgspec.convert(inner, _Result)
            data = result.data or _Data()
            message = checked_message(data.message).strip()
        except (msgspec.ValidationError, InputError, UnicodeError):
            raise Unusable("action_parsing_failed") from None
        match result.kind if result.kind in offered_kinds(self.protocol) else None:
            case "do_nothing":
                return DO_NOTHING
            case "send_message" if message:
                return BombMove("send_message", message=self.settings.redact(message))
            case "interact_game":
                return self._interaction(data)
            case "perform_magic" | "perform_lottery":
                action = result.kind.removeprefix("perform_")
                return BombMove(action, game_action={"action": action, "location": None})
        raise Unusable("action_parsing_failed")

    def _interaction(self, data: _Data) -> BombMove:
        action = GAME_ACTIONS.get(data.action, data.action)
        if action not in GAME_ACTIONS.values() or (action in _AIMED and data.location is None):
            raise Unusable("action_parsing_failed")
        if action not in _AIMED:
            return BombMove(data.action, game_action={"action": action, "location": None})
        by_marks = self.settings.interaction_location_method == "set-of-marks"
        place, (x, y) = self._mark(data.location) if by_marks else self._pixel(data.location)
        body = {"action": action, "location": {"x_pos": x, "y_pos": y}}
        return BombMove(f"{data.action} {place}", game_action=body)

    def _mark(self, location: object) -> tuple[str, tuple[float, float]]:
        letters = location.strip().upper() if isinstance(location, str) else ""
        if letters not in self.marks:
            raise Unusable("invalid_som_location")
        return letters, self.marks[letters]

    def _pixel(self, location: object) -> tuple[str, tuple[float, float]]:
        try:
            point = msgspec.convert(location, _Point, strict=False)
        except (msgspec.ValidationError, UnicodeError):
            raise Unusable("action_parsing_failed") from None
        width, height = self.settings.image_width, self.settings.image_height
        if not (0 <= point.x < width and 0 <= point.y < height):
            raise Unusable("out_of_bounds_coordinate")
        return f"{point.x},{point.y}", (point.x / width, point.y / height)
