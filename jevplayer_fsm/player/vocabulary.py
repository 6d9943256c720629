"""The fixed table of names from which charts are written, so that a chart cannot import code."""

from functools import cache
from pathlib import Path

from jevplayer_fsm.charts.check import Verdict, check
from jevplayer_fsm.charts.loader import load_charts
from jevplayer_fsm.charts.schema import Charts, Vocabulary
from jevplayer_fsm.errors import ChartError
from jevplayer_fsm.player.actions import ACTIONS
from jevplayer_fsm.player.effects import COMMANDS, EFFECTS, FAULTS, VERDICTS
from jevplayer_fsm.player.guards import GUARDS

RESULTS = (
    *("configured", "configuration_failed", "observed", "messages_pulled", "input_prepared"),
    *("action_chosen", "answer_dropped", "action_performed", "pass_failed", "reflected"),
    *("reflection_failed", "halted", "uploaded", "upload_failed", "match_ended", "crashed"),
)
SIGHTINGS = (
    *("skill_succeeded", "skill_failed", "situation_changed", "danger", "danger_passed"),
    *("stuck", "loop_detected", "death", "body_lost", "body_returned", "game_over"),
)

VOCABULARY = Vocabulary(
    events=frozenset(COMMANDS + RESULTS + VERDICTS + FAULTS + SIGHTINGS),
    guards=frozenset(GUARDS),
    actions=frozenset(ACTIONS),
)


@cache
def shipped_charts() -> Charts:
    return load_charts(VOCABULARY)


def check_charts(charts: Charts) -> Verdict:
    return check(charts, EFFECTS)


def player_charts(custom: Path | None) -> Charts:
    """The charts that a player runs, given the `statecharts` setting.

    Edited ones must keep every promise. A test sees to that for the shipped ones.
    """
    if custom is None:
        return shipped_charts()
    charts = load_charts(VOCABULARY, custom)
    if charts != shipped_charts() and (breaches := check_charts(charts).breaches):
        raise ChartError("\n".join([f"{custom}: not safe to play with.", *map(str, breaches)]))
    return charts
