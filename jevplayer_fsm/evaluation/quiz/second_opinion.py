"""Asks a run's questions again. They have no values, so answers are compared and not marked."""

from collections.abc import Sequence
from itertools import repeat

from msgspec import Struct

from jevplayer_fsm.errors import InputError
from jevplayer_fsm.evaluation.quiz.asking import as_asked
from jevplayer_fsm.evaluation.quiz.questions import FORMAT_VERSION, MAX_QUESTIONS
from jevplayer_fsm.evaluation.quiz.sitting import Conduct, Paper, Sitting, conduct
from jevplayer_fsm.records.formats import Step
from jevplayer_fsm.records.reader import Run


class Change(Struct, kw_only=True):
    step: int
    """The line of the decision log."""
    tick: int
    recorded: str | None
    recorded_by: str
    """`model`, or `script` where the run's model gave no answer."""
    recorded_probability: float | None
    answer: str | None
    """`None` if there was no usable one."""
    probability: float | None


class Result(Conduct, kw_only=True):
    regret: None = None
    agreement: float | None
    """The share of the questions on which it picked what the run did."""
    changes: list[Change]


class Report(Struct, kw_only=True):
    format_version: int = FORMAT_VERSION
    complete: bool
    source: str
    questions: int
    results: list[Result]
    spend_usd: float
    folder: str


def decisions_of(run: Run, most: int | None) -> list[Step]:
    """Those with a choice, or `most` of them at even intervals."""
    steps = [step for step in run.steps() if len(step.menu) > 1]
    if not steps:
        raise InputError(f"{run.folder} holds no decision between options, so nothing to ask.")
    count = min(len(steps), most or len(steps))
    if count > MAX_QUESTIONS:
        raise InputError(
            f"{run.folder} holds {count} questions; the limit is {MAX_QUESTIONS}. "
            "Ask a part of them with --questions."
        )
    return [steps[index * len(steps) // count] for index in range(count)]


def paper_of(run: Run, steps: Sequence[Step]) -> Paper:
    """The options keep the order in which the run's provider saw them."""
    start = next(run.events(), None)
    seed = start.details.get("instance", {}).get("seed", 0) if start else 0
    return Paper(len(steps), lambda: (as_asked(s.state, s.menu, repeat(0.0)) for s in steps), seed)


def build_report(
    steps: Sequence[Step], sittings: Sequence[Sitting], *, source: str, folder: str
) -> Report:
    results = [_result(steps, sitting) for sitting in sittings]
    return Report(
        complete=all(each.agreement is not None and not each.stopped_by for each in results),
        source=source,
        questions=len(steps),
        results=results,
        spend_usd=sum(each.spend.usd for each in sittings),
        folder=folder,
    )


def _result(steps: Sequence[Step], sitting: Sitting) -> Result:
    given = sitting.replies
    changes = [
        Change(
            step=step.step,
            tick=step.tick,
            recorded=step.model_pick or step.chosen_action,
            recorded_by="model" if step.model_pick else "script",
            recorded_probability=step.probabilities.get(step.model_pick or ""),
            answer=reply.pick,
            probability=reply.probabilities.get(reply.pick or ""),
        )
        for step, reply in zip(steps, given, strict=False)
        if reply.pick != (step.model_pick or step.chosen_action)
    ]
    heard = any(reply.outcome != "unanswered" for reply in given)
    agreement = round(1 - len(changes) / len(given), 4) if heard else None
    return Result(**conduct(sitting), agreement=agreement, changes=changes)
