"""What the player needs from whoever makes the judgement calls."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from msgspec import Struct

from jevplayer_fsm.protocols.world import Option
from jevplayer_fsm.settings import Settings
from jevplayer_fsm.spend import Spend


class Question(Struct, frozen=True, kw_only=True):
    state: Mapping[str, object]
    """The world's description, with `recent` outcomes and any `advice`."""
    options: Sequence[Option]
    """Two or more, already shuffled."""


class Answer(Struct, frozen=True, kw_only=True):
    probabilities: Mapping[str, float]
    """By option name. They are scaled to sum to 1, and an option left out has 0."""
    choice: str | None = None
    """The pick, where that may differ from the most probable option."""
    input_tokens: int = 0
    output_tokens: int = 0
    model: str | None = None
    """The version that answered."""
    menu_fits: float | None = None
    """The probability that any option suits the situation. Low values show missing skills."""
    invalid_replies: int = 0
    """How many unusable replies came before this answer."""


class ProviderContext(Struct, frozen=True, kw_only=True):
    settings: Settings
    seed: int
    spend: Spend


class Provider(Protocol):
    """Rates a menu. Register a class that takes a `ProviderContext` under `jevplayer.providers`.

    Subclass this protocol to inherit the methods that have a default.
    """

    async def choose(self, question: Question) -> Answer:
        """Answer within a deadline of your own, or raise a `ProviderError`. May be cancelled."""

    async def close(self) -> None:
        return None

    @staticmethod
    def diagnose(settings: Settings) -> Sequence[str]:
        """For `jevplayer doctor`: what is missing, and how to get it. Empty if all is ready."""
        return ()
