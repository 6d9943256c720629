"""Marks the replies against the options' values. As JSON, this is what `quiz --json` prints."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct

from jevplayer_fsm.evaluation import statistics
from jevplayer_fsm.evaluation.quiz.asking import Reply
from jevplayer_fsm.evaluation.quiz.questions import FORMAT_VERSION, KINDS, QuizQuestion
from jevplayer_fsm.evaluation.quiz.sitting import Conduct, Sitting, conduct, latencies

TIED_WITHIN_ERRORS = 2
"""An option this many standard errors from the best cannot be told from it."""
CALIBRATION_BINS = 10


class Marked(NamedTuple):
    question: QuizQuestion
    reply: Reply
    regret: float
    is_best: bool


class KindResult(Struct, kw_only=True):
    questions: int
    regret: float | None
    regret_interval: statistics.Interval | None
    best_share: float | None
    invalid_answers: int
    unanswered: int
    latency_ms: dict[str, float]
    spend_usd: float


class Bin(Struct, kw_only=True):
    """Answers that gave their pick about the same probability."""

    answers: int
    probability: float
    best_share: float


class Result(Conduct, kw_only=True):
    regret: float | None
    regret_interval: statistics.Interval | None
    best_share: float | None
    calibration: list[Bin]
    calibration_error: float | None
    by_kind: dict[str, KindResult]


class Difference(Struct, kw_only=True):
    """`provider` less `baseline`, so that a negative regret favours `provider`."""

    provider: str
    baseline: str
    regret: float
    regret_interval: statistics.Interval | None
    p_value: float
    better: str | None = None


class Report(Struct, kw_only=True):
    format_version: int = FORMAT_VERSION
    complete: bool
    source: str
    questions: int
    games: int
    chance_regret: float
    """That of picking at random."""
    worst_regret: float
    results: list[Result]
    differences: list[Difference]
    spend_usd: float
    folder: str


def mark(question: QuizQuestion, reply: Reply) -> Marked:
    """No usable answer is marked as the worst one, so that a model gains nothing by failing."""
    best = max(question.options, key=lambda option: option.value)
    picked = next((option for option in question.options if option.name == reply.pick), None)
    if picked is None:
        return Marked(question, reply, max(_regrets(question)), False)
    regret = best.value - picked.value
    noise = TIED_WITHIN_ERRORS * math.hypot(best.standard_error, picked.standard_error)
    return Marked(question, reply, regret, regret <= noise)


def marks_of(questions: Sequence[QuizQuestion], sitting: Sitting) -> list[Marked]:
    return list(map(mark, questions, sitting.replies))


def build_report(
    questions: Sequence[QuizQuestion], sittings: Sequence[Sitting], *, source: str, folder: str
) -> Report:
    marks = {each.arm.name: marks_of(questions, each) for each in sittings}
    results = [_result(each, marks[each.arm.name]) for each in sittings]
    whole = [each.provider for each in results if each.regret is not None and not each.stopped_by]
    differences = [_difference(a, b, marks) for a, b in combinations(whole, 2)]
    # An outage says nothing about a model's judgement, so it must not hand another the win.
    lucky = {each.provider for each in results if not each.unanswered}
    real = statistics.significant([each.p_value for each in differences])
    for each, is_real in zip(differences, real, strict=True):
        winner, loser = (each.provider, each.baseline)[:: 1 if each.regret < 0 else -1]
        each.better = winner if is_real and loser in lucky else None
    return Report(
        complete=len(whole) == len(results),
        source=source,
        questions=len(questions),
        games=len({question.seed for question in questions}),
        chance_regret=round(fmean(fmean(_regrets(each)) for each in questions), 4),
        worst_regret=round(fmean(max(_regrets(each)) for each in questions), 4),
        results=results,
        differences=differences,
        spend_usd=sum(each.spend.usd for each in sittings),
        folder=folder,
    )


def _result(sitting: Sitting, marks: list[Marked]) -> Result:
    bins = _calibration(marks)
    gaps = sum(each.answers * abs(each.probability - each.best_share) for each in bins)
    of_kind = {kind: [each for each in marks if each.question.kind == kind] for kind in KINDS}
    return Result(
        **conduct(sitting),
        **_scores(marks),
        calibration=bins,
        calibration_error=round(gaps / sum(each.answers for each in bins), 4) if bins else None,
        by_kind={kind: _kind_result(some) for kind, some in of_kind.items() if some},
    )


def _kind_result(marks: list[Marked]) -> KindResult:
    given = [each.reply for each in marks]
    return KindResult(
        **_scores(marks),
        questions=len(marks),
        invalid_answers=sum(reply.outcome == "invalid" for reply in given),
        unanswered=sum(reply.outcome == "unanswered" for reply in given),
        latency_ms=latencies(given),
        spend_usd=sum(reply.spend_usd for reply in given),
    )


def _scores(marks: list[Marked]) -> dict[str, Any]:
    if all(each.reply.outcome == "unanswered" for each in marks):
        return {"regret": None, "regret_interval": None, "best_share": None}
    games = _by_game(marks)
    enough = len(games) >= statistics.FEWEST_GAMES
    return {
        "regret": round(fmean(each.regret for each in marks), 4),
        "regret_interval": statistics.interval(games, _mean_regret) if enough else None,
        "best_share": round(fmean(each.is_best for each in marks), 4),
    }


def _calibration(marks: list[Marked]) -> list[Bin]:
    bins: dict[int, list[tuple[float, bool]]] = defaultdict(list)
    for each in marks:
        if each.reply.pick:
            probability = each.reply.probabilities[each.reply.pick]
            index = min(int(probability * CALIBRATION_BINS), CALIBRATION_BINS - 1)
            bins[index].append((probability, each.is_best))
    return [
        Bin(
            answers=len(pairs),
            probability=round(fmean(probability for probability, _ in pairs), 4),
            best_share=round(fmean(is_best for _, is_best in pairs), 4),
        )
        for _, pairs in sorted(bins.items())
    ]


def _difference(first: str, second: str, marks: dict[str, list[Marked]]) -> Difference:
    ours, theirs = _by_game(marks[first]), _by_game(marks[second])
    return Difference(
        provider=first,
        baseline=second,
        regret=round(float(_mean_regret(ours.sum(axis=0)) - _mean_regret(theirs.sum(axis=0))), 4),
        regret_interval=statistics.difference_interval(ours, theirs, _mean_regret),
        p_value=statistics.p_value(ours, theirs, _mean_regret),
    )


def _by_game(marks: list[Marked]) -> statistics.Rows:
    """Total regret and number of questions. A game's questions stand or fall together."""
    regrets: dict[int, list[float]] = defaultdict(list)
    for each in marks:
        regrets[each.question.seed].append(each.regret)
    return np.array([(sum(some), len(some)) for _, some in sorted(regrets.items())])


def _mean_regret(means: statistics.Rows) -> Any:
    return means[..., 0] / means[..., 1]


def _regrets(question: QuizQuestion) -> list[float]:
    best = max(option.value for option in question.options)
    return [best - option.value for option in question.options]
