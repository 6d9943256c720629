"""What the player needs from a world that takes orders, and from a model that reads them."""

from collections.abc import Mapping
from typing import Protocol, runtime_checkable

from msgspec import Struct

from jevplayer_fsm.protocols.provider import Answer


class Order(Struct, frozen=True):
    text: str
    by: str
    """An owner's name in the game, or the way that it came, such as `redis`."""


class Task(Protocol):
    """An order as it was understood. Nothing has changed until `begin`."""

    order: Order
    """In words that would be read the same way again."""
    reply: str
    is_rule: bool
    """It takes no time, and leaves the task in hand alone."""

    def begin(self) -> None: ...

    def result(self) -> str | None:
        """Asked on each tick of play, until it says what was done or raises `OrderFailed`."""


class Servant(Protocol):
    """A world's own orders. Every world takes `stop`, `play`, `status`, `kill` and `resume`."""

    @property
    def manual(self) -> str:
        """Those that it adds, for `help`."""

    def read(self, order: Order) -> Task | None:
        """`None` if it is no order. Raises `InputError` for one that cannot be carried out."""

    def meanings(self, order: Order) -> Mapping[str, str]:
        """The orders that free text might mean, each with what it is good for."""

    def stand_by(self, order: Order | None) -> None:
        """Drop the task, and begin nothing else. `order` is the one that said so, if any."""

    def play_on(self) -> None:
        """Go back to the bot's own plan."""

    def unfinished(self) -> Order | None:
        """The order that was in hand when the bot last left this world."""

    def whereabouts(self) -> str:
        """For `status`: the position, the task and the next step."""

    def tell(self, by: str, text: str) -> None:
        """Reach whoever gave an order, if that can be done in the game."""


@runtime_checkable
class Obedient(Protocol):
    """A world that has orders of its own."""

    def servant(self) -> Servant:
        """Called after `open`."""


@runtime_checkable
class Interpreter(Protocol):
    """A provider that can read."""

    async def interpret(self, text: str, meanings: Mapping[str, str]) -> Answer:
        """Which of the meanings, by name, the owner's text has. It may overlap `choose`."""
