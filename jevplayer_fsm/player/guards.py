"""The guards that a chart may name. Each reads the player, and changes nothing."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from importlib.metadata import EntryPoint, entry_points

from jevplayer_fsm.charts.machines import Event
from jevplayer_fsm.charts.schema import IN_STATE, ChartSet
from jevplayer_fsm.errors import ChartError, ProviderRefused, SpendCapReached, explain
from jevplayer_fsm.player.engine import Engine, Guard
from jevplayer_fsm.player.status import Status

FAILED_PASSES = ("failed_once", "keeps_failing")
"""The facts that failed passes in a row set, one by one."""

PackageGuard = Callable[[Status, Mapping[str, object]], bool]

GUARDS: dict[str, Guard] = {}
FACTS_READ: dict[str, str | None] = {}
"""The fact from which `chart check` takes each guard's answer. With `None`, it tries both."""


def guard(reads: str | None) -> Callable[[Guard], Guard]:
    def register(function: Guard) -> Guard:
        GUARDS[function.__name__], FACTS_READ[function.__name__] = function, reads
        return function

    return register


@guard("has_body")
def has_body(player: Engine, event: Event) -> bool:
    return player.match.assignment.role == "defuser"


@guard("is_autonomous")
def is_autonomous(player: Engine, event: Event) -> bool:
    return player.match.assignment.autonomous


@guard("reflects_with_model")
def reflects_with_model(player: Engine, event: Event) -> bool:
    return player.match.reflects_with_model


@guard("has_coach")
def has_coach(player: Engine, event: Event) -> bool:
    return player.match.coach is not None


@guard("stop_requested")
def stop_requested(player: Engine, event: Event) -> bool:
    return player.match.stop_request is not None


@guard("match_closed")
def match_closed(player: Engine, event: Event) -> bool:
    return player.current is None


@guard("in_model_ready")
def model_available(player: Engine, event: Event) -> bool:
    return player.state_of("model") == "ready"


@guard(None)
def keeps_failing(player: Engine, event: Event) -> bool:
    """This is the third pass in a row to fail."""
    return player.match.failed_passes >= len(FAILED_PASSES)


@guard(None)
def fault_is_final(player: Engine, event: Event) -> bool:
    """Calling the model again cannot help."""
    return isinstance(event.payload, ProviderRefused | SpendCapReached)


@cache
def registered_guards() -> dict[str, EntryPoint]:
    """Those of installed packages. None of them takes the place of one of ours."""
    points = entry_points(group="jevplayer.guards")
    return {it.name: it for it in points if it.name not in GUARDS}


def guards_for(charts: ChartSet) -> dict[str, Guard]:
    """Ours, and the packages' that these charts name. No other package is imported."""
    ours = GUARDS.keys() | {IN_STATE + label for label in charts.places}
    theirs = {name for chart in charts for name in chart.guards} - ours
    return GUARDS | {name: partial(_ask, _load(name)) for name in theirs}


def _load(name: str) -> PackageGuard:
    try:
        function: PackageGuard = registered_guards()[name].load()
    except Exception as error:
        raise ChartError(f"The guard {name} cannot be loaded. {explain(error)}") from error
    return function


def _ask(function: PackageGuard, player: Engine, event: Event) -> bool:
    return function(player.status(), dict(event.details))
