"""Explores everything that the charts let happen, and finds the shortest way to break a promise."""

from collections.abc import Callable, Collection, Container, Iterator, Mapping
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from msgspec import Struct

from jevplayer_fsm.charts import promises
from jevplayer_fsm.charts.effects import HELD, Descriptions
from jevplayer_fsm.charts.promises import ONWARD, PROMISES, STOP, Debts
from jevplayer_fsm.charts.schema import IN_STATE, Chart, ChartSet
from jevplayer_fsm.charts.simulation import Firing, Move, Simulation, Situation
from jevplayer_fsm.errors import ChartError

MAX_SITUATIONS = 20_000

_ORIGINS = {
    "command": "a command",
    "sighting": "seen in the game",
    "work": "from the work under way",
    "action": "fired by an action",
}
_SHOWN_FACTS = ("has_body", "is_autonomous", "reflects_with_model", "has_coach")
_GIVING_UP = ("kill", "stop", "reset")

_Way = tuple[Firing, ...]


class Counterexample(Struct, frozen=True):
    promise: str
    firings: _Way
    outcome: str

    @property
    def events(self) -> list[str]:
        return [firing.event for firing in self.firings]

    def __str__(self) -> str:
        rows = [f"Broken: {self.promise}."]
        for number, (event, origin, before, after) in enumerate(self.firings, 1):
            note = _ORIGINS[origin]
            if "match" in after.facts - before.facts:
                note += "".join(f"; {fact}" for fact in _SHOWN_FACTS if fact in after.facts)
            place = ", ".join((after.state, after.mode, *after.states[2:]))
            rows.append(f"  {number:>2}. {event:<25} -> {place:<42} ({note})")
        return "\n".join([*rows, f"  {self.outcome}"])


class Findings(Struct, frozen=True):
    situations: int
    counterexamples: list[Counterexample]
    """At most one for each promise."""
    dead_lines: list[str]
    """The transitions that nothing can bring about, as when an earlier line always wins."""


def check(charts: ChartSet, player: Descriptions) -> Findings:
    """Raises `ChartError` if the charts cannot be explored."""
    searches = list(_searches(charts, player))
    shortest: dict[str, Counterexample] = {}
    for search in searches:
        for found in search.run():
            best = shortest.setdefault(found.promise, found)
            if 0 < len(found.firings) < len(best.firings):
                shortest[found.promise] = found
    taken = set().union(*(search.simulation.taken for search in searches))
    return Findings(
        situations=sum(len(search.ways) for search in searches),
        counterexamples=[shortest[promise] for promise in PROMISES if promise in shortest],
        dead_lines=[
            f"{chart.name}: transitions[{index}] ({line.trigger})"
            for chart in charts
            for index, line in enumerate(chart.transitions)
            if (chart.name, line) not in taken
        ],
    )


def any_counterexample(charts: ChartSet, player: Descriptions) -> Counterexample | None:
    """Quicker than `check` on charts that break a promise, as it stops at the first."""
    return next((found for search in _searches(charts, player) for found in search.run()), None)


def _searches(charts: ChartSet, player: Descriptions) -> Iterator["_Search"]:
    """One for each small machine, with the main two and any whose state a guard among them names.

    All at once would multiply the situations for nothing: the small ones do not bear on each other.
    """
    for chart in charts:
        for misfit in promises.misfits(chart, player):
            raise ChartError(f"the {chart.name} chart: {misfit}")
    own_events = tuple(sorted(charts.own_events))
    groups = (_with_those_read([*charts.main, small], charts) for small in charts.small)
    for group in dict.fromkeys(groups) or [charts]:
        yield _Search(Simulation(group, player, own_events), player)


def _with_those_read(group: list[Chart], charts: ChartSet) -> ChartSet:
    owners = {IN_STATE + label: machine for label, (machine, _) in charts.places.items()}
    for chart in group:
        read = {charts.by_name[owners[guard]] for guard in chart.guards if guard in owners}
        group += read.difference(group)
    return ChartSet.of(group)


class _Node(NamedTuple):
    situation: Situation
    debts: Debts


_Edges = Mapping[_Node, list[tuple[Move, _Node]]]


class _Search:
    """Dijkstra's search, in which the length of a way is its number of events."""

    def __init__(self, simulation: Simulation, player: Descriptions) -> None:
        self.simulation = simulation
        self.ways: dict[_Node, _Way] = {_Node(simulation.start, Debts()): ()}
        self._player = player
        self._edges: dict[_Node, list[tuple[Move, _Node]]] = {}

    def run(self) -> Iterator[Counterexample]:
        turn = count()
        waiting = [(0, next(turn), node) for node in self.ways]
        while waiting:
            *_, node = heappop(waiting)
            if node in self._edges:
                continue
            yield from self._explore(node)
            for move, after in self._edges[node]:
                length = len(self.ways[node]) + len(move.firings)
                if after not in self.ways or length < len(self.ways[after]):
                    self.ways[after] = self.ways[node] + move.firings
                    heappush(waiting, (length, next(turn), after))
            if len(self.ways) > MAX_SITUATIONS:
                raise ChartError(f"the charts allow more than {MAX_SITUATIONS} situations.")
        yield from self._lost_stops()
        yield from self._circles()
        yield from self._endless_holds()
        if not any("perform" in node.situation.work for node in self.ways):
            outcome = "No sequence of events leads to an action being performed."
            yield Counterexample(ONWARD, (), outcome)

    def _explore(self, node: _Node) -> Iterator[Counterexample]:
        now, way = node.situation, self.ways[node]
        edges = self._edges[node] = []
        for promise, outcome in promises.faults_at_rest(now, node.debts, self.simulation):
            yield Counterexample(promise, way, outcome)
        moves = list(self.simulation.moves(now))
        for move in moves:
            if move.is_endless:
                outcome = "Actions fire these events without end."
                yield Counterexample(ONWARD, way + move.firings[:6], outcome)
                continue
            debts = node.debts
            for index, firing in enumerate(move.firings, 1):
                debts = debts.after(firing)
                for promise, outcome in promises.faults_in(firing):
                    yield Counterexample(promise, way + move.firings[:index], outcome)
            edges.append((move, _Node(move.after, debts)))
        if not promises.may_wait(now, self.simulation):
            if not any(map(self._is_lifecycles, now.work)):
                yield Counterexample(
                    ONWARD, way, f"No work is under way that could end {now.state}."
                )
            elif not any(_is_sure(move) and self._is_lifecycles(move.ends) for move in moves):
                yield Counterexample(ONWARD, way, f"Nothing is left that could end {now.state}.")

    def _is_lifecycles(self, work: str | None) -> bool:
        """What the tick reports belongs to no work, and counts too."""
        return work is None or self._player.actions[work].machine == "lifecycle"

    def _lost_stops(self) -> Iterator[Counterexample]:
        """A stop is safe if, left alone, the player reaches idle however its work ends."""
        edges = self._only(lambda move: bool(move.ends and self._is_lifecycles(move.ends)))
        owing = [node for node in self.ways if node.debts.stop]
        for way, is_circle in self._ways_to_stay_among(owing, edges, or_halt=True):
            fate = "goes round without end" if is_circle else "waits there for ever"
            yield Counterexample(STOP, way, f"The player {fate}.")

    def _circles(self) -> Iterator[Counterexample]:
        """Where nothing goes wrong, and yet the game never moves on."""
        edges = self._only(lambda it: _is_sure(it) and not any(c.takes_time for c in it.causes))
        for way, _ in self._ways_to_stay_among(list(self.ways), edges, or_halt=False):
            yield Counterexample(
                ONWARD, way, "The player goes round without end, and plays no more."
            )

    def _ways_to_stay_among(
        self, nodes: list[_Node], edges: _Edges, *, or_halt: bool
    ) -> Iterator[tuple[_Way, bool]]:
        """Each way of never leaving the nodes, and whether it ends in a circle or in a halt."""
        left = _settled(
            nodes,
            lambda node, left: (
                (or_halt and not edges[node]) or any(after in left for _, after in edges[node])
            ),
        )
        for node in left:
            way, seen = self.ways[node], set()
            while node not in seen and edges[node]:
                seen.add(node)
                move, node = next(edge for edge in edges[node] if edge[1] in left)
                way += move.firings
            yield way, node in seen

    def _endless_holds(self) -> Iterator[Counterexample]:
        """Held play must be able to go on, with nothing given up and no luck in the game."""

        def is_a_way_on(move: Move) -> bool:
            first = move.firings[0]
            return _is_sure(move) or (first.origin == "command" and first.event not in _GIVING_UP)

        edges = self._only(is_a_way_on)
        held = [
            node for node in self.ways if self.simulation.known(node.situation) >= {HELD, "ticking"}
        ]
        for node in _settled(held, lambda it, left: all(after in left for _, after in edges[it])):
            outcome = "Play is held, and no event but kill or stop can come that would end that."
            yield Counterexample(ONWARD, self.ways[node], outcome)

    def _only(self, wanted: Callable[[Move], bool]) -> _Edges:
        return {node: [it for it in edges if wanted(it[0])] for node, edges in self._edges.items()}


def _settled(
    nodes: list[_Node], stays: Callable[[_Node, Container[_Node]], bool]
) -> Collection[_Node]:
    """The most nodes that can all stay, when each one's staying depends on the others'."""
    left = dict.fromkeys(nodes)
    while len(kept := dict.fromkeys(node for node in left if stays(node, left))) < len(left):
        left = kept
    return left


def _is_sure(move: Move) -> bool:
    return move.is_certain and not any(cause.is_mishap for cause in move.causes)
