"""A study's report in words and cells, as the terminal and the page both show it."""

from collections.abc import Callable, Iterator
from pathlib import Path

from jevplayer_fsm.evaluation.arms import UNGATED
from jevplayer_fsm.evaluation.cells import Table, by_arm, clock, interval, number, who_answered
from jevplayer_fsm.evaluation.commands import command_line
from jevplayer_fsm.evaluation.episode import SERVED_WORLD
from jevplayer_fsm.evaluation.page import PAGE_FILE
from jevplayer_fsm.evaluation.report import Difference, ListedEpisode, Report, Result
from jevplayer_fsm.evaluation.statistics import FEWEST_GAMES

_CAUSES = {
    "provider_failed": "a failed call",
    "provider_refused": "a bad key or no credit",
    "spend_cap_reached": "the spend cap",
}
_ENDINGS = {
    "death": "died",
    "until": "reached the goal",
    "game_end": "the game ended",
    "max_steps": "step limit",
    "time_limit": "time limit",
}


def for_terminal(report: Report) -> list[Table]:
    """The verdict comes last, where the eye lands. The page lists the episodes."""
    parts = success_rates, times, deaths, score_by_step, overview, differences
    return [who_answered(report.results), *(part(report) for part in parts)]


def overview(report: Report) -> Table:
    cells: dict[str, Callable[[Result], str]] = {
        "Score": lambda r: number(r.score, ".1f"),
        "95% interval": lambda r: interval(r.score_interval, ".1f"),
        "Pace (score over steps)": lambda r: number(r.pace, ".1f"),
        "Survival, %": lambda r: number(r.survival, ".0f"),
        "Mean steps": lambda r: number(r.mean_steps, ",.0f"),
        "Stalled, an episode": lambda r: clock(r.stalled_seconds),
        "Longest stall": lambda r: clock(r.longest_stall_seconds),
        "Episodes counted": lambda r: str(r.episodes),
        "Fell back, counted apart": lambda r: str(r.fell_back.episodes),
        "Decided by the script": lambda r: f"{r.script_share:.0%}",
        "Invalid replies": lambda r: f"{r.invalid_answers:,}",
        "Calls": lambda r: f"{r.calls:,}",
        "Spend": lambda r: f"${r.spend_usd:.4f}",
    }
    title = f"{report.world}, seeds {report.seeds[0]}-{report.seeds[1]}"
    return by_arm(title, report.results, cells)


def success_rates(report: Report) -> Table:
    rows = [
        [name, *(number(result.success_rates.get(name), ".0f") for result in report.results)]
        for name in report.milestones
    ]
    return Table(_heading("Success rate, %", report), rows)


def times(report: Report) -> Table:
    """Only for a game that runs in real time, where they are what a person would wait."""
    rows = [
        [name, *(clock(result.milestone_seconds.get(name)) for result in report.results)]
        for name in report.milestones
        if report.world == SERVED_WORLD
        and any(result.milestone_seconds.get(name) is not None for result in report.results)
    ]
    return Table(_heading("Median time", report), rows)


def deaths(report: Report) -> Table:
    causes = dict.fromkeys(cause for result in report.results for cause in result.deaths_by_cause)
    rows = [
        [cause, *(str(result.deaths_by_cause.get(cause, 0)) for result in report.results)]
        for cause in causes
    ]
    return Table(_heading("Deaths", report), rows)


def score_by_step(report: Report) -> Table:
    """Every other point, counted from the last."""
    curves = [dict(result.score_by_step) for result in report.results]
    steps = sorted({step for curve in curves for step in curve})[::-2][::-1]
    rows = [[f"{step:,}", *(number(curve.get(step), ".1f") for curve in curves)] for step in steps]
    return Table(_heading("Score by step", report), rows)


def differences(report: Report) -> Table:
    rows = [
        [
            f"{each.provider} - {each.baseline}",
            verdict(each, report),
            f"{each.score:+.1f}",
            interval(each.score_interval, "+.1f"),
            f"{each.wins}/{each.ties}/{each.losses}",
        ]
        for each in report.differences
    ]
    return Table(["Same seeds", "Better", "Score", "95% interval", "Won/tied/lost"], rows)


def other_differences(report: Report) -> Table:
    rows = [
        [
            f"{each.provider} - {each.baseline}",
            number(each.pace, "+.1f"),
            interval(each.pace_interval, "+.1f"),
            f"{each.survival:+.0f}",
            interval(each.survival_interval, "+.0f"),
        ]
        for each in report.differences
    ]
    return Table(["Same seeds", "Pace", "95% interval", "Survival", "95% interval"], rows)


def widest_difference(report: Report) -> float:
    """A round figure for the end of an axis."""
    ends = [end for it in report.differences for end in (it.score, *(it.score_interval or ()))]
    return (max(map(abs, ends), default=0) // 10 + 1) * 10


def most_deaths(report: Report) -> int:
    return max((n for each in report.results for n in each.deaths_by_cause.values()), default=1)


def verdict(difference: Difference, report: Report) -> str:
    pair = difference.provider, difference.baseline
    if any(result.is_scripted and result.provider in pair for result in report.results):
        return "no verdict"
    return difference.better or "unclear"


def ending(episode: ListedEpisode) -> str:
    words = _ENDINGS.get(episode.ended_by or "", episode.ended_by or "-")
    return words if episode.counted else f"{words}; counted apart"


def notes(report: Report) -> Iterator[str]:
    """What a reader must know before the figures."""
    names = [result.provider for result in report.results]
    for result in report.results:
        if result.is_scripted:
            yield _why_no_verdict(result, has_twin=result.provider + UNGATED in names)
    if report.ungated_command:
        yield f"This measures the model alone: {report.ungated_command}"
    for result in report.results:
        yield from _mishaps(result)
    if any(each.episodes < FEWEST_GAMES for each in report.differences):
        yield f"Fewer than {FEWEST_GAMES} seeds cannot show which of two is better."
    if report.held_usd:
        yield f"Lost episodes may have spent up to ${report.held_usd:.4f} more, held from the cap."


def further(report: Report) -> list[str]:
    viewing = command_line("jevplayer", "view", report.folder)
    return [f"Every episode: {viewing}", f"Report: {Path(report.folder, PAGE_FILE)}"]


def _why_no_verdict(result: Result, *, has_twin: bool) -> str:
    fact = (
        f"No verdict on {result.provider}: the script made {result.script_share:.0%} of its "
        "decisions, so its score is in large part the script's."
    )
    if not result.gate:
        return (
            f"{fact} The gate was off, and the script stood in for unusable replies or at a "
            "chart's word. `jevplayer quiz` ranks such a model."
        )
    return f"{fact} See {result.provider}{UNGATED} for the model alone." if has_twin else fact


def _mishaps(result: Result) -> Iterator[str]:
    apart = result.fell_back
    if apart.episodes:
        causes = " or ".join(_CAUSES.get(cause, cause) for cause in apart.causes)
        yield (
            f"{result.provider}: the heuristic stood in during {apart.episodes} of the episodes, "
            f"after {causes}. They score {number(apart.score, '.1f')}, and are counted apart. "
            "--retry plays them again."
        )
    for seed, reason in list(result.set_apart.items())[:1]:
        yield (
            f"{result.provider}: {len(result.set_apart)} of the episodes are set apart, such as "
            f"seed {seed}. {reason} --server-command gives each a fresh server."
        )
    if len(result.models) > 1:
        yield f"{result.provider}: more than one model answered: {', '.join(result.models)}."
    if result.unplayed:
        yield f"{result.provider}: {result.unplayed} of the seeds are not played yet."


def _heading(title: str, report: Report) -> list[str]:
    return [title, *(result.provider for result in report.results)]
