"""A diagram as SVG, with no script and no style sheet.

Colours are attributes, which any CSS rule overrides and no content security policy forbids.
"""

import textwrap
from collections.abc import Iterator
from html import escape

from jevplayer_fsm.charts.diagram import ANYWHERE, STAYING, Diagram
from jevplayer_fsm.charts.layout import (
    LABEL_FONT,
    LEFT,
    ROW,
    STATE_FONT,
    Frame,
    Layout,
    Point,
    Route,
    text_width,
)
from jevplayer_fsm.text import printable

_INK, _MUTED, _LINE, _ACCENT, _PAPER = "#1f2937", "#586374", "#7b8798", "#2563eb", "#fff"
_FONT = "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace"
_BOX = f'fill="#64748b" fill-opacity="0.07" stroke="{_LINE}" stroke-dasharray="4 3"'
_STATE = f'fill="#e8f0fe" stroke="{_ACCENT}"'
_CAPTION = f'class="caption" fill="{_MUTED}" font-style="italic"'
_LABEL = 'class="label"'
_HEADING = f'font-size="{STATE_FONT}" font-weight="600"'
_NAME = f'text-anchor="middle" {_HEADING}'
_NOTE = f'class="caption" text-anchor="middle" fill="{_MUTED}"'
_CORNER = 7
_KEY = (
    "Arrows read event [guards]. One from a dashed box leaves each state in it."
    " The dot marks the start."
)


def draw_svg(diagram: Diagram, *, compact: bool) -> str:
    layout = Layout(diagram, compact=compact)
    xs = [x for route in layout.routes for x, _ in route.points]
    for frame in (*layout.frames.values(), *layout.anywhere):
        xs += frame.left, frame.right
    left, right = min(xs), max(xs)
    margin, top, bottom, words = 8, 0, layout.height, []
    if not compact:
        margin, top = 20, -36
        right = max(right, left + max(480, text_width([_heading(diagram)], STATE_FONT)))
        legend = list(_legend(diagram, left, right, bottom + 20))
        words = [_words((left, top + STATE_FONT), _heading(diagram), _HEADING), *legend]
        bottom += 20 + (ROW + 3) * len(legend)
    x, y = left - margin, top - margin
    width, height = right + margin - x, bottom + margin - y
    size, name = f'width="{width:.0f}" height="{height:.0f}"', _text(diagram.chart.name)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" class="chart" data-chart="{name}" {size}'
        f' viewBox="{x:.0f} {y:.0f} {width:.0f} {height:.0f}" font-family="{_FONT}"'
        f' font-size="{LABEL_FONT}" fill="{_INK}" role="img" aria-label="The {name} statechart">',
        f'<rect class="background" x="{x:.0f}" y="{y:.0f}" {size} rx="10" fill="{_PAPER}"/>',
        *_boxes(diagram, layout, captioned=not compact),
        *map(_edge, sorted(layout.routes, key=lambda route: route.arrow.is_main)),
        *_states(diagram, layout),
        *words,
    ]
    return "\n".join(parts) + "\n</svg>\n"


def _heading(diagram: Diagram) -> str:
    return ": ".join(filter(None, (diagram.chart.name, printable(diagram.chart.description, 100))))


def _boxes(diagram: Diagram, layout: Layout, *, captioned: bool) -> Iterator[str]:
    for box in diagram.boxes:
        frame = layout.frames[box]
        corner = frame.right - 8, frame.top + 15
        caption = _words(corner, box.caption, f'text-anchor="end" {_CAPTION}') if captioned else ""
        yield f'<g class="box">{_rect(frame, _BOX)}{caption}</g>'
    for frame in layout.anywhere:
        middle = (frame.left + frame.right) / 2, frame.baseline
        caption = _words(middle, ANYWHERE, f'text-anchor="middle" {_CAPTION}')
        yield f'<g class="box">{_rect(frame, _BOX)}{caption}</g>'


def _states(diagram: Diagram, layout: Layout) -> Iterator[str]:
    for state in diagram.chart.states:
        frame = layout.frames[state.name]
        is_initial = state.name == diagram.chart.initial
        dot = f'<circle cx="{frame.left + 8:.0f}" cy="{frame.top + 8:.0f}" r="3.5"/>'
        notes = layout.notes[state.name]
        y = frame.baseline - ROW * len(notes) / 2
        name = _words((0, y), state.name, _NAME)
        name += "".join(_words((0, y + 1 + ROW * n), row, _NOTE) for n, row in enumerate(notes, 1))
        yield (
            f'<g class="state" data-state="{_text(state.name)}">'
            f"<title>{_text(state.description)}</title>"
            f"{_rect(frame, _STATE)}{dot * is_initial}{name}</g>"
        )


def _edge(route: Route) -> str:
    points = [complex(*point) for point in route.points]
    tip = points[-1]
    heading = _towards(points[-2], tip)
    base = tip - 7 * heading
    path = f"M{_pair(points[0])}"
    for before, corner, after in zip(points, points[1:], points[2:], strict=False):
        entry, leaving = (corner + _CORNER * _towards(corner, end) for end in (before, after))
        path += f"L{_pair(entry)}Q{_pair(corner)} {_pair(leaving)}"
    head = " ".join(map(_pair, (tip, base + 4j * heading, base - 4j * heading)))
    x, y = route.label_at
    font = f'{_LABEL} text-anchor="end"' if route.side == LEFT else _LABEL
    words = [_words((x, y - ROW * up), row, font) for up, row in enumerate(reversed(route.rows))]
    kind = f'class="edge" color="{_LINE}"'
    if route.arrow.is_main:
        kind = f'class="edge main" color="{_ACCENT}" stroke-width="2.2"'
    return (
        f"<g {kind}><title>{_text(', '.join(route.arrow.labels))}</title>"
        f'<path d="{path}L{_pair(base)}" fill="none" stroke="currentColor"/>'
        f'<polygon points="{head}" fill="currentColor"/>{"".join(reversed(words))}</g>'
    )


def _legend(diagram: Diagram, left: float, right: float, top: float) -> Iterator[str]:
    columns = int((right - left) / text_width("x")) - 3
    key = _KEY + " The usual course is bold." * bool(diagram.chart.main_path)
    rows = [(0, row, _CAPTION) for row in textwrap.wrap(key, columns)]
    if diagram.staying():
        rows += [(0, "", _LABEL), (0, STAYING, f'{_LABEL} font-weight="600"')]
    for place in diagram.staying():
        wrapped = textwrap.wrap(place, columns)
        rows += [(16 * bool(index), row, _LABEL) for index, row in enumerate(wrapped)]
    for index, (indent, row, font) in enumerate(rows, 1):
        yield _words((left + indent, top + (ROW + 3) * index - 4), row, font)


def _towards(start: complex, end: complex) -> complex:
    return (end - start) / abs(end - start)


def _pair(point: complex) -> str:
    return f"{point.real:.0f},{point.imag:.0f}"


def _rect(frame: Frame, paint: str) -> str:
    size = f'width="{frame.right - frame.left:.0f}" height="{frame.bottom - frame.top:.0f}"'
    return f'<rect x="{frame.left:.0f}" y="{frame.top:.0f}" {size} rx="{_CORNER}" {paint}/>'


def _words(point: Point, text: str, font: str) -> str:
    return f'<text x="{point[0]:.0f}" y="{point[1]:.0f}" {font}>{_text(text)}</text>'


def _text(text: str) -> str:
    return escape(printable(text))
