"""What the pages need from a world that can be drawn in 3D."""

from typing import Literal, Protocol, TypeAlias, runtime_checkable

Sight: TypeAlias = Literal["scene", "journey"]


@runtime_checkable
class Scenic(Protocol):
    def show(self, sight: Sight, since: int) -> object:
        """JSON values for the page, or `None`. `since` is the `version` of its last answer.

        It must be quick, and must cost nothing once nobody asks.
        """
