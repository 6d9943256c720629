"""Small helpers for messages that people read."""

from collections.abc import Iterable
from difflib import get_close_matches


def printable(text: str, limit: int = 500) -> str:
    """Other people's text as one short line that cannot steer a terminal."""
    line = "".join(char if char.isprintable() else " " for char in text[:limit])
    return f"{line}…" if len(text) > limit else line


def words(name: str) -> str:
    return name.replace("_", " ")


def dollars(usd: float, decimals: int = 2) -> str:
    """With up to six decimals where fewer would hide it, so that $0.0003 is never $0.00."""
    is_plain = usd >= 1 or (decimals > 2 and usd >= 10**-decimals)
    whole, _, fraction = f"{usd:.{decimals if is_plain else 6}f}".partition(".")
    return f"${whole}.{fraction.rstrip('0').ljust(decimals, '0')}"


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Say that a name is not known, and which known one is nearest."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    nearest = get_close_matches(name[:100].casefold(), by_folded, n=1, cutoff=0)
    hint = f" The nearest is '{by_folded[nearest[0]]}'." if nearest else ""
    return f"unknown {kind} '{printable(name, 100)}'.{hint}"
