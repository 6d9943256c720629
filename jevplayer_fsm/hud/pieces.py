"""The pieces of the terminal's panel. Every string goes in as `Text`, never as markup."""

from rich.text import Text

from jevplayer_fsm.player.status import Display
from jevplayer_fsm.text import printable

MODE_COLOURS = {"goal": "green", "fallback": "yellow", "reflex": "magenta", "DISABLED": "red"}


def badge(display: Display) -> Text:
    return Text(f" {display.badge} ", f"bold black on {MODE_COLOURS.get(display.tone, 'white')}")


def bar(share: float, colour: str, width: int = 10) -> Text:
    filled = round(min(max(share, 0), 1) * width)
    return Text.assemble(("━" * filled, colour), ("━" * (width - filled), "grey23"))


def one_line(text: str, style: str = "") -> Text:
    return Text(printable(text), style, no_wrap=True, overflow="ellipsis")
