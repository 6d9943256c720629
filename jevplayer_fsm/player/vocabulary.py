"""The table of names from which charts are written, so that a chart cannot import code."""

from functools import cache
from pathlib import Path

from jevplayer_fsm.charts import loader
from jevplayer_fsm.charts.check import any_counterexample
from jevplayer_fsm.charts.effects import Descriptions
from jevplayer_fsm.charts.schema import ChartSet, Vocabulary
from jevplayer_fsm.errors import ChartError
from jevplayer_fsm.player import facts
from jevplayer_fsm.player.actions import DESCRIBED
from jevplayer_fsm.player.guards import FACTS_READ, GUARDS, registered_guards

DESCRIPTIONS = Descriptions(
    actions=DESCRIBED,
    guards=FACTS_READ,
    commands=facts.COMMANDS,
    sightings=facts.SIGHTINGS,
    certainties=facts.CERTAINTIES,
    verdicts=facts.VERDICTS,
    at_first=("match_closed",),
)

VOCABULARY = Vocabulary(DESCRIPTIONS.events(), frozenset(GUARDS), frozenset(DESCRIBED))
"""Our own names."""


@cache
def shipped_charts() -> ChartSet:
    return loader.load_charts(VOCABULARY)


def load_charts(custom: Path | None) -> ChartSet:
    """The shipped charts, with those in a file or a folder in their place. They are not checked."""
    if custom is None:
        return shipped_charts()
    guards = VOCABULARY.guards.union(registered_guards())
    return loader.load_charts(Vocabulary(VOCABULARY.events, guards, VOCABULARY.actions), custom)


def player_charts(custom: Path | None) -> ChartSet:
    """The charts that a player runs, given the `statecharts` setting.

    Edited ones must keep every promise. A test sees to that for the shipped ones.
    """
    charts = load_charts(custom)
    if charts != shipped_charts() and (fault := _fault_in(charts)):
        raise ChartError(f"{custom}: not safe to play with.\n{fault}")
    return charts


@cache  # a study makes a player for each episode
def _fault_in(charts: ChartSet) -> str | None:
    found = any_counterexample(charts, DESCRIPTIONS)
    return str(found) if found else None
