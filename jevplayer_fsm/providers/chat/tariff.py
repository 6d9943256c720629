"""What a chat call may cost before it is made, and what it did cost."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple
from urllib.parse import urlsplit

from loguru import logger

from jevplayer_fsm.config import is_loopback
from jevplayer_fsm.protocols.chat import Message
from jevplayer_fsm.providers.chat.completion import Usage
from jevplayer_fsm.settings import Settings, UnsetPrice
from jevplayer_fsm.spend import Bill, Spend

HIGH_USD_PER_MILLION = {"chatInputUsdPerMillion": 15.0, "chatOutputUsdPerMillion": 75.0}
"""For a price that is not set. Few models cost more."""
TOKENS_AROUND_A_MESSAGE = 50
"""More than any chat template adds."""
TOKENS_HELD_PER_IMAGE = 3000
"""Reserved for a picture unless `chatTokensPerImage` is higher. Most models count under 1,500."""


class Size(NamedTuple):
    """Of one call, in tokens."""

    input: int
    output: int


class Reservation(NamedTuple):
    bill: Bill
    most: Size


class Tariff:
    def __init__(self, settings: Settings, spend: Spend) -> None:
        self._input_price, self._output_price = _prices(settings)
        self._tokens_per_image = settings.chat_tokens_per_image
        self._spend = spend
        self._largest = Size(0, 0)
        """A server may add to the prompt, or let a model think past the limit."""

    @contextmanager
    def reserve(
        self, messages: Sequence[Message], max_tokens: int, other_bytes: int
    ) -> Iterator[Reservation]:
        """Until it is settled, the call counts in full: a server may finish one that we gave up."""
        most = Size(
            max(sum(map(self._most_tokens, messages)) + other_bytes, self._largest.input),
            max(max_tokens, self._largest.output),
        )
        with self._spend.reserve(self._price(most)) as bill:
            bill.usd = self._price(most)
            bill.input_tokens = sum(m.estimated_tokens(self._tokens_per_image) for m in messages)
            yield Reservation(bill, most)

    def settle(self, reservation: Reservation, usage: Usage, written: str = "") -> None:
        """A count that the server does not give is shown as an estimate, and held as reserved."""
        bill, most = reservation
        told = Size(usage.prompt_tokens or 0, usage.output_tokens)
        self._largest = Size(*map(max, self._largest, told))
        bill.input_tokens = told.input or bill.input_tokens
        bill.output_tokens = told.output or Message("assistant", [written]).estimated_tokens(0)
        bill.usd = self._price(Size(bill.input_tokens, bill.output_tokens))
        bill.at_most_usd = self._price(Size(told.input or most.input, told.output or most.output))

    def _most_tokens(self, message: Message) -> int:
        per_image = max(self._tokens_per_image, TOKENS_HELD_PER_IMAGE)
        # No tokenizer makes more than one token of a byte.
        return TOKENS_AROUND_A_MESSAGE + message.text_bytes + per_image * len(message.pictures)

    def _price(self, size: Size) -> float:
        return (size.input * self._input_price + size.output * self._output_price) / 1_000_000


def _prices(settings: Settings) -> list[float]:
    """Of input and of output. Only a model on this machine is taken to be free."""
    given = settings.chat_input_usd_per_million, settings.chat_output_usd_per_million
    prices = dict(zip(HIGH_USD_PER_MILLION, given, strict=True))
    assumed = {k: HIGH_USD_PER_MILLION[k] for k in prices if isinstance(prices[k], UnsetPrice)}
    if len(assumed) == len(prices) and is_loopback(urlsplit(settings.chat_base_url or "").hostname):
        return [0.0, 0.0]
    if assumed:
        logger.warning(
            "The chat model lacks a price, so the spend cap assumes a high one: {}. "
            "Set the real price, or 0 if it is free.",
            " and ".join(f"{key} is ${usd:g}" for key, usd in assumed.items()),
        )
    return list((prices | assumed).values())
