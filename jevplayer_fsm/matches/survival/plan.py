"""What a survival match is made from."""

from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct

from jevplayer_fsm.matches.survival.gate import select_by_need
from jevplayer_fsm.protocols.provider import Provider, ProviderContext
from jevplayer_fsm.protocols.world import Option, Recall, World, WorldContext

Selector = Callable[[Sequence[Option], Mapping[str, float]], Option]


class Plan(Struct, frozen=True, kw_only=True):
    """How the game is to be played, and when it ends."""

    seed: int = 0
    max_steps: int | None = None
    minutes: float = 0
    """Of game time. 0 sets no limit."""
    until: str | None = None
    realtime: bool = False
    """A turn-based game runs on while the provider thinks."""
    speed: float = 0
    """A turn-based game's pace, as a multiple of game time. 0 is as fast as possible."""
    gate: bool = True
    """Without it, the provider's pick is played however unsure it is."""
    recall: Recall = "none"


class Factories(Struct, frozen=True, kw_only=True):
    """Who takes part, as classes or other factories."""

    world: Callable[[WorldContext], World]
    provider: Callable[[ProviderContext], Provider]
    standby: Callable[[ProviderContext], Provider]
    """Decides while the provider cannot."""
    selector: Selector = select_by_need
    """Chooses in `fallback` when the provider has answered."""
