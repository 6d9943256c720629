"""Places a diagram on the page, like a map of a railway line.

The states stand in one column, in the chart's order. An arrow to the next state goes straight down.
Any other leaves sideways under its label and joins its destination's lane: on the left if it goes
down the column, on the right if it goes back up. Text is monospaced, so it can be measured here.
"""

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from jevplayer_fsm.charts.diagram import ANYWHERE, Arrow, Box, Diagram
from jevplayer_fsm.text import printable

STATE_FONT, LABEL_FONT, ROW = 13, 11, 14
LEFT, RIGHT = -1, 1
_LETTER = 0.61  # a letter's width, as a share of the font's size
_LABEL_COLUMNS = 30
_NOTE_COLUMNS = 44
_LANE = 14

Point = tuple[float, float]


class Frame(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def baseline(self) -> float:
        """For one row of text in its middle."""
        return (self.top + self.bottom) / 2 + 4

    def edge(self, side: int) -> float:
        return self.left if side == LEFT else self.right


class Route(NamedTuple):
    arrow: Arrow
    points: list[Point]
    rows: list[str]
    label_at: Point
    """Where the last row's baseline begins, or for a label on the left, ends."""
    side: int


def text_width(rows: Iterable[str], font: int = LABEL_FONT) -> float:
    return max(map(len, rows), default=0) * font * _LETTER


class Layout:
    """The middle of the column is at x = 0, and its top at y = 0."""

    def __init__(self, diagram: Diagram, *, compact: bool) -> None:
        self.frames: dict[str | Box, Frame] = {}
        self.anywhere: list[Frame] = []
        """A small "any state" beside each state to which every state leads."""
        self.notes = {
            state.name: textwrap.wrap(
                "" if compact else printable(state.description), _NOTE_COLUMNS
            )
            for state in diagram.chart.states
        }
        """The rows of each state's description."""
        self._diagram = diagram
        self._compact = compact
        self._inset = 6 if compact else 12
        self._order = list(self._flatten(None))
        self._sides = {arrow: self._side(arrow) for arrow in diagram.arrows}
        self._straight = {a.source: a for a, side in self._sides.items() if not side}
        self._rows = {arrow: [] if compact else _packed(arrow.labels) for arrow in diagram.arrows}
        self._leaves: dict[Arrow, float] = {}
        self._arrives: dict[tuple[str, int], float] = {}
        self._half = max(
            text_width(self._order, STATE_FONT) / 2 + 12,
            *(text_width(rows) / 2 + 12 for rows in self.notes.values()),
            *(text_width(self._rows[arrow]) / 2 + 20 for arrow in self._straight.values()),
            *(text_width([box.caption] * (not compact)) / 2 + 20 for box in diagram.boxes),
        )
        self.height = self._stack(None, 0)
        self.routes = [*self._down_the_column(), *self._beside(LEFT), *self._beside(RIGHT)]

    def _flatten(self, box: Box | None) -> Iterator[str]:
        for part in self._diagram.inside(box):
            yield from self._flatten(part) if isinstance(part, Box) else [part]

    def _side(self, arrow: Arrow) -> int:
        """0 for straight down."""
        if arrow.source == ANYWHERE:
            return LEFT
        source = arrow.source.states[0] if isinstance(arrow.source, Box) else arrow.source
        distance = self._order.index(arrow.dest) - self._order.index(source)
        return 0 if distance == 1 and source == arrow.source else LEFT if distance > 0 else RIGHT

    # Heights

    def _stack(self, outer: Box | None, y: float) -> float:
        """Place what lies in a box from `y` downwards, and return where it ends."""
        for index, part in enumerate(self._diagram.inside(outer)):
            if index:
                y += self._gap_above(part)
            y = self._place_box(part, y) if isinstance(part, Box) else self._place_state(part, y)
        return y

    def _gap_above(self, part: str | Box) -> float:
        first = next(self._flatten(part)) if isinstance(part, Box) else part
        arrow = self._straight.get(self._order[self._order.index(first) - 1])
        if self._compact:
            return 5 if isinstance(part, Box) else 10
        return 16 + ROW * (len(self._rows[arrow]) if arrow else 0)

    def _place_box(self, box: Box, top: float) -> float:
        """Its arrows leave above its states if they go up, and below them if they go down."""
        y = top + max(self._take_exits(box, RIGHT, top), 4 if self._compact else 22)
        y = self._stack(box, y)
        y += max(self._take_exits(box, LEFT, y), 4 if self._compact else 10)
        half = max(self.frames[part].right for part in self._diagram.inside(box)) + self._inset
        self.frames[box] = Frame(-half, top, half, y)
        return y

    def _place_state(self, state: str, top: float) -> float:
        """It grows to make room for its arrows, which are centred on each side."""
        needs = {side: self._take_ports(state, side, top) for side in (LEFT, RIGHT)}
        height = max(20 if self._compact else 30 + ROW * len(self.notes[state]), *needs.values())
        for side, need in needs.items():
            self._take_ports(state, side, top + (height - need) / 2)
        self.frames[state] = Frame(-self._half, top, self._half, top + height)
        return top + height

    def _take_ports(self, state: str, side: int, top: float) -> float:
        """Give each arrow on one side its height, in an order that keeps them from crossing."""
        incoming = [a for a, its in self._sides.items() if a.dest == state and its == side]
        arrival = (7 if self._compact else 16) * any(a.source != ANYWHERE for a in incoming)
        used = self._take_exits(state, side, top + arrival * (side == LEFT))
        self._arrives[state, side] = top + arrival / 2 + used * (side == RIGHT)
        for arrow in incoming:
            if arrow.source == ANYWHERE:
                used += self._take_row(arrow, top + arrival + used)
        return arrival + used

    def _take_exits(self, source: str | Box, side: int, top: float) -> float:
        exits = [a for a, its in self._sides.items() if a.source == source and its == side]
        used = 0.0
        for arrow in sorted(exits, key=lambda arrow: -self._order.index(arrow.dest)):
            used += self._take_row(arrow, top + used)
        return used

    def _take_row(self, arrow: Arrow, top: float) -> float:
        margin = 2.5 if self._compact else 7
        self._leaves[arrow] = top + margin + ROW * len(self._rows[arrow])
        return self._leaves[arrow] - top + margin

    # Routes

    def _down_the_column(self) -> Iterator[Route]:
        x = 0 if self._compact else 22 - self._half
        for source, arrow in self._straight.items():
            start, end = self.frames[source].bottom, self.frames[arrow.dest].top
            # The label goes below any box that ends here, and above any that begins.
            y = max(frame.bottom for frame in self.frames.values() if frame.bottom < end)
            rows = self._rows[arrow]
            yield Route(arrow, [(x, start), (x, end)], rows, (x + 9, y + 4 + ROW * len(rows)), 0)

    def _beside(self, side: int) -> Iterator[Route]:
        arrows = [arrow for arrow, its in self._sides.items() if its == side]
        wall = max(frame.right for frame in self.frames.values()) + 8
        clear = wall + max((text_width(self._rows[arrow]) for arrow in arrows), default=0)
        lanes = self._lanes([arrow for arrow in arrows if arrow.source != ANYWHERE], side)
        for arrow in arrows:
            y, dest = self._leaves[arrow], self.frames[arrow.dest].edge(side)
            if arrow.source == ANYWHERE:
                x = side * (clear + _LANE * (max(lanes.values(), default=0) + 1))
                self.anywhere.append(Frame(x - text_width([ANYWHERE]) - 14, y - 10, x, y + 10))
                points = [(x, y), (dest, y)]
            else:
                x = side * (clear + _LANE * lanes[arrow.dest])
                start, end = self.frames[arrow.source].edge(side), self._arrives[arrow.dest, side]
                points = [(start, y), (x, y), (x, end), (dest, end)]
            yield Route(arrow, points, self._rows[arrow], (side * wall, y - 5), side)

    def _lanes(self, arrows: list[Arrow], side: int) -> dict[str, int]:
        """Each destination's lane, counted outwards from 1. A short one runs inside a long one."""
        heights: dict[str, list[float]] = defaultdict(list)
        for arrow in arrows:
            heights[arrow.dest] += [self._leaves[arrow], self._arrives[arrow.dest, side]]
        spans = {dest: (min(ys), max(ys)) for dest, ys in heights.items()}
        lanes: dict[str, int] = {}
        for dest, (top, bottom) in sorted(spans.items(), key=lambda item: item[1][1] - item[1][0]):
            met = [lanes[it] for it in lanes if spans[it][0] <= bottom and top <= spans[it][1]]
            lanes[dest] = max(met, default=0) + 1
        return lanes


def _packed(labels: Iterable[str]) -> list[str]:
    """Short labels share a row. None is broken."""
    rows: list[str] = []
    for label in labels:
        if rows and len(rows[-1]) + len(label) + 2 <= _LABEL_COLUMNS:
            rows[-1] += f", {label}"
        else:
            rows.append(label)
    return rows
