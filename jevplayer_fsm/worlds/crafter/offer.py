"""A menu entry in the making."""

from collections.abc import Callable
from typing import NamedTuple

from jevplayer_fsm.protocols.world import Need
from jevplayer_fsm.worlds.crafter.moves import Keys


class Offer(NamedTuple):
    name: str
    need: Need
    worth: float
    """Among offers for the same need, how many steps this one deserves."""
    steps: int
    """How long it should take."""
    gain: str
    keys: Callable[[], Keys]
    risk: str = ""
    """Any cost other than time."""


def achievement(achieved: frozenset[str], *names: str) -> str:
    """The words to add to a gain, for those of these achievements that are still to be earned."""
    new = [name for name in names if name and name not in achieved]
    return f"; new achievement {' and '.join(new)}" if new else ""
