"""A chat completion, in the shapes that servers send."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from jevplayer_fsm.providers.endpoint import Tokens


class _OutputDetails(Struct):
    reasoning_tokens: Tokens | None = None


class Usage(Struct):
    """A count that is 0 or absent is unknown."""

    prompt_tokens: Tokens | None = None
    completion_tokens: Tokens | None = None
    total_tokens: Tokens | None = None
    completion_tokens_details: _OutputDetails | None = None

    @property
    def output_tokens(self) -> int:
        """With thinking, which OpenAI counts in the completion, and Gemini and xAI beside it."""
        written, total = self.completion_tokens or 0, self.total_tokens or 0
        thought = (self.completion_tokens_details or _OutputDetails()).reasoning_tokens or 0
        if thought > written or not total:
            written += thought
        return max(written, total - self.prompt_tokens) if self.prompt_tokens else written


class Receipt(Struct):
    usage: Usage | None = None


class Candidate(Struct):
    token: str
    logprob: float | None = None
    """None stands for minus infinity, which JSON cannot hold."""


class Token(Candidate):
    top_logprobs: list[Candidate] | None = None


class _Logprobs(Struct):
    content: list[Token]


class _Part(Struct):
    text: str = ""


class _Said(Struct):
    content: str | list[_Part] | None = None
    reasoning_content: str | None = None
    reasoning: str | None = None
    refusal: str | None = None


class Choice(Struct):
    message: _Said | None = None
    """Gemini leaves it out when its filter stops a reply, or thinking uses every token."""
    finish_reason: str | None = None
    logprobs: Any = None

    @property
    def text(self) -> str:
        said = self.message or _Said()
        if isinstance(said.content, list):
            return "".join(part.text for part in said.content)
        return said.content or said.refusal or ""

    @property
    def reasoning(self) -> str:
        said = self.message or _Said()
        return said.reasoning_content or said.reasoning or ""

    @property
    def ending(self) -> Literal["complete", "out_of_tokens", "refused"]:
        reason = self.finish_reason or ""
        if reason.startswith(("content_filter", "refusal")) or (self.message or _Said()).refusal:
            return "refused"
        return "out_of_tokens" if reason == "length" else "complete"

    @property
    def tokens(self) -> list[Token]:
        """Empty without log-probabilities. Those in another shape do not spoil the answer."""
        try:
            return msgspec.convert(self.logprobs, _Logprobs).content
        except msgspec.ValidationError:
            return []


class Completion(Struct):
    choices: Annotated[list[Choice], Meta(min_length=1)]
    model: str | None = None
    system_fingerprint: str | None = None
