"""The progress bar, and a report as a terminal shows it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from loguru import logger
from rich import box, progress, table
from rich.console import Console

from jevplayer_fsm.evaluation.cells import Table
from jevplayer_fsm.text import printable

_LONGEST_TEXT = 4096


@contextmanager
def progress_bar(done: int, total: int, log_every: int = 1) -> Iterator[Callable[[str], None]]:
    """Gives the function to call with news of each finished part. With no terminal, it logs."""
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

    def advance(news: str) -> None:
        bar.update(task, advance=1, description=news)
        if bar.disable and bar.tasks[0].completed % log_every == 0:
            logger.info("{:.0f}/{} {}", bar.tasks[0].completed, total, news)

    with bar:
        yield advance


def print_report(notes: Iterable[str], tables: Iterable[Table], ending: Iterable[str]) -> None:
    """The notes stand at the top, and again at the bottom of a screen that they would leave."""
    console = Console(markup=False, emoji=False, highlight=False)
    notes = list(notes)

    def say(lines: Iterable[str]) -> None:
        for line in lines:  # unbroken, so that a command can be copied
            console.print(printable(line, _LONGEST_TEXT), soft_wrap=True)

    say([*notes, ""] if notes else [])
    for each in tables:
        if each.rows:
            console.print(_drawn(each))
            console.print()
    say([*notes, *ending] if console.is_terminal else ending)


def _drawn(cells: Table) -> table.Table:
    heading = map(printable, cells.heading)
    drawn = table.Table(*heading, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, column in enumerate(drawn.columns):
        column.justify = "right" if index and not cells.is_text else "left"
        column.overflow = "fold"
    for row in cells.rows:
        drawn.add_row(*(printable(cell, _LONGEST_TEXT) for cell in row))
    return drawn
