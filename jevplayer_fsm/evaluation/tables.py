"""The report in words and cells, as the terminal and the page both show it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from jevplayer_fsm.evaluation.report import Report, Result

_CAUSES = {
    "provider_failed": "a failed call",
    "provider_refused": "a bad key or no credit",
    "spend_cap_reached": "the spend cap",
}


class Table(NamedTuple):
    heading: list[str]
    rows: list[list[str]]


def overview(report: Report) -> Table:
    cells: dict[str, Callable[[Result], str]] = {
        "Score": lambda r: _number(r.score, ".1f"),
        "95% interval": lambda r: _interval(r.score_interval, ".1f"),
        "Episodes counted": lambda r: str(r.episodes),
        "Fell back, counted apart": lambda r: str(r.fell_back.episodes),
        "Mean steps": lambda r: _number(r.mean_steps, ",.0f"),
        "Share gated": lambda r: f"{r.gated_share:.0%}",
        "Calls": lambda r: f"{r.calls:,}",
        "Spend": lambda r: f"${r.spend_usd:.4f}",
    }
    rows = [[label, *map(cell, report.results)] for label, cell in cells.items()]
    return Table(
        _heading(f"{report.world}, seeds {report.seeds[0]}-{report.seeds[1]}", report), rows
    )


def success_rates(report: Report) -> Table:
    rows = [
        [name, *(_number(result.success_rates.get(name), ".0f") for result in report.results)]
        for name in report.milestones
    ]
    return Table(_heading("Success rate, %", report), rows)


def deaths(report: Report) -> Table:
    causes = dict.fromkeys(cause for result in report.results for cause in result.deaths_by_cause)
    rows = [
        [cause, *(str(result.deaths_by_cause.get(cause, 0)) for result in report.results)]
        for cause in causes
    ]
    return Table(_heading("Deaths", report), rows)


def differences(report: Report) -> Table:
    rows = [
        [
            f"{each.provider} - {each.baseline}",
            f"{each.score:+.1f}",
            _interval(each.score_interval, "+.1f"),
            f"{each.wins}/{each.ties}/{each.losses}",
            each.better or "unclear",
        ]
        for each in report.differences
    ]
    return Table(["Same seeds", "Score", "95% interval", "Won/tied/lost", "Better"], rows)


def caveats(report: Report) -> Iterator[str]:
    for result in report.results:
        apart = result.fell_back
        if apart.episodes:
            causes = " or ".join(_CAUSES.get(cause, cause) for cause in apart.causes)
            yield (
                f"{result.provider}: the heuristic stood in during {apart.episodes} of the "
                f"episodes, after {causes}. They score {_number(apart.score, '.1f')}, and are "
                "counted apart."
            )
        if result.unplayed:
            yield f"{result.provider}: {result.unplayed} of the seeds are not played yet."
    if report.held_usd:
        yield f"Lost episodes may have spent up to ${report.held_usd:.4f} more, held from the cap."


def _heading(title: str, report: Report) -> list[str]:
    return [title, *(result.provider for result in report.results)]


def _number(value: float | None, style: str) -> str:
    return "-" if value is None else format(value, style)


def _interval(bounds: tuple[float, float] | None, style: str) -> str:
    return f"{bounds[0]:{style}} to {bounds[1]:{style}}" if bounds else "-"
