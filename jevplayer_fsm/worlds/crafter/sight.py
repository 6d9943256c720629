"""All that the bot is ever told about the game."""

from collections.abc import Mapping, Sequence
from typing import Protocol, TypeAlias

from msgspec import Struct

Figure: TypeAlias = tuple[str, int, int]
"""Its picture's name (`cow`, `plant-ripe`, `arrow-left`...), and how far right and down it is."""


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


class Playable(Protocol):
    """A game of Crafter, as the bot's world needs it."""

    over: bool

    def step(self, key: str) -> None: ...

    def look(self) -> Sight: ...

    def picture(self) -> bytes | None: ...
