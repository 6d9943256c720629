"""The progress bar, and the report as a terminal shows it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from loguru import logger
from rich import box, progress
from rich.console import Console
from rich.table import Table

from jevplayer_fsm.evaluation import tables
from jevplayer_fsm.evaluation.episode import Episode
from jevplayer_fsm.evaluation.report import Report
from jevplayer_fsm.text import printable


@contextmanager
def progress_bar(done: int, total: int) -> Iterator[Callable[[Episode], None]]:
    """Gives the function to call for each finished episode. With no terminal, it logs a line."""
    console = Console(stderr=True)
    bar = progress.Progress(
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TimeRemainingColumn(),
        progress.TextColumn("{task.description}", markup=False),
        console=console,
        transient=True,
        refresh_per_second=2,
        speed_estimate_period=3600,
        disable=not console.is_terminal,
    )
    task = bar.add_task("", total=total, completed=done)

    def count(episode: Episode) -> None:
        met = f"{len(episode.milestones)} of {len(episode.all_milestones)}"
        news = f"{episode.provider}, seed {episode.seed}: {met}"
        bar.update(task, advance=1, description=news)
        if bar.disable:
            logger.info("{:.0f}/{} {}", bar.tasks[0].completed, total, news)

    with bar:
        yield count


def print_report(report: Report) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    for build in (tables.success_rates, tables.deaths, tables.overview, tables.differences):
        heading, rows = build(report)
        table = Table(*heading, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for column in table.columns[1:]:
            column.justify = "right"
        for row in rows:
            table.add_row(*map(printable, row))
        if rows:
            console.print(table)
            console.print()
    for caveat in tables.caveats(report):
        console.print(printable(caveat))
