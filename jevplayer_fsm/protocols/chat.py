"""What a match needs from a model that reads text and pictures, and answers in words."""

import base64
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Literal, Protocol, Self

from msgspec import Struct

from jevplayer_fsm.errors import ProviderUnavailable
from jevplayer_fsm.spend import Spend

BYTES_PER_TOKEN = 4


class Picture(Struct, frozen=True):
    quoted_url: bytes
    """A data URL as a JSON string. Encoded once, since a manual's pages go with every request."""

    @classmethod
    def from_png(cls, png: bytes) -> Self:
        return cls(b'"data:image/png;base64,%s"' % base64.b64encode(png))


class Message(Struct, frozen=True, dict=True):
    """What is derived from it is cached, as every request goes over the whole conversation."""

    role: Literal["system", "user", "assistant"]
    parts: Sequence[str | Picture]

    @cached_property
    def texts(self) -> list[str]:
        return [part for part in self.parts if isinstance(part, str)]

    @cached_property
    def pictures(self) -> list[Picture]:
        return [part for part in self.parts if isinstance(part, Picture)]

    @cached_property
    def text_bytes(self) -> int:
        return sum(len(text.encode()) for text in self.texts)

    def estimated_tokens(self, tokens_per_image: int) -> int:
        return -(-self.text_bytes // BYTES_PER_TOKEN) + tokens_per_image * len(self.pictures)


class Reply(Struct, frozen=True, kw_only=True):
    text: str
    reasoning: str = ""
    """What a reasoning model thought, where the server gives it apart from the text."""
    ending: Literal["complete", "out_of_tokens", "refused"] = "complete"
    input_tokens: int = 0
    output_tokens: int = 0
    model: str | None = None
    prompt_was_cut: bool = False
    """The server seems to have dropped part of the request, without an error."""


class PromptTooLong(ProviderUnavailable):
    """The request does not fit the model's context. A shorter one may."""


class ChatModel(Protocol):
    async def complete(self, messages: Sequence[Message], *, max_tokens: int) -> Reply:
        """Answer within a deadline of your own, or raise a `ProviderError`. May be cancelled."""

    async def close(self) -> None:
        return None


ChatModelFactory = Callable[[Spend], ChatModel]
"""Makes a model that charges its calls to that spend."""
