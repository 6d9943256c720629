"""All that the bot is ever told about the game."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct


class Figure(NamedTuple):
    look: str
    """Its picture's name: `cow`, `zombie`, `skeleton`, `plant`, `plant-ripe`, `arrow-left`..."""
    right: int
    down: int


class Sight(Struct, frozen=True, kw_only=True):
    """What Crafter's picture shows, and the achievements that the bot has earned."""

    tiles: bytes
    """The 9x7 view, column by column, as indices into `MATERIALS`."""
    figures: Sequence[Figure]
    inventory: Mapping[str, int]
    facing: tuple[int, int]
    asleep: bool
    daylight: float
    achievements: Mapping[str, int]
