"""Boils a chart down to what is worth drawing, the same for every format.

States that share a way out go in a box, and one arrow leaves the box. "From any state" is one arrow
too. Lines with the same two ends share an arrow. What changes no state is listed apart.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import pairwise

from msgspec import Struct

from jevplayer_fsm.charts.schema import Chart, Transition

ANYWHERE = "any state"
"""Stands for every state. No state can have a space in its name."""
STAYING = "Handled without a change of state"


class Box(Struct, frozen=True):
    """An arrow that leaves a box leaves each state inside it."""

    key: str
    caption: str
    states: tuple[str, ...]


class Arrow(Struct, frozen=True):
    source: str | Box
    dest: str
    labels: tuple[str, ...]
    is_main: bool


class Diagram:
    def __init__(self, chart: Chart) -> None:
        self.chart = chart
        self.boxes = self._nest()
        """The largest first. Any two are nested or apart."""
        self.arrows = list(self._merge())

    @property
    def has_anywhere(self) -> bool:
        return any(arrow.source == ANYWHERE for arrow in self.arrows)

    def inside(self, box: Box | None) -> list[str | Box]:
        """What lies directly in a box, or outside them all, in the order of the chart's states."""
        return self._cover(box.states if box else self.chart.state_names, within=box)

    def staying(self) -> list[str]:
        """A row for each place in which events are handled without leaving it."""
        places = defaultdict(list)
        for line in self.chart.transitions:
            sources = self.chart.sources(line)
            if line.dest is None and self.chart.is_everywhere(line):
                places[ANYWHERE].append(self._label(line, sources))
            elif line.dest is None:
                parts = self._cover(sources)
                names = (part.caption if isinstance(part, Box) else part for part in parts)
                places[", ".join(names)].append(self._label(line, sources))
            elif line.dest in sources and not self.chart.is_everywhere(line):
                places[line.dest].append(self._label(line, [line.dest]))
        rows = (f"in {place} — {', '.join(labels)}" for place, labels in places.items())
        return sorted(rows, key=str.casefold)

    def _nest(self) -> list[Box]:
        chart = self.chart
        captions = {frozenset(group.states): group.name for group in chart.groups}
        shared = dict.fromkeys(
            frozenset(chart.sources(line))
            for line in chart.transitions
            if line.dest and line.dest not in chart.sources(line)
        )
        boxes: list[Box] = []
        for members in sorted(shared, key=len, reverse=True):
            fits = all(members < set(box.states) or members.isdisjoint(box.states) for box in boxes)
            if fits and len(members) > 1:
                states = tuple(name for name in chart.state_names if name in members)
                caption = captions.get(members, f"group {len(boxes) + 1}")
                boxes.append(Box(f"box{len(boxes)}", caption, states))
        return boxes

    def _cover(self, states: Collection[str], within: Box | None = None) -> list[str | Box]:
        """The fewest boxes and single states that make up `states`."""
        whole = [box for box in self.boxes if box is not within and set(box.states) <= set(states)]
        parts = (next((box for box in whole if state in box.states), state) for state in states)
        return list(dict.fromkeys(parts))

    def _merge(self) -> Iterator[Arrow]:
        labels: dict[tuple[str | Box, str], list[str]] = defaultdict(list)
        for line in self.chart.transitions:
            sources = self.chart.sources(line)
            if line.dest and self.chart.is_everywhere(line):
                labels[ANYWHERE, line.dest].append(self._label(line, sources))
            elif line.dest:
                for part in self._cover([source for source in sources if source != line.dest]):
                    states = part.states if isinstance(part, Box) else [part]
                    labels[part, line.dest].append(self._label(line, states))
        main = set(pairwise(self.chart.main_path))
        for ends, texts in labels.items():
            yield Arrow(*ends, tuple(texts), ends in main)

    def _label(self, line: Transition, states: Collection[str]) -> str:
        """`event [guards]`. A line that an earlier one may forestall begins with `else`."""
        earlier = self.chart.transitions[: self.chart.transitions.index(line)]
        rivals = [self.chart.sources(other) for other in earlier if other.trigger == line.trigger]
        has_rival = set(states) <= set().union(*rivals)
        guards = ["else"] * has_rival + [*line.conditions, *(f"not {it}" for it in line.unless)]
        return f"{line.trigger} [{', '.join(guards)}]" if guards else line.trigger
