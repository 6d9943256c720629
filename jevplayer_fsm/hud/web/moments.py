"""Turns a run folder into moments: the status as the dashboard would have shown it."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, islice

import msgspec
from msgspec import Struct

from jevplayer_fsm.errors import RecordError
from jevplayer_fsm.player.status import Status
from jevplayer_fsm.player.tally import Tally
from jevplayer_fsm.protocols.world import Traits
from jevplayer_fsm.records import news
from jevplayer_fsm.records.formats import Entry, Step
from jevplayer_fsm.records.reader import Run
from jevplayer_fsm.replay.log import Opening, read_opening, recorded_charts

_MARKS = {
    "death": "death",
    "danger": "reflex",
    "stuck": "reflex",
    "milestone_reached": "milestone",
}
_VERDICTS = ("low_confidence", "fallback_chose")
"""These have no moment of their own, as the decision that they tell of comes next."""


class Moment(Struct):
    status: Status
    mark: str | None
    """`death`, `reflex`, `gated` or `milestone`."""
    picture: str | None
    """A path in the run folder."""
    seen_at: float | None
    """The game time of the map, which is recorded only with a decision."""


class _Scene(Struct):
    """Those details of a step that can be shown."""

    milestone: str | None = None
    inventory: Mapping[str, int] = {}
    gauges: Mapping[str, tuple[float, float]] = {}
    view: Sequence[str] = ()
    picture: str | None = None


class Story:
    """A run from its first event to its last. A run that crashed is told as far as it goes."""

    def __init__(self, run: Run) -> None:
        self.footer = footer = run.footer()
        self.moments: list[Moment] = []
        self._steps = (step for step in run.steps() if not step.is_reflection)
        self._tally = Tally()
        self._news: deque[Entry] = deque(maxlen=news.KEPT)
        self._ticks_per_second = 1
        self._picture: str | None = None
        self._seen_at: float | None = None
        opening = read_opening(run)
        self.charts = recorded_charts(run, opening).main
        try:
            self._status = _first_status(opening)
            self._status.name = footer.player_name if footer else run.folder.resolve().name
            self._tell(islice(run.events(), 1, None))
        except (msgspec.ValidationError, KeyError) as error:
            raise RecordError(f"{run.folder} has a line that cannot be shown: {error}.") from None

    def _tell(self, entries: Iterator[Entry]) -> None:
        # An event that moves several machines has a line for each, with one number.
        for _, group in groupby(entries, lambda entry: entry.details.get("number", object())):
            for entry in (lines := list(group)):
                self._follow(entry)
            entry = lines[0]
            if entry.details.get("taken", True):
                mark = self._apply(entry)
                if news.is_news(entry) and entry.type not in _VERDICTS:
                    self._keep(mark)
        self._keep(None)

    def _follow(self, entry: Entry) -> None:
        status, details = self._status, entry.details
        status.elapsed_seconds = entry.elapsed_seconds
        status.steps = entry.tick
        status.game_seconds = entry.tick / self._ticks_per_second
        if details.get("machine") == "modes":
            status.mode = details["dest"]
        elif details.get("machine") == "lifecycle":
            status.state = details["dest"]
        if news.is_news(entry):
            self._news.append(entry)

    def _apply(self, entry: Entry) -> str | None:
        """Returns the mark that the event earns on the timeline."""
        status, details = self._status, entry.details
        match entry.type:
            case "world_opened":
                traits = msgspec.convert(details, Traits)
                self._ticks_per_second = max(traits.ticks_per_second, 1)
                status.all_milestones, status.legend = traits.milestones, traits.legend
            case "action_chosen" if step := next(self._steps, None):
                self._decide(step)
                return "gated" if step.gated else None
            case "milestone_reached":
                status.milestones = [*status.milestones, details["milestone"]]
            case "danger" | "stuck":
                status.action, status.decided_by = details.get("reflex", "unstick"), "reflex"
            case "danger_passed" | "kill" | "match_ended":
                status.action = status.decided_by = None
            case "death":
                status.deaths += 1
        return _MARKS.get(entry.type)

    def _decide(self, step: Step) -> None:
        status, tally, scene = self._status, self._tally, msgspec.convert(step.details, _Scene)
        tally.add(step)
        status.action, status.decided_by = step.chosen_action, step.decided_by
        status.confidence, status.probabilities = step.confidence, step.probabilities
        status.decisions, status.gated_share = dict(tally.decisions), tally.gated_share
        status.latency_p50_ms, status.latency_p95_ms = tally.latency_ms(50), tally.latency_ms(95)
        status.input_tokens += step.input_tokens
        status.spend_usd = step.spend_usd
        status.milestone, status.inventory = scene.milestone, scene.inventory
        status.gauges, status.view = scene.gauges, scene.view
        self._picture, self._seen_at = scene.picture, status.game_seconds if scene.view else None

    def _keep(self, mark: str | None) -> None:
        status = msgspec.structs.replace(self._status, news=tuple(self._news))
        if not status.all_milestones:  # a match without ticks counts its passes
            status.steps = self._tally.steps
        self.moments.append(Moment(status, mark, self._picture, self._seen_at))


def _first_status(opening: Opening) -> Status:
    return Status(
        uuid="",
        name="",
        state=opening.states["lifecycle"],
        mode=opening.states["modes"],
        role=opening.role,
        world=opening.world,
        provider=opening.provider,
        seed=opening.instance.get("seed"),
        spend_cap_usd=opening.spend_cap_usd,
    )
