"""Any server that speaks OpenAI's chat completions, with images."""

import re
from collections.abc import Sequence
from typing import Annotated, Literal
from urllib.parse import urlsplit

import msgspec
from loguru import logger
from msgspec import Meta, Struct

from jevplayer_fsm.config import is_loopback
from jevplayer_fsm.errors import ProviderRefused, SettingsError
from jevplayer_fsm.protocols.chat import ChatModel, Message, PromptTooLong, Reply
from jevplayer_fsm.providers.endpoint import Endpoint, NotServed, Tokens, billing, read_reply
from jevplayer_fsm.settings import Settings
from jevplayer_fsm.spend import Bill, Spend
from jevplayer_fsm.text import printable

TOKENS_AROUND_A_MESSAGE = 50
"""More than any chat template adds."""
TOKENS_HELD_PER_IMAGE = 3000
"""Reserved for a picture unless `chatTokensPerImage` is higher. Most models count under 1,500."""

# Servers have no common code for these, so each is known by the words that they use.
_FILTERED = re.compile(rb"content_filter|content_policy|invalid_prompt")
_TOO_LONG = re.compile(rb"context[_ ](length|size|window)|prompt is too long")
_NO_CREDIT = b"insufficient_quota"
_NEWER_CAP_KEY = "max_completion_tokens"


class _Usage(Struct):
    prompt_tokens: Tokens | None = None
    completion_tokens: Tokens | None = None


class _Receipt(Struct):
    usage: _Usage | None = None


class _Part(Struct):
    text: str = ""


class _Said(Struct):
    content: str | list[_Part] | None = None
    reasoning_content: str | None = None
    reasoning: str | None = None
    refusal: str | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(part.text for part in self.content)
        return self.content or self.refusal or ""


class _Choice(Struct):
    message: _Said
    finish_reason: str | None = None

    @property
    def ending(self) -> Literal["complete", "out_of_tokens", "refused"]:
        if self.message.refusal or self.finish_reason == "content_filter":
            return "refused"
        return "out_of_tokens" if self.finish_reason == "length" else "complete"


class _Completion(Struct):
    choices: Annotated[list[_Choice], Meta(min_length=1)]
    model: str | None = None


class ChatProvider(ChatModel):
    def __init__(self, settings: Settings, spend: Spend) -> None:
        for problem in self.diagnose(settings):
            raise SettingsError(problem)
        if self._is_uncapped(settings):
            logger.warning(
                "The spend cap cannot count the chat model until chatInputUsdPerMillion and "
                "chatOutputUsdPerMillion are set."
            )
        self._settings = settings
        self._spend = spend
        self._largest_prompt = 0
        self._cap_key = "max_tokens"
        self._endpoint = Endpoint(
            f"{settings.chat_base_url}/chat/completions",
            settings.chat_api_key,
            timeout_ms=settings.chat_timeout_ms,
            settings=settings,
        )

    async def complete(self, messages: Sequence[Message], *, max_tokens: int) -> Reply:
        per_image = self._settings.chat_tokens_per_image
        at_most = max(sum(map(self._most_tokens, messages)), self._largest_prompt)
        try:
            with billing(self._spend, self._price(at_most, max_tokens)) as bill:
                self._charge(bill, sum(each.estimated_tokens(per_image) for each in messages), 0)
                return self._decode(await self._post(messages, max_tokens), bill)
        except NotServed as error:
            return _read_refusal(error)

    async def close(self) -> None:
        await self._endpoint.close()

    @staticmethod
    def diagnose(settings: Settings) -> Sequence[str]:
        if settings.chat_base_url and settings.chat_model:
            return []
        return [
            "Bomb matches and the coach need a chat model. In jevplayer.json, set chatBaseUrl "
            "(up to and including /v1), chatModel and, if the server wants a key, chatApiKey."
        ]

    @staticmethod
    def _is_uncapped(settings: Settings) -> bool:
        priced = settings.chat_input_usd_per_million or settings.chat_output_usd_per_million
        return not priced and not is_loopback(urlsplit(settings.chat_base_url or "").hostname)

    async def _post(self, messages: Sequence[Message], max_tokens: int) -> bytes:
        request = {
            "model": self._settings.chat_model,
            "messages": [_on_the_wire(message) for message in messages],
            self._cap_key: max_tokens,
        }
        try:
            return await self._endpoint.post(msgspec.json.encode(request))
        except NotServed as error:
            # OpenAI's reasoning models take only the newer name, and some servers only the older.
            wants_newer = _NEWER_CAP_KEY.encode() in error.body and not _TOO_LONG.search(error.body)
            if self._cap_key == _NEWER_CAP_KEY or not wants_newer:
                raise
        self._cap_key = _NEWER_CAP_KEY
        return await self._post(messages, max_tokens)

    def _decode(self, body: bytes, bill: Bill) -> Reply:
        # The usage comes first, since an unusable answer is charged too.
        usage = read_reply(body, _Receipt, "chat completion").usage or _Usage()
        prompt_tokens = usage.prompt_tokens or bill.input_tokens
        self._largest_prompt = max(self._largest_prompt, prompt_tokens)
        self._charge(bill, prompt_tokens, usage.completion_tokens or 0)
        completion = read_reply(body, _Completion, "chat completion")
        choice = completion.choices[0]
        text = choice.message.text
        reasoning = choice.message.reasoning_content or choice.message.reasoning or ""
        if usage.completion_tokens is None:
            written = Message("assistant", [text, reasoning])
            self._charge(bill, prompt_tokens, written.estimated_tokens(0))
        return Reply(
            text=text,
            reasoning=reasoning,
            ending=choice.ending,
            input_tokens=bill.input_tokens,
            output_tokens=bill.output_tokens,
            model=completion.model and printable(completion.model, 100),
        )

    def _most_tokens(self, message: Message) -> int:
        per_image = max(self._settings.chat_tokens_per_image, TOKENS_HELD_PER_IMAGE)
        # No tokenizer makes more than one token of a byte.
        return TOKENS_AROUND_A_MESSAGE + message.text_bytes + per_image * len(message.pictures)

    def _price(self, input_tokens: int, output_tokens: int) -> float:
        return (
            input_tokens * self._settings.chat_input_usd_per_million
            + output_tokens * self._settings.chat_output_usd_per_million
        ) / 1_000_000

    def _charge(self, bill: Bill, input_tokens: int, output_tokens: int) -> None:
        bill.input_tokens, bill.output_tokens = input_tokens, output_tokens
        bill.usd = self._price(input_tokens, output_tokens)


def _on_the_wire(message: Message) -> dict[str, object]:
    if not message.pictures:  # some servers take a list of parts only from the user
        return {"role": message.role, "content": "\n".join(message.texts)}
    content = [
        {"type": "text", "text": part}
        if isinstance(part, str)
        else {"type": "image_url", "image_url": {"url": msgspec.Raw(part.quoted_url)}}
        for part in message.parts
    ]
    return {"role": message.role, "content": content}


def _read_refusal(error: NotServed) -> Reply:
    """A content filter's refusal is an answer. Anything else is raised, by its kind."""
    if _FILTERED.search(error.body):
        return Reply(text="", ending="refused")
    if _NO_CREDIT in error.body:
        raise ProviderRefused(str(error)) from None
    if _TOO_LONG.search(error.body):
        raise PromptTooLong(str(error)) from None
    raise error
