"""Runs as flat rows, for decisions and for events. docs/tables.md describes the columns."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec
from loguru import logger
from msgspec import Struct

from jevplayer_fsm.errors import RecordError
from jevplayer_fsm.evaluation.ledger import Ledger, is_study
from jevplayer_fsm.records.formats import Entry, Step
from jevplayer_fsm.records.reader import Run

_SKILL_ENDINGS = {
    "skill_succeeded": "succeeded",
    "skill_failed": "failed",
    "danger": "reflex",
    "stuck": "stuck",
    "death": "death",
    "body_lost": "body_lost",
    "kill": "killed",
    "game_over": "game_over",
    "stop": "game_over",
}


class Source(NamedTuple):
    run: Run
    arm: str
    seed: int | None
    counted: bool
    """Whether the study's figures include it. A run on its own counts if it is valid."""


class _Row(Struct, kw_only=True):
    run: str
    arm: str
    seed: int | None
    counted: bool
    tick: int


class DecisionRow(_Row, kw_only=True):
    decision: int
    model_pick: str | None
    script_pick: str | None
    chosen_action: str | None
    decided_by: str | None
    confidence: float | None
    pick_probability: float | None
    skill_ending: str | None
    skill_reason: str | None
    skill_steps: int | None
    options: int
    model: str | None
    latency_ms: float | None
    input_tokens: int
    output_tokens: int
    spend_usd: float
    state: str
    menu: str
    probabilities: str


class EventRow(_Row, kw_only=True):
    timestamp_ms: int
    type: str
    machine: str | None
    source: str | None
    dest: str | None
    taken: bool | None
    details: str


class _Ending(NamedTuple):
    how: str
    reason: str | None
    tick: int


def sources(folder: Path) -> list[Source]:
    """The run in this folder, or the finished episodes of the study in it."""
    if not is_study(folder):
        run = Run(folder)
        start = next((entry.details for entry in run.events()), {})
        seed = start.get("instance", {}).get("seed")
        return [Source(run, start.get("provider", ""), seed, run.is_valid())]
    ledger = Ledger(folder)
    episodes, folders = ledger.finished().values(), ledger.run_folders()
    here = [e for e in episodes if e.session_id in folders and folders[e.session_id].is_dir()]
    if not here:
        raise RecordError(f"{folder} holds no run of a finished episode.")
    if missing := len(episodes) - len(here):
        logger.warning("{} episodes are left out, since their runs are not in the folder.", missing)
    return [Source(Run(folders[e.session_id]), e.provider, e.seed, not e.fell_back) for e in here]


def decision_rows(source: Source) -> Iterator[DecisionRow]:
    endings, spent = _skill_endings(source.run), 0.0
    for step in source.run.steps():
        if step.is_reflection:
            continue
        ending = next(endings, None)
        yield DecisionRow(
            run=source.run.folder.name,
            arm=source.arm,
            seed=source.seed,
            counted=source.counted,
            tick=step.tick,
            decision=step.step,
            model_pick=step.model_pick,
            script_pick=_script_pick(step),
            chosen_action=step.chosen_action,
            decided_by=step.decided_by,
            confidence=step.confidence,
            pick_probability=step.probabilities.get(step.model_pick or ""),
            skill_ending=ending.how if ending else None,
            skill_reason=ending.reason if ending else None,
            skill_steps=ending.tick - step.tick if ending else None,
            options=len(step.options_offered),
            model=step.model,
            latency_ms=step.latency_ms,
            input_tokens=step.input_tokens,
            output_tokens=step.output_tokens,
            spend_usd=round(step.spend_usd - spent, 12),
            state=_json(step.state),
            menu=_json(step.menu),
            probabilities=_json(step.probabilities),
        )
        spent = step.spend_usd


def event_rows(source: Source) -> Iterator[EventRow]:
    for entry in source.run.events():
        fired = entry.details if "machine" in entry.details else {}
        yield EventRow(
            run=source.run.folder.name,
            arm=source.arm,
            seed=source.seed,
            counted=source.counted,
            tick=entry.tick,
            timestamp_ms=entry.timestamp_ms,
            type=entry.type,
            machine=fired.get("machine"),
            source=fired.get("source"),
            dest=fired.get("dest"),
            taken=fired.get("taken"),
            details=_json(entry.details),
        )


def _skill_endings(run: Run) -> Iterator[_Ending]:
    """One for each decision, in order. Those that kept a running skill share its ending."""
    running, decisions = None, 0
    for entry in run.events():
        if not entry.details.get("taken"):
            continue
        is_choice = entry.type == "action_chosen" and entry.details["machine"] == "lifecycle"
        if is_choice and entry.details.get("action") != running:
            yield from [_Ending("replaced", entry.details.get("action"), entry.tick)] * decisions
            running, decisions = entry.details.get("action"), 0
        elif entry.type in _SKILL_ENDINGS:
            yield from [_Ending(_SKILL_ENDINGS[entry.type], _reason(entry), entry.tick)] * decisions
            running, decisions = None, 0
        decisions += is_choice


def _reason(entry: Entry) -> str | None:
    given = (entry.details.get(key) for key in ("reason", "reflex", "cause"))
    return next((str(value) for value in given if value), None)


def _script_pick(step: Step) -> str | None:
    best = max(step.menu, key=lambda option: (option.rating, option.name), default=None)
    return best.name if best else None


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
