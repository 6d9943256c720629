"""One match's spend, shared by every model that takes part in it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from jevplayer_fsm.errors import SpendCapReached


@dataclass(slots=True)
class Bill:
    """What one call cost. It starts at nothing: set it as soon as the call may be charged."""

    usd: float = 0.0
    input_tokens: int = 0
    output_tokens: int = 0
    at_most_usd: float = 0.0
    """Where `usd` is only an estimate, the most that the server may charge."""

    def waive(self) -> None:
        """For a request that was turned away or never arrived."""
        self.usd = self.at_most_usd = self.input_tokens = self.output_tokens = 0


@dataclass(slots=True)
class Spend:
    """Totals, and a cap that is held by reserving before each call."""

    cap_usd: float
    usd: float = 0.0
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    _reserved_usd: float = 0.0
    _doubt_usd: float = 0.0

    @property
    def held_usd(self) -> float:
        """What counts against a cap: `usd`, with each estimate at the most that it may be."""
        return self.usd + self._doubt_usd

    @contextmanager
    def reserve(self, at_most_usd: float) -> Iterator[Bill]:
        """Hold `at_most_usd` during one call, then add the bill, however the call ends."""
        if self.held_usd + self._reserved_usd + at_most_usd > self.cap_usd:
            raise SpendCapReached(f"The spend cap of ${self.cap_usd:g} is reached.")
        bill = Bill()
        self._reserved_usd += at_most_usd
        try:
            yield bill
        finally:
            self._reserved_usd -= at_most_usd
            self.calls += 1
            self.usd += bill.usd
            self._doubt_usd += max(bill.at_most_usd - bill.usd, 0)
            self.input_tokens += bill.input_tokens
            self.output_tokens += bill.output_tokens
