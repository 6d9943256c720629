"""Plays a recorded game again from its logged decisions, with no model, and compares the two.

A game that stands still for each decision is fixed by its seed, the actions chosen, and the moments
at which the owner cut in. A moment is a tick and a count of the things that had happened by then.
"""

import asyncio
from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from jevplayer_fsm.charts.machines import Record
from jevplayer_fsm.charts.schema import ChartSet
from jevplayer_fsm.errors import RecordError
from jevplayer_fsm.matches import build
from jevplayer_fsm.matches.survival.match import SurvivalMatch
from jevplayer_fsm.matches.survival.plan import Factories, Plan
from jevplayer_fsm.player.match import Assignment, StopRequest
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.protocols.provider import Answer, Provider, Question
from jevplayer_fsm.protocols.world import Option, World, WorldContext
from jevplayer_fsm.records.formats import Entry, Step
from jevplayer_fsm.records.reader import Run
from jevplayer_fsm.replay.dry_run import Difference
from jevplayer_fsm.replay.log import Opening, read_details, read_opening, recorded_charts
from jevplayer_fsm.settings import Settings

_INTERRUPTIONS = ("kill", "resume", "reflection", "stop_ordered", "play_ordered")
_MAIL = ("message", "send_feedback")
_ENDINGS = ("stop", "reset", "crashed")
# A driven player's game can end in the middle of a pass or after it, which changes nothing.
_LANDMARKS = frozenset(
    {
        *("action_chosen", "skill_succeeded", "skill_failed", "situation_changed", "danger"),
        *("danger_passed", "stuck", "loop_detected", "death", "body_lost", "body_returned"),
    }
)
_COMPARED_DETAILS = ("action", "reflex", "reason", "cause", "milestone")

_Facts = dict[str, Any]


class Rematch(Struct, frozen=True, kw_only=True):
    ticks: int
    decisions: int
    milestones: int
    difference: Difference | None


class _Cue(NamedTuple):
    moment: tuple[int, int]
    event: str


class _Pace(Struct):
    turn_based: bool


class _Shaping(Struct, rename="camel"):
    """The settings that bear on the course of a game."""

    min_decision_interval_ms: int
    max_action_age_ms: int
    safe_default_action: str


async def play_again(run: Run, world: Callable[[WorldContext], World] | None = None) -> Rematch:
    """Raises `RecordError` for a game that cannot be played again."""
    opening = read_opening(run)
    plan, shaping = _terms(run, opening)
    story, steps = list(_story(run)), _decisions(run)
    charts = recorded_charts(run, opening)
    cues = _cues(story, charts.own_events)
    last_tick = cues[-1].moment[0]
    with TemporaryDirectory(prefix="jevplayer-") as scratch:
        settings = Settings(
            **msgspec.structs.asdict(shaping), statecharts=_charts_folder(charts, scratch)
        )
        player = Player(settings)
        provider = _Prompter(player, steps)
        factories = Factories(
            world=world or build.load_plugin("world", opening.world),
            provider=lambda _: provider,
            standby=lambda _: provider,
            selector=_most_probable,
        )
        assignment = Assignment(
            session_id="replay",
            world=opening.world,
            provider="replay",
            folder=Path(scratch, "run"),
            autonomous=True,
        )
        limit = min(plan.max_steps or last_tick + 1, last_tick + 1)
        plan = msgspec.structs.replace(plan, speed=0, max_steps=limit)
        match = SurvivalMatch(player, assignment, plan, factories)
        player.machines.listeners.append(_Director(player, match, cues).follow)
        summary = await player.play(match)
        again = Run(assignment.folder)
        return Rematch(
            ticks=summary["steps"],
            decisions=len(steps),
            milestones=len(summary["milestones"]),
            difference=min(_differences(run, again), default=(0, None), key=lambda it: it[0])[1],
        )


def _terms(run: Run, opening: Opening) -> tuple[Plan, _Shaping]:
    opened = next((entry for entry in run.events() if entry.type == "world_opened"), None)
    refusal = f"{run.folder} cannot be played again"
    if opened is None:
        raise RecordError(f"{refusal}: no survival game was opened in it.")
    if not read_details(run, opened, _Pace).turn_based:
        raise RecordError(f"{refusal}: {opening.world} runs in real time, and does not repeat.")
    try:
        plan = msgspec.convert(opening.instance, Plan)
        shaping = msgspec.convert(opening.settings, _Shaping)
    except msgspec.ValidationError as error:
        raise RecordError(f"{refusal}: {error}.") from None
    if plan.realtime:
        raise RecordError(f"{refusal}: with --realtime, the game ran on while the model thought.")
    return plan, shaping


def _charts_folder(charts: ChartSet, scratch: str) -> Path:
    for chart in charts:
        Path(scratch, f"{chart.name}.yaml").write_bytes(msgspec.yaml.encode(chart))
    return Path(scratch)


def _most_probable(menu: Sequence[Option], probabilities: Mapping[str, float]) -> Option:
    """So the action that was taken is played again in any mode."""
    return max(menu, key=lambda option: probabilities.get(option.name, 0))


class _Prompter(Provider):
    """Answers with the action that was taken, whoever chose it."""

    def __init__(self, player: Player, steps: list[Step]) -> None:
        self._player = player
        self._steps = steps
        self._next = 0
        player.machines.listeners.append(self._count)

    def _count(self, record: Record) -> None:
        self._next += record.event.name == "action_chosen" and record.taken

    async def choose(self, question: Question) -> Answer:
        wanted = [step.chosen_action for step in self._steps[self._next : self._next + 1]]
        if not wanted:
            self._player.stop(StopRequest(reason="replayed"))
            await asyncio.Future()  # the stop cancels this pass
        names = [option.name for option in question.options]
        # If it is not on the menu, any pick will do: the comparison shows the difference.
        return Answer(probabilities={next((it for it in names if it in wanted), names[0]): 1.0})


class _Director:
    """Fires the owner's events at the moments at which they came."""

    def __init__(self, player: Player, match: SurvivalMatch, cues: list[_Cue]) -> None:
        self._player = player
        self._match = match
        self._cues = deque(cues)
        self._landmarks = 0
        self._counted = 0

    def follow(self, record: Record) -> None:
        if record.event.name == "configured":
            self._match.spawn(self._watch_ticks())
        elif record.event.name in _LANDMARKS and record.number != self._counted:
            self._counted = record.number
            self._landmarks += 1
        # Only a new action can be cut short before the tick has had its turn.
        if record.event.name == "action_chosen":
            self._give_cues()

    async def _watch_ticks(self) -> None:
        while self._cues:
            self._give_cues()
            await asyncio.sleep(0)  # as the tick does, so the two take turns

    def _give_cues(self) -> None:
        player, match = self._player, self._match
        while self._cues and (
            self._cues[0].moment <= (match.ticks, self._landmarks)
            or (
                player.is_held and not match.ticker.is_due()
            )  # it stands still: no moment is to come
        ):
            player.fire(self._cues.popleft().event, reason="replayed", text="")


def _story(run: Run) -> Iterator[Entry]:
    """What happened in the game and what cut in, each once, until play ended."""
    number = None
    for entry in run.events():
        details = entry.details
        if entry.type == "milestone_reached":
            yield entry
        elif details.get("number", number) != number:
            number = details["number"]
            if entry.type in _LANDMARKS or details.get("taken"):
                yield entry
            if entry.type in _ENDINGS and details.get("taken"):
                return


def _cues(story: list[Entry], own_events: Collection[str]) -> list[_Cue]:
    cues, landmarks = [], 0
    for entry in story:
        landmarks += entry.type in _LANDMARKS
        has_moved = entry.type in _MAIL and entry.details["source"] != entry.details["dest"]
        if has_moved or entry.type in _INTERRUPTIONS or entry.type in own_events:
            cues.append(_Cue((entry.tick, landmarks), entry.type))
    # A game that ended by itself is given the chance to do so again.
    has_ended = any(entry.type == "game_over" for entry in story[-2:])
    return [*cues, _Cue((story[-1].tick if story else 0, landmarks + has_ended), "stop")]


def _decisions(run: Run) -> list[Step]:
    return [step for step in run.steps() if not step.is_reflection]


def _differences(run: Run, again: Run) -> Iterator[tuple[int, Difference]]:
    """The first among the decisions and the first among the events, each with its tick."""
    is_whole = run.footer() is not None
    nothing: _Facts = {}
    for told in (_decisions_told, _events_told):
        pairs = zip_longest(told(run), told(again), fillvalue=nothing)
        for number, (old, new) in enumerate(pairs, 1):
            if old != new and (is_whole or (old and new)):
                earlier = min(filter(None, (old, new)), key=lambda facts: facts["tick"])
                tick, event = earlier["tick"], earlier.get("event", f"decision {number}")
                place = f"tick {tick} of {run.folder}"
                yield tick, Difference(place, event, _unlike(old, new), _unlike(new, old))
                break


def _unlike(facts: _Facts, others: _Facts) -> str:
    differing = (f"{key} {value}" for key, value in facts.items() if others.get(key) != value)
    return ", ".join(differing) or "nothing more"


def _decisions_told(run: Run) -> Iterator[_Facts]:
    for step in _decisions(run):
        facts = {"tick": step.tick, "action": step.chosen_action}
        yield {**facts, "menu": sorted(step.options_offered), **step.details}


def _events_told(run: Run) -> Iterator[_Facts]:
    for entry in _story(run):
        if entry.type in _LANDMARKS or entry.type == "milestone_reached":
            details = {key: entry.details[key] for key in _COMPARED_DETAILS if key in entry.details}
            yield {"tick": entry.tick, "event": entry.type, **details}
