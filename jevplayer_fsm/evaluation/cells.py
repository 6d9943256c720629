"""Tables of text, as the terminal and the pages both show them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

import msgspec

from jevplayer_fsm.evaluation.statistics import Interval


class Table(NamedTuple):
    heading: list[str]
    rows: list[list[str]]
    is_text: bool = False
    """Its cells are words, which may wrap, and not figures."""


class Described(Protocol):
    @property
    def provider(self) -> str: ...
    @property
    def settings(self) -> Mapping[str, Any]: ...
    @property
    def models(self) -> Mapping[str, int]: ...


Result = TypeVar("Result", bound=Described)


def by_arm(
    title: str, results: Sequence[Result], cells: Mapping[str, Callable[[Result], str]]
) -> Table:
    """A column for each arm."""
    rows = [[label, *map(cell, results)] for label, cell in cells.items()]
    return Table([title, *(result.provider for result in results)], rows)


def who_answered(results: Iterable[Described]) -> Table:
    rows = [
        [
            result.provider,
            ", ".join(result.models) or "-",
            ", ".join(f"{key} {_plain(value)}" for key, value in result.settings.items()) or "-",
        ]
        for result in results
    ]
    return Table(["Arm", "Model that answered", "Settings"], rows, is_text=True)


def number(value: float | None, style: str) -> str:
    return "-" if value is None else format(value, style)


def clock(seconds: float | None) -> str:
    return "-" if seconds is None else "{}:{:02}".format(*divmod(round(seconds), 60))


def interval(bounds: Interval | None, style: str) -> str:
    return f"{bounds[0]:{style}} to {bounds[1]:{style}}" if bounds else "-"


def _plain(value: object) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()
