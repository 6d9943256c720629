"""A quiz's report in words and cells."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from jevplayer_fsm.evaluation.cells import Table, by_arm, interval, number, who_answered
from jevplayer_fsm.evaluation.quiz import marking, second_opinion
from jevplayer_fsm.evaluation.quiz.sitting import Conduct

CHANGES_IN_A_TERMINAL = 20
_PLOT_COLUMNS = 21

_CONDUCT: dict[str, Callable[[Any], str]] = {
    "Questions asked": lambda r: str(r.questions),
    "Invalid answers": lambda r: str(r.invalid_answers),
    "Invalid replies, with second tries": lambda r: str(r.invalid_replies),
    "Unanswered": lambda r: str(r.unanswered),
    "Latency, median": lambda r: _ms(r.latency_ms.get("p50")),
    "Latency, 95th percentile": lambda r: _ms(r.latency_ms.get("p95")),
    "Spend": lambda r: f"${r.spend_usd:.4f}",
}


def for_terminal(report: marking.Report | second_opinion.Report) -> list[Table]:
    if isinstance(report, marking.Report):
        middle = [calibration(report), by_kind(report), overview(report), differences(report)]
    else:
        some = [changes(each, CHANGES_IN_A_TERMINAL) for each in report.results]
        middle = [*some, agreement(report)]
    return [who_answered(report.results), *middle]


def overview(report: marking.Report) -> Table:
    cells: dict[str, Callable[[marking.Result], str]] = {
        "Regret (lower is better)": lambda r: number(r.regret, ".2f"),
        "95% interval": lambda r: interval(r.regret_interval, ".2f"),
        "Best picks": lambda r: number(r.best_share, ".0%"),
        "Calibration error": lambda r: number(r.calibration_error, ".2f"),
    }
    title = f"{report.questions} questions from {report.games} games"
    return by_arm(title, report.results, cells | _CONDUCT)


def by_kind(report: marking.Report) -> Table:
    rows = [
        [
            f"{result.provider}: {kind}",
            str(part.questions),
            number(part.regret, ".2f"),
            interval(part.regret_interval, ".2f"),
            number(part.best_share, ".0%"),
            str(part.invalid_answers),
        ]
        for result in report.results
        for kind, part in result.by_kind.items()
    ]
    heading = ["By kind", "Asked", "Regret", "95% interval", "Best", "Invalid"]
    return Table(heading, rows)


def differences(report: marking.Report) -> Table:
    rows = [
        [
            f"{each.provider} - {each.baseline}",
            each.better or "unclear",
            f"{each.regret:+.2f}",
            interval(each.regret_interval, "+.2f"),
        ]
        for each in report.differences
    ]
    return Table(["Same questions", "Better", "Regret", "95% interval"], rows)


def calibration(report: marking.Report) -> Table:
    rows = [
        [
            result.provider,
            str(each.answers),
            f"{each.probability:.0%}",
            f"{each.best_share:.0%}",
            _plot(each),
        ]
        for result in report.results
        for each in result.calibration
    ]
    return Table(["Calibration", "Answers", "Said (|)", "Best (o)", "0%      50%      100%"], rows)


def agreement(report: second_opinion.Report) -> Table:
    cells: dict[str, Callable[[second_opinion.Result], str]] = {
        "Same pick as the run": lambda r: number(r.agreement, ".0%"),
        "Different": lambda r: str(len(r.changes)),
    }
    return by_arm(f"{report.questions} questions", report.results, cells | _CONDUCT)


def changes(result: second_opinion.Result, most: int | None = None) -> Table:
    rows = [
        [
            str(each.step),
            str(each.tick),
            f"{each.recorded} ({_sureness(each.recorded_probability)})",
            f"{each.answer} ({_sureness(each.probability)})" if each.answer else "no usable answer",
        ]
        for each in result.changes[:most]
    ]
    if more := len(result.changes) - len(rows):
        rows.append(["", "", f"and {more} more in the report", ""])
    return Table(["Decision", "Game step", "The run", result.provider], rows, is_text=True)


def notes(report: marking.Report | second_opinion.Report) -> Iterator[str]:
    is_marked = isinstance(report, marking.Report)
    results: Sequence[Conduct] = report.results
    for result in results:
        if result.stopped_by:
            yield (
                f"{result.provider} was asked {result.questions} of {report.questions} questions, "
                f"and is compared with no other. {result.stopped_by}"
            )
        if result.invalid_answers or result.unanswered:
            yield (
                f"{result.provider}: {result.invalid_answers} answers were invalid, and "
                f"{result.unanswered} were lost to outages. Each counts as "
                f"{'the worst option' if is_marked else 'a different pick'}."
            )


def scale(report: marking.Report) -> str:
    return (
        f"Regret is 0 for always the best option, {report.chance_regret:.2f} for picking at "
        f"random, and {report.worst_regret:.2f} for always the worst. Confirm a low regret with "
        "`jevplayer eval`: one blind spot can ruin every game and cost only a few questions."
    )


def _plot(answers: marking.Bin) -> str:
    line = ["."] * _PLOT_COLUMNS
    line[round(answers.probability * (_PLOT_COLUMNS - 1))] = "|"
    line[round(answers.best_share * (_PLOT_COLUMNS - 1))] = "o"
    return "".join(line)


def _sureness(probability: float | None) -> str:
    return "the script" if probability is None else f"{probability:.0%}"


def _ms(value: float | None) -> str:
    return "-" if value is None else f"{value:,.0f} ms"
