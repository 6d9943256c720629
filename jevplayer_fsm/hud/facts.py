"""The right half of the terminal's panel: the goal, the decision and the figures."""

from collections.abc import Iterator

from rich.table import Table
from rich.text import Text

from jevplayer_fsm.hud.pieces import badge, bar, one_line
from jevplayer_fsm.player.status import Choice, Display, OptionRow, Status
from jevplayer_fsm.settings import Settings
from jevplayer_fsm.text import words

MENU_ROWS = 12

_Row = tuple[str, Text]


def fact_table(status: Status, display: Display, settings: Settings, height: int) -> Table:
    above = [*_aims(status, display), *_decision(status, display)]
    below = [*_figures(status, display, settings), *_instructions(status, display)]
    room = min(max(height - len(above) - len(below), 2), MENU_ROWS)
    table = Table.grid(padding=(0, 1), expand=True)
    table.add_column(style="dim", width=10)
    table.add_column(no_wrap=True, ratio=1)
    for row in (*above, *_menu(display.choice, room), *below):
        table.add_row(*row)
    return table


def _aims(status: Status, display: Display) -> Iterator[_Row]:
    yield "mode", Text.assemble(badge(display), " ", (status.state, "dim"), no_wrap=True)
    if place := status.whereabouts:
        position = " ".join(map(str, place.position))
        yield "place", one_line(f"{position}, {words(place.dimension)}, {place.time_of_day}")
    reached = f"{len(status.milestones)}/{len(status.all_milestones)}"
    yield "milestone", one_line(f"{status.milestone} ({reached} met)")
    if status.goal:
        yield "goal", one_line(display.goal)
        yield "plan", one_line(", ".join(display.plan) or "-")


def _decision(status: Status, display: Display) -> Iterator[_Row]:
    choice = display.choice
    decider = f" ({choice.decider.removeprefix('by ')})" if choice.decider else ""
    yield "action", one_line(choice.action + decider, "bold")
    yield "why", one_line(display.notice.text if display.notice else choice.reason or "-")
    sureness = "-" if choice.confidence is None else f"{choice.confidence:.0%}"
    yield "confidence", one_line(f"{sureness}, {status.gated_share:.0%} gated so far")


def _menu(choice: Choice, room: int) -> list[_Row]:
    """Always so many rows, so that the panel keeps its height. The option taken is among them."""
    options = choice.options
    fit = len(options) if len(options) <= room else room - 1
    kept = sorted(options, key=lambda option: not option.is_taken)[:fit]
    lines = [_option(option) for option in options if option in kept]
    if fit < len(options):
        lines.append(one_line(f"and {len(options) - fit} more", "dim"))
    lines += [Text()] * (room - len(lines))
    return [("" if index else "menu", line) for index, line in enumerate(lines)]


def _option(option: OptionRow) -> Text:
    name = one_line(option.name, "bold" if option.is_taken else "")
    terms = one_line(f"  {option.need}; {option.gain}; {option.cost}", "dim")
    return Text.assemble(bar(option.share, "cyan", 6), f" {option.figure:>4} ", name, terms)


def _figures(status: Status, display: Display, settings: Settings) -> Iterator[_Row]:
    minutes, seconds = divmod(int(status.game_seconds), 60)
    cost = display.cost
    yield "latency", one_line(f"{display.latency} (p50 / p95)", "yellow" * bool(display.trouble))
    yield "watchdog", one_line(status.watchdog or "-", "" if status.watchdog == "ok" else "yellow")
    yield "spend", one_line(f"{cost.spent} of {cost.cap}", "" if cost.level == "ok" else "yellow")
    yield "time", one_line(f"{minutes}:{seconds:02}, step {status.steps}")
    yield "decisions", one_line(f"{sum(status.decisions.values())}, {status.calls} model calls")
    if status.deaths:
        yield "deaths", one_line(str(status.deaths))
    if display.trouble:
        yield "provider", one_line(status.provider_fault or display.trouble, "yellow")
    if settings.hud_debug_page and status.tick_ms:
        yield "tick", one_line("{mean:.3f} ms mean, {p99:.3f} p99".format(**status.tick_ms))
        yield "fallbacks", one_line(str(status.decisions["fallback"]))


def _instructions(status: Status, display: Display) -> Iterator[_Row]:
    if order := status.order:
        text = f"{order.text} ({words(order.outcome)}); play ends it"
        yield "order", one_line(text, "yellow" * (order.outcome == "failed"))
    # Advice that is being followed matters more than any that came after it.
    if advice := max(status.advice_fates, key=lambda it: it.fate == "followed", default=None):
        yield "advice", one_line(advice.text, "italic")
        yield "", one_line(f"{advice.seconds_left} s left: {advice.note}")
