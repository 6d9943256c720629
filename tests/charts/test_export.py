import json
import re
import shutil
import subprocess
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest
from msgspec.structs import replace

from jevplayer_fsm.charts.diagram import ANYWHERE, Box, Diagram
from jevplayer_fsm.charts.export import to_dot, to_mermaid, to_svg, to_xstate
from jevplayer_fsm.charts.layout import Layout
from jevplayer_fsm.charts.schema import Chart, Group, State, Transition
from jevplayer_fsm.player.vocabulary import shipped_charts

DOCS = Path(__file__).parents[2] / "docs"
MODES, LIFECYCLE = shipped_charts().main
TRICKY = '</text><script>"a" \\ & {b}; #c\n-->'
AWKWARD = Chart(
    name="modes",
    description=TRICKY,
    initial="note",
    states=tuple(State(name, TRICKY) for name in ("note", "box0", "any_state", "graph")),
    groups=(Group(TRICKY, ("note", "any_state")),),
    transitions=(
        Transition("kill", "*", "graph"),
        Transition("danger", ("note", "any_state"), "box0"),
        Transition("stuck", ("box0", "any_state"), "note"),
        Transition("resume", "graph", "any_state"),
    ),
)
every_chart = pytest.mark.parametrize(
    "chart", [*shipped_charts(), AWKWARD], ids=[*shipped_charts().by_name, "awkward"]
)


@pytest.mark.parametrize("chart", list(shipped_charts()), ids=lambda chart: chart.name)
def test_the_diagrams_in_the_docs_are_current(chart):
    assert (DOCS / f"{chart.name}.svg").read_text("utf-8") == to_svg(chart), "Run scripts/diagrams."


@every_chart
def test_the_arrows_stand_for_exactly_the_changes_of_state(chart):
    def states(source):
        if source == ANYWHERE:
            return chart.state_names
        return source.states if isinstance(source, Box) else [source]

    drawn = {
        (state, label.replace("else, ", "").removesuffix(" [else]"), arrow.dest)
        for arrow in Diagram(chart).arrows
        for state in states(arrow.source)
        for label in arrow.labels
        if state != arrow.dest
    }
    written = {
        (state, f"{line.trigger} [{guards}]".removesuffix(" []"), line.dest)
        for line in chart.transitions
        for guards in [", ".join([*line.conditions, *(f"not {it}" for it in line.unless)])]
        for state in chart.sources(line)
        if line.dest not in (None, state)
    }
    assert drawn == written


@pytest.mark.parametrize("export", [to_mermaid, to_dot, to_svg, to_xstate])
def test_from_any_state_is_drawn_once(export):
    assert len(re.findall(r"(?<!<title>)\bkill\b", export(MODES))) == 1


@every_chart
@pytest.mark.parametrize("compact", [False, True])
def test_no_two_states_overlap_and_a_box_holds_just_its_own(chart, compact):
    diagram = Diagram(chart)
    frames = Layout(diagram, compact=compact).frames
    for one, other in combinations((frames[name] for name in chart.state_names), 2):
        assert one.bottom < other.top or other.bottom < one.top
    for box in diagram.boxes:
        _, top, _, bottom = frames[box]
        assert tuple(it for it in chart.state_names if top < frames[it].top < bottom) == box.states


@every_chart
def test_the_svg_marks_each_state_and_keeps_text_as_text(chart):
    elements = list(ElementTree.fromstring(to_svg(chart)).iter())
    assert tuple(filter(None, (it.get("data-state") for it in elements))) == chart.state_names
    assert not any(it.tag.endswith("script") for it in elements)


@every_chart
@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_reads_the_dot(chart):
    result = subprocess.run(["dot", "-Tjson"], input=to_dot(chart).encode(), capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")
    graph = json.loads(result.stdout)
    assert set(chart.state_names) <= {node["name"] for node in graph["objects"]}
    assert len(graph["edges"]) == len(Diagram(chart).arrows) + 1


def test_mermaid_gets_other_keys_for_names_that_it_would_misread():
    lines = [line.strip() for line in to_mermaid(AWKWARD).splitlines()]
    assert {'state "note" as note_', "any_state --> graph: kill"} <= set(lines)
    assert "graph --> any_state_: resume" in lines
    assert "<script>" not in to_mermaid(AWKWARD)


def test_xstate_gets_the_lines_of_an_event_in_order():
    machine = json.loads(to_xstate(LIFECYCLE))
    assert machine["states"]["waiting_for_turn"]["on"]["forward_pass"] == [
        {"target": "waiting_for_observation", "guard": "has_body && !in_DISABLED"},
        {"target": "pulling_messages", "guard": "!in_DISABLED"},
    ]
    assert json.loads(to_xstate(MODES))["on"]["kill"] == [{"target": ".DISABLED"}]


def test_xstate_keeps_a_wildcard_ahead_of_a_later_line():
    late = Transition("kill", "reflex", "goal")
    machine = json.loads(to_xstate(replace(MODES, transitions=(*MODES.transitions, late))))
    assert machine["states"]["reflex"]["on"]["kill"] == [{"target": "DISABLED"}, {"target": "goal"}]
