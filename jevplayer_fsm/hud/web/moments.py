"""Turns a run folder into moments: the status as the dashboard would have shown it."""

from collections import Counter, deque
from collections.abc import Iterator
from itertools import groupby, islice

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from jevplayer_fsm.errors import RecordError
from jevplayer_fsm.player.display import describe
from jevplayer_fsm.player.facts import FAULTS
from jevplayer_fsm.player.status import Notice, Status
from jevplayer_fsm.player.tally import Tally
from jevplayer_fsm.protocols.world import Traits
from jevplayer_fsm.records import news
from jevplayer_fsm.records.formats import VIEW_NOTE, Entry, Footer, Scene, Step
from jevplayer_fsm.records.reader import Run
from jevplayer_fsm.replay.log import Opening, read_opening, recorded_charts
from jevplayer_fsm.text import words

_VERDICTS = ("low_confidence", "fallback_chose")
"""These have no moment of their own, as the decision that they tell of comes next."""
_BODY = {"death": "dead", "body_returned": "alive"}
"""Version 0.1 had no body chart."""
_CUT_SHORT = Notice("The record ends here", "What happened after this is not known.")


class Mark(Struct):
    kind: str
    """`death`, `reflex`, `gated` or `milestone`."""
    label: str


class Moment(Struct):
    status: Status
    mark: str | None
    label: str
    """What the mark stands for."""
    picture: str | None
    """A path in the run folder."""
    seen_at: float | None
    """The game time of the map and the vitals, which are not recorded at every moment."""


class _Pictured(Struct):
    picture: str | None = None


class Story:
    """A run from its first event to its last. A run that crashed is told as far as it goes."""

    def __init__(self, run: Run) -> None:
        self.footer = footer = run.footer()
        self.flaw = _flaw(run, footer)
        """Why the run is not whole."""
        self.moments: list[Moment] = []
        self._steps = (step for step in run.steps() if not step.is_reflection)
        self._tally = Tally()
        self._faults: Counter[str] = Counter()
        self._news: deque[Entry] = deque(maxlen=news.KEPT)
        self._ticks_per_second = 1
        self._picture: str | None = None
        self._seen_at: float | None = None
        opening = read_opening(run)
        self.charts = recorded_charts(run, opening).main
        try:
            self._scenes = _recorded_scenes(run)
            self._status = _first_status(opening)
            self._status.name = footer.player_name if footer else run.folder.resolve().name
            self._tell(islice(run.events(), 1, None))
        except (msgspec.ValidationError, KeyError) as error:
            raise RecordError(f"{run.folder} has a line that cannot be shown: {error}.") from None

    def shown(self, index: int) -> Status:
        """The status at a moment, with its display."""
        status, footer = self.moments[index].status, self.footer
        is_last = index == len(self.moments) - 1
        if is_last and footer and status.state == "idle":
            status = replace(status, last_run={**footer.final_state, "error": footer.crash_reason})
        display = describe(status)
        if is_last and not status.last_run:
            display = replace(display, phase="ended", badge="cut", tone="idle", notice=_CUT_SHORT)
        elif display.notice:  # what to do about it then is no help now
            text = "The owner had stopped the bot." * (display.phase == "killed")
            display = replace(
                display, notice=Notice(display.notice.title, text or display.notice.text)
            )
        return replace(status, display=display)

    def _tell(self, entries: Iterator[Entry]) -> None:
        # An event that moves several machines has a line for each, with one number.
        for _, group in groupby(entries, lambda entry: entry.details.get("number", object())):
            lines = list(group)
            entry = lines[0]
            self._catch_up(entry.tick)
            for line in lines:
                self._follow(line)
            if entry.details.get("taken", True):
                mark = self._apply(entry)
                if news.is_news(entry) and entry.type not in _VERDICTS:
                    self._keep(mark)
        self._keep(None)

    def _catch_up(self, tick: int) -> None:
        """A scene between two events has a moment of its own."""
        while self._scenes and self._scenes[0].tick <= tick:
            scene = self._scenes.popleft()
            self._set_clock(scene.tick)
            self._see(scene)
            if scene.tick < tick:
                self._keep(None)

    def _set_clock(self, tick: int) -> None:
        self._status.steps = tick
        self._status.game_seconds = tick / self._ticks_per_second

    def _see(self, scene: Scene) -> None:
        self._status.show_scene(scene)
        self._seen_at = self._status.game_seconds if scene.view else None

    def _follow(self, entry: Entry) -> None:
        status, details = self._status, entry.details
        status.elapsed_seconds = entry.elapsed_seconds
        self._set_clock(entry.tick)
        if machine := details.get("machine"):
            status.states = {**status.states, str(machine): details["dest"]}
            status.state, status.mode = status.states["lifecycle"], status.states["modes"]
        if news.is_news(entry):
            self._news.append(entry)

    def _apply(self, entry: Entry) -> Mark | None:
        """Returns the mark that the event earns on the timeline."""
        status, details = self._status, entry.details
        if entry.type in _BODY:
            status.states = {**status.states, "body": _BODY[entry.type]}
        match entry.type:
            case "world_opened":
                traits = msgspec.convert(details, Traits)
                self._ticks_per_second = max(traits.ticks_per_second, 1)
                status.all_milestones, status.legend = traits.milestones, traits.legend
            case "action_chosen" if step := next(self._steps, None):
                self._decide(step)
                return Mark("gated", f"Gated: {step.chosen_action}") if step.gated else None
            case "milestone_reached":
                status.milestones = [*status.milestones, details["milestone"]]
                return Mark("milestone", f"Milestone: {details['milestone']}")
            case "danger" | "stuck":
                status.action, status.decided_by = str(details.get("reflex", "unstick")), "reflex"
                return Mark("reflex", f"Reflex: {status.action}")
            case "danger_passed" | "kill" | "stop_ordered" | "match_ended":
                status.action = status.decided_by = None
            case "death":
                status.deaths += 1
                status.cause_of_death = str(details.get("cause", "unknown"))
                return Mark("death", f"Death, probably by {status.cause_of_death}")
            case fault if fault in FAULTS:
                self._faults[fault] += 1
                status.provider_faults = dict(self._faults)
                status.provider_fault = str(details.get("reason", fault))
        return None

    def _decide(self, step: Step) -> None:
        status, tally = self._status, self._tally
        tally.add(step)
        status.show_step(step)
        status.decisions, status.gated_share = dict(tally.decisions), tally.gated_share
        status.latency_p50_ms, status.latency_p95_ms = tally.latency_ms(50), tally.latency_ms(95)
        status.input_tokens += step.input_tokens
        status.spend_usd = step.spend_usd
        if step.latency_ms is not None:
            status.provider_fault = None
        scene = msgspec.convert(step.details, Scene)
        self._see(replace(scene, whereabouts=step.whereabouts, goal=step.goal, plan=step.plan))
        self._picture = msgspec.convert(step.details, _Pictured).picture

    def _keep(self, mark: Mark | None) -> None:
        status = replace(self._status, news=tuple(self._news))
        if not status.all_milestones:  # a match without ticks counts its passes
            status.steps = self._tally.steps
        kind, label = (mark.kind, words(mark.label)) if mark else (None, "")
        self.moments.append(Moment(status, kind, label, self._picture, self._seen_at))


def _recorded_scenes(run: Run) -> deque[Scene]:
    """In the order of their ticks, as those before a death are written only after it."""
    notes = (entry.details["scenes"] for entry in run.events() if entry.type == VIEW_NOTE)
    by_tick = {scene.tick: scene for it in notes for scene in msgspec.convert(it, list[Scene])}
    return deque(by_tick[tick] for tick in sorted(by_tick))


def _flaw(run: Run, footer: Footer | None) -> str | None:
    if footer is None:
        return "It has no footer: the player was cut off or reset, or is still playing."
    if footer.is_hard_crash:
        return f"It ended in a crash. {footer.crash_reason or ''}".strip()
    return None if run.is_valid() else "Its logs have lost lines since it was recorded."


def _first_status(opening: Opening) -> Status:
    return Status(
        uuid="",
        name="",
        state=opening.states["lifecycle"],
        mode=opening.states["modes"],
        states=opening.states,
        role=opening.role,
        world=opening.world,
        provider=opening.provider,
        seed=opening.instance.get("seed"),
        spend_cap_usd=opening.spend_cap_usd,
    )
