"""The bomb's state. It holds the answers, so it goes to the record and never to the model."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import msgspec
from msgspec import Struct, field

from jevplayer_fsm.errors import WorldError

MAX_DEPTH = 16


class _Module(Struct):
    name: str = ""
    is_solved: bool = False
    in_focus: bool = False


class _Timer(Struct):
    seconds_remaining: float = 0.0


class Bomb(Struct):
    """The little that the player itself needs to know."""

    is_detonated: bool = False
    is_solved: bool = False
    max_strikes: int = 3
    strikes: list[Any] | None = None
    timer_module: _Timer = field(default_factory=_Timer)
    modules: list[_Module] = field(default_factory=list)

    @property
    def module_in_focus(self) -> str | None:
        return next((module.name for module in self.modules if module.in_focus), None)

    @property
    def outcome(self) -> str:
        if self.is_solved or (self.modules and all(each.is_solved for each in self.modules)):
            return "solved"
        if not self.is_detonated:
            return "incomplete"
        if self.timer_module.seconds_remaining <= 0:
            return "timeout"
        return "strikeout" if len(self.strikes or ()) >= self.max_strikes else "detonated"


def read_bomb(state: Mapping[str, Any]) -> Bomb:
    """Takes either spelling: the game's is camelCase, and the one in `stop` is snake_case."""
    try:
        return msgspec.convert(snake_case(state), Bomb)
    except msgspec.ValidationError as error:
        raise WorldError(f"The bomb state cannot be read: {error}.") from None


def snake_case(state: Mapping[str, Any]) -> Any:
    return _respelt(state, lambda key: re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", key).lower())


def camel_case(state: Mapping[str, Any]) -> Any:
    return _respelt(state, lambda key: re.sub(r"_([a-z])", lambda found: found[1].upper(), key))


def _respelt(value: object, spell: Callable[[str], str], depth: int = 0) -> Any:
    if depth > MAX_DEPTH:
        raise WorldError(f"The bomb state is nested more than {MAX_DEPTH} deep.")
    if isinstance(value, Mapping):
        return {spell(key): _respelt(item, spell, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_respelt(item, spell, depth + 1) for item in value]
    return value
