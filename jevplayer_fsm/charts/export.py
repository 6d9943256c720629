"""A chart in other people's formats."""

import json
import re
import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from jevplayer_fsm.charts.diagram import ANYWHERE, STAYING, Arrow, Box, Diagram
from jevplayer_fsm.charts.schema import Chart, Transition
from jevplayer_fsm.charts.svg import draw_svg
from jevplayer_fsm.text import printable

# Mermaid's keywords, and the keys that we give to what is not a state.
_TAKEN_IN_MERMAID = re.compile(
    r"(state|note|class|classdef|style|scale|click|href|default|root|any_state|staying_put|box\d+)_*",
    re.IGNORECASE,
)


def to_svg(chart: Chart, *, compact: bool = False) -> str:
    """`compact` leaves out the labels. docs/statecharts.md lists the classes that CSS can style."""
    return draw_svg(Diagram(chart), compact=compact)


def to_mermaid(chart: Chart) -> str:
    diagram = Diagram(chart)
    keys: dict[str | Box, str] = {
        name: f"{name}_" if _TAKEN_IN_MERMAID.fullmatch(name) else name
        for name in chart.state_names
    }
    keys |= {ANYWHERE: "any_state"} | {box: box.key for box in diagram.boxes}

    def contents(box: Box | None) -> Iterator[str]:
        for part in diagram.inside(box):
            if isinstance(part, Box):
                yield f'state "{_mermaid_text(part.caption)}" as {keys[part]} {{'
                yield from (f"    {line}" for line in contents(part))
                yield "}"
            else:
                yield part if keys[part] == part else f'state "{part}" as {keys[part]}'

    lines = [*contents(None), f"[*] --> {keys[chart.initial]}"]
    if diagram.has_anywhere:
        lines.append(f'state "{ANYWHERE}" as {keys[ANYWHERE]}')
    for arrow in diagram.arrows:
        label = "<br>".join(map(_mermaid_text, arrow.labels))
        lines.append(f"{keys[arrow.source]} --> {keys[arrow.dest]}: {label}")
    if staying := diagram.staying():
        lines.append(f'state "{STAYING}" as staying_put')
        lines += [f"staying_put: {_mermaid_text(row)}" for row in staying]
    return "stateDiagram-v2\n" + "".join(f"    {line}\n" for line in lines)


def _mermaid_text(text: str) -> str:
    return "".join(c if c.isalnum() or c in " _,[]—" else f"#{ord(c)};" for c in printable(text))


def to_dot(chart: Chart) -> str:
    diagram = Diagram(chart)
    staying = diagram.staying()
    legend = _dot_rows(["", STAYING, *staying] if staying else [])
    lines = [
        "graph [compound=true newrank=true ranksep=0.25 nodesep=0.4]",
        f"graph [fontname=Helvetica fontsize=11 labeljust=l label={legend}]",
        'node [shape=box style="rounded,filled" fillcolor=aliceblue fontname=Helvetica]',
        "edge [color=gray45 fontname=Helvetica fontsize=10]",
        '"the start" [shape=point width=0.12 fillcolor=black]',
        *_dot_contents(diagram, None),
        *[f'"{ANYWHERE}" [style="rounded,dashed"]'] * diagram.has_anywhere,
        f'"the start" -> "{chart.initial}"',
        *(_dot_arrow(arrow, chart.state_names) for arrow in diagram.arrows),
    ]
    return "digraph {\n" + textwrap.indent("\n".join(lines), "  ") + "\n}\n"


def _dot_contents(diagram: Diagram, box: Box | None) -> Iterator[str]:
    for part in diagram.inside(box):
        if isinstance(part, Box):
            yield f"subgraph cluster_{part.key} {{"
            yield f'  graph [label={_dot_rows([part.caption])} style="rounded,dashed" margin=20]'
            yield from (f"  {line}" for line in _dot_contents(diagram, part))
            yield "}"
        else:
            yield f'"{part}"'


def _dot_arrow(arrow: Arrow, order: Sequence[str]) -> str:
    """Graphviz ranks states by their arrows. So one that goes back up is written head first."""
    source, dest = arrow.source, arrow.dest
    rank = {name: index for index, name in enumerate(order)} | {ANYWHERE: -1}
    members = source.states if isinstance(source, Box) else [source]
    nearest = min(members, key=lambda name: abs(rank[name] - rank[dest]))
    goes_up = rank[nearest] > rank[dest]
    attributes = [f"label={_dot_rows([f' {label}  ' for label in arrow.labels])}"]
    if isinstance(source, Box):
        # The arrow is drawn from a state, and cut off at the box around it.
        attributes.append(f"{'lhead' if goes_up else 'ltail'}=cluster_{source.key} minlen=2")
    if arrow.is_main:
        attributes.append("color=royalblue penwidth=2.2")
    if rank[dest] == rank[nearest] + 1:
        attributes.append("weight=8")
    if goes_up:
        return f'"{dest}" -> "{nearest}" [dir=back {" ".join(attributes)}]'
    return f'"{nearest}" -> "{dest}" [{" ".join(attributes)}]'


def _dot_rows(rows: Sequence[str]) -> str:
    """A string of rows set flush left."""
    escaped = (printable(row).replace("\\", "\\\\").replace('"', '\\"') for row in rows)
    return '"' + "".join(f"{row}\\l" for row in escaped) + '"'


def to_xstate(chart: Chart) -> str:
    """The configuration for XState 5's `createMachine`. It is flat, so states keep their names."""
    # XState asks a state before the root, so only events that are alike everywhere go there.
    local = {line.trigger for line in chart.transitions if not chart.is_everywhere(line)}

    def handlers(state: str | None) -> dict[str, list[dict[str, Any]]]:
        on = defaultdict(list)
        for line in chart.transitions:
            if state in (chart.sources(line) if line.trigger in local else [None]):
                on[line.trigger].append(_xstate_transition(line, state))
        return on

    states = {
        it.name: _filled(
            description=it.description, entry=it.on_enter, exit=it.on_exit, on=handlers(it.name)
        )
        for it in chart.states
    }
    machine = _filled(
        id=chart.name,
        description=chart.description,
        initial=chart.initial,
        on=handlers(None),
        states=states,
    )
    return json.dumps(machine, indent=2) + "\n"


def _xstate_transition(line: Transition, source: str | None) -> dict[str, Any]:
    # JSON cannot hold XState's `and()` and `not()`, so a compound guard is one named guard.
    return _filled(
        target=line.dest and (line.dest if source else f".{line.dest}"),
        guard=" && ".join([*line.conditions, *(f"!{guard}" for guard in line.unless)]),
        actions=line.before + line.after,
        reenter=source and line.dest == source,
        description=line.description,
    )


def _filled(**fields: object) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value}


EXPORTS: dict[str, Callable[[Chart], str]] = {
    "mermaid": to_mermaid,
    "dot": to_dot,
    "svg": to_svg,
    "xstate": to_xstate,
}
