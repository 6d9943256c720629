"""Lays a status out for the terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich.color import Color
from rich.console import Console, ConsoleDimensions, ConsoleOptions, Group, RenderableType
from rich.panel import Panel
from rich.segment import Segment
from rich.style import Style
from rich.table import Table
from rich.text import Text

from jevplayer_fsm.hud.facts import fact_table
from jevplayer_fsm.hud.pieces import MODE_COLOURS, badge, bar, one_line
from jevplayer_fsm.player.display import describe
from jevplayer_fsm.player.status import Display, Status
from jevplayer_fsm.protocols.world import Tile
from jevplayer_fsm.settings import Settings

MAX_WIDTH = 110
FACTS_WIDTH = 46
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
    """`typed` is the line so far, or `None` if the keyboard is not heard."""
    display = status.display or describe(status)
    width = min(size.width, MAX_WIDTH)
    below = [*_carried(status, width - 4), *([] if typed is None else [_prompt(typed, width)])]
    height = size.height - len(below) - 3
    room = (width - FACTS_WIDTH - 6, height - len(status.gauges) - 2)
    columns = Table.grid(padding=(0, 2), expand=True)
    columns.add_column(no_wrap=True)
    columns.add_column(ratio=1)
    facts = fact_table(status, display, settings, height)
    columns.add_row(Group(_map(status, *room), *_gauges(status)), facts)
    seed = status.world != "minecraft" and f"seed {status.seed}"  # there, the server has the seed
    about = ("JevPlayer", status.world, seed, status.provider)
    return Panel(
        Group(columns, *below),
        title=one_line(" · ".join(map(str, filter(None, about))), "bold"),
        subtitle=_key_help(display, settings, is_deaf),
        border_style=MODE_COLOURS.get(display.tone, "white"),
        width=width,
    )


def collapsed(
    status: Status, settings: Settings, *, is_deaf: bool = False, typed: str | None = None
) -> RenderableType:
    """With the HUD off, the owner still sees whether the bot is killed."""
    display = status.display or describe(status)
    hint = one_line(f"> {typed}_") if typed else _key_help(display, settings, is_deaf)
    return Text.assemble(badge(display), "  ", hint)


def _prompt(typed: str, width: int) -> Text:
    if not typed:
        return one_line("> type an order, advice or help, and press Enter", "dim")
    return one_line(f"> {typed[8 - width :]}_", "bold")


def _carried(status: Status, width: int) -> list[Text]:
    """On as many lines as it takes, and with no item split between two."""
    lines = [""]
    for item in (f"{name} {count}" for name, count in status.inventory.items() if count):
        if lines[-1] and len(lines[-1]) + len(item) > width:
            lines.append("")
        lines[-1] += f"{item}  "
    return [one_line(line.rstrip() or "carrying nothing", "dim") for line in lines]


def _gauges(status: Status) -> list[Text]:
    label_width = max(map(len, status.gauges), default=0) + 1
    return [
        Text.assemble(
            (name.ljust(label_width), "dim"),
            bar(value / most, GAUGE_COLOURS.get(name, "green"), width=12),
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


def _key_help(display: Display, settings: Settings, is_deaf: bool) -> Text:
    if display.phase == "ended":
        return Text()
    if is_deaf:
        return one_line(f"{settings.hotkey_kill_switch} cannot be heard here", "bold yellow")
    verb = "resume" if display.can_resume else "kill"
    return one_line(
        f"{settings.hotkey_kill_switch} {verb} · {settings.hotkey_toggle_hud} HUD · Ctrl-C stop"
    )
