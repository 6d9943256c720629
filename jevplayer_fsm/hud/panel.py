"""Lays a status out for the terminal. Every string goes in as `Text`, never as markup."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich.color import Color
from rich.console import Console, ConsoleDimensions, ConsoleOptions, Group, RenderableType
from rich.panel import Panel
from rich.segment import Segment
from rich.style import Style
from rich.table import Table
from rich.text import Text

from jevplayer_fsm.player.status import Status
from jevplayer_fsm.protocols.world import Tile
from jevplayer_fsm.settings import Settings
from jevplayer_fsm.text import printable

MAX_WIDTH = 110
FACTS_WIDTH = 46
MODE_COLOURS = {"goal": "green", "fallback": "yellow", "reflex": "magenta", "DISABLED": "red"}
GAUGE_COLOURS = {"health": "red", "food": "yellow", "drink": "blue", "air": "blue"}
_UNSEEN = Tile("unseen", "#000000")
_ASCII = str.maketrans("━·…", "=|~")


@dataclass
class InAscii:
    """For a terminal without Unicode, where an escape such as \\u2501 would break the layout."""

    frame: RenderableType

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Segment]:
        for text, style, control in console.render(self.frame, options):
            yield Segment(
                text.translate(_ASCII).encode("ascii", "replace").decode(), style, control
            )


def full(
    status: Status,
    settings: Settings,
    size: ConsoleDimensions,
    *,
    is_deaf: bool = False,
    typed: str | None = None,
) -> RenderableType:
    """`typed` is the order so far, or `None` if the keyboard is not heard."""
    prompt = [] if typed is None else [_prompt(typed, size.width)]
    width = min(size.width, MAX_WIDTH)
    room = (width - FACTS_WIDTH - 6, size.height - len(status.gauges) - len(prompt) - 6)
    columns = Table.grid(padding=(0, 2), expand=True)
    columns.add_column(no_wrap=True)
    columns.add_column(ratio=1)
    columns.add_row(Group(_map(status, *room), *_gauges(status)), _facts(status, settings))
    carried = "  ".join(f"{name} {count}" for name, count in status.inventory.items() if count)
    return Panel(
        Group(columns, _line(carried or "carrying nothing", "dim"), *prompt),
        title=_line(f"JevPlayer · {status.world} · seed {status.seed} · {status.provider}", "bold"),
        subtitle=_key_help(status, settings, is_deaf),
        border_style=MODE_COLOURS.get(status.mode, "white"),
        width=width,
    )


def collapsed(
    status: Status, settings: Settings, *, is_deaf: bool = False, typed: str | None = None
) -> RenderableType:
    """With the HUD off, the owner still sees whether the bot is killed."""
    hint = _line(f"> {typed}_") if typed else _key_help(status, settings, is_deaf)
    return Text.assemble(_mode(status), "  ", hint)


def _prompt(typed: str, width: int) -> Text:
    if not typed:
        return _line("> type an order, or help, and press Enter", "dim")
    return _line(f"> {typed[8 - min(width, MAX_WIDTH) :]}_", "bold")


def _facts(status: Status, settings: Settings) -> Table:
    minutes, seconds = divmod(int(status.game_seconds), 60)
    decider = status.provider if status.decided_by == "model" else status.decided_by
    action = f"{status.action} ({decider})" if status.action else "none"
    sureness = "-" if status.confidence is None else f"{status.confidence:.0%}"
    latency = "-"
    if status.latency_p50_ms is not None:
        latency = f"p50 {status.latency_p50_ms:.0f} ms, p95 {status.latency_p95_ms:.0f} ms"
    reached = f"{len(status.milestones)}/{len(status.all_milestones)}"
    rows = [
        ("mode", Text.assemble(_mode(status), " ", (status.state, "dim"), no_wrap=True)),
        ("milestone", _line(f"{status.milestone} ({reached} met)")),
        ("action", _line(action, "bold")),
        ("confidence", _line(f"{sureness}, {status.gated_share:.0%} gated so far")),
        *_likeliest(status),
        ("latency", _line(latency)),
        ("watchdog", _line(status.watchdog or "-", "" if status.watchdog == "ok" else "yellow")),
        ("spend", _line(f"${status.spend_usd:.4f} of ${status.spend_cap_usd:.2f}")),
        ("time", _line(f"{minutes}:{seconds:02}, step {status.steps}")),
        ("decisions", _line(f"{sum(status.decisions.values())}, {status.calls} model calls")),
    ]
    if status.deaths:
        rows.append(("deaths", _line(str(status.deaths))))
    if status.provider_fault:
        rows.append(("provider", _line(status.provider_fault, "yellow")))
    if order := status.order:
        fate = order.outcome.replace("_", " ")
        rows.append(("order", _line(f"{order.text} ({fate})", "yellow" * (fate == "failed"))))
    if status.advice:
        rows.append(("advice", _line(status.advice[-1], "italic")))
    if settings.hud_debug_page and status.tick_ms:
        rows.append(("tick", _line("{mean:.3f} ms mean, {p99:.3f} p99".format(**status.tick_ms))))
        rows.append(("fallbacks", _line(str(status.decisions["fallback"]))))
    table = Table.grid(padding=(0, 1), expand=True)
    table.add_column(style="dim", width=10)
    table.add_column(no_wrap=True, ratio=1)
    for row in rows:
        table.add_row(*row)
    return table


def _likeliest(status: Status) -> list[tuple[str, Text]]:
    """Always three rows, so that the panel keeps its height."""
    ranked = sorted(status.probabilities.items(), key=lambda pair: -pair[1])[:3]
    bars = [Text.assemble(_bar(p, "cyan"), f" {p:4.0%} ", _line(name)) for name, p in ranked]
    return [("", bar) for bar in bars + [Text()] * (3 - len(bars))]


def _gauges(status: Status) -> list[Text]:
    label_width = max(map(len, status.gauges), default=0) + 1
    return [
        Text.assemble(
            (name.ljust(label_width), "dim"),
            _bar(value / most, GAUGE_COLOURS.get(name, "green"), width=12),
            f" {value:2.0f}/{most:.0f}",
        )
        for name, (value, most) in status.gauges.items()
    ]


def _map(status: Status, width: int, height: int) -> Text:
    """A small view is drawn larger, and a large one is cut down around its centre."""
    rows = status.view or [""]
    scale = 2 if len(rows[0]) * 3 <= width and len(rows) * 2 <= height else 1
    cell = min(2 * scale, max(width // max(len(rows[0]), 1), 2))
    lines = []
    for row in _middle(rows, max(height, 3)):
        tiles = [status.legend.get(key, _UNSEEN) for key in _middle(row, max(width // cell, 3))]
        for part in range(scale):
            shown = [(("" if part else t.symbol).center(cell), _tile_style(t)) for t in tiles]
            lines.append(Text.assemble(*shown))
    return Text("\n").join(lines)


def _middle(items: Sequence[str], count: int) -> Sequence[str]:
    start = max((len(items) - count + 1) // 2, 0)
    return items[start : len(items) - start]


def _tile_style(tile: Tile) -> Style:
    brightness = sum(Color.parse(tile.colour).get_truecolor()) / 3
    return Style(color="#000000" if brightness > 130 else "#ffffff", bgcolor=tile.colour, bold=True)


def _mode(status: Status) -> Text:
    return Text(f" {status.mode} ", f"bold black on {MODE_COLOURS.get(status.mode, 'white')}")


def _key_help(status: Status, settings: Settings, is_deaf: bool) -> Text:
    if is_deaf:
        return _line(f"{settings.hotkey_kill_switch} cannot be heard here", "bold yellow")
    verb = "resume" if status.mode == "DISABLED" else "kill"
    return _line(
        f"{settings.hotkey_kill_switch} {verb} · {settings.hotkey_toggle_hud} HUD · Ctrl-C stop"
    )


def _bar(share: float, colour: str, width: int = 10) -> Text:
    filled = round(min(max(share, 0), 1) * width)
    return Text.assemble(("━" * filled, colour), ("━" * (width - filled), "grey23"))


def _line(text: str, style: str = "") -> Text:
    return Text(printable(text), style, no_wrap=True, overflow="ellipsis")
