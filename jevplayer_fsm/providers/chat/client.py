"""Calls a chat server, and learns from its complaints what it takes."""

from collections.abc import Mapping, Sequence

import msgspec
from loguru import logger
from msgspec import Struct

from jevplayer_fsm.errors import SettingsError
from jevplayer_fsm.protocols.chat import ChatModel, Message, Reply
from jevplayer_fsm.providers.chat import pictures
from jevplayer_fsm.providers.chat.completion import Choice, Completion, Receipt, Token, Usage
from jevplayer_fsm.providers.chat.tariff import Reservation, Tariff
from jevplayer_fsm.providers.complaints import Cause, Complaint
from jevplayer_fsm.providers.endpoint import MAX_REPLY_BYTES, Endpoint, Rejected, read_reply
from jevplayer_fsm.settings import Settings
from jevplayer_fsm.spend import Spend
from jevplayer_fsm.text import printable

MOST_BYTES_PER_TOKEN = 6
"""Prose has 4 to 5. A server that counts fewer tokens than this allows did not read it all."""
SMALLEST_CONTEXT = 2000
"""A lower count is more likely a gateway's placeholder than a cut."""
LOGPROB_BYTES_PER_TOKEN = 4000
"""Room in a reply for the 20 alternatives that may come with each token."""

_NEWER_LIMIT_FIELD = "max_completion_tokens"


class ScoredReply(Struct, frozen=True):
    reply: Reply
    tokens: Sequence[Token] = ()
    """With their log-probabilities, if those were asked for and given."""


class ChatClient(ChatModel):
    def __init__(self, settings: Settings, spend: Spend) -> None:
        for problem in self.diagnose(settings):
            raise SettingsError(problem)
        self._settings = settings
        self._tariff = Tariff(settings, spend)
        self._limit_field = "max_tokens"
        self._most_images = settings.chat_max_images
        self._warnings: set[str] = set()
        self._endpoint = Endpoint(
            f"{settings.chat_base_url}/chat/completions",
            settings.chat_api_key,
            timeout_ms=settings.chat_timeout_ms,
            settings=settings,
        )

    async def complete(self, messages: Sequence[Message], *, max_tokens: int) -> Reply:
        return (await self.ask(messages, max_tokens, {})).reply

    async def ask(
        self, messages: Sequence[Message], max_tokens: int, fields: Mapping[str, object]
    ) -> ScoredReply:
        """`fields` go into the request, unless `chatExtraBody` changes them or makes them null."""
        wanted = {**fields, **self._settings.chat_extra_body}
        fields = {name: value for name, value in wanted.items() if value is not None}
        if not fields.get("logprobs"):
            fields.pop("top_logprobs", None)
        while True:
            fitted = pictures.with_at_most(self._most_images, messages)
            try:
                return await self._call(fitted, max_tokens, fields)
            except Rejected as error:
                if error.complaint.cause is Cause.FLAGGED:  # an answer, and about this turn alone
                    self._warn_once(str(error))
                    return ScoredReply(Reply(text="", ending="refused"))
                if not self._adapt(error.complaint, fitted):
                    raise
                logger.info("{} The request is changed to suit it.", error)

    async def close(self) -> None:
        await self._endpoint.close()

    @staticmethod
    def diagnose(settings: Settings) -> Sequence[str]:
        if settings.chat_base_url and settings.chat_model:
            return []
        return [
            "No chat model is set. In jevplayer.json, set chatBaseUrl (up to and including /v1; "
            "Ollama's is http://127.0.0.1:11434/v1), chatModel and, if the server wants a key, "
            "chatApiKey."
        ]

    def _adapt(self, complaint: Complaint, messages: Sequence[Message]) -> bool:
        """Whether something was learnt that makes another try worth while."""
        sent = sum(len(message.pictures) for message in messages)
        if complaint.cause is Cause.TOO_MANY_IMAGES and sent:
            self._most_images = pictures.lower_limit(sent, complaint.words)
            self._warn_once(
                f"{self._endpoint.host} refused {sent} images in one request, so the model now "
                f"sees at most {self._most_images}. chatMaxImages sets this from the start."
            )
            return True
        # OpenAI's reasoning models take only the newer name, and some servers only the older.
        if complaint.mentions(_NEWER_LIMIT_FIELD) and self._limit_field != _NEWER_LIMIT_FIELD:
            self._limit_field = _NEWER_LIMIT_FIELD
            return True
        return False

    async def _call(
        self, messages: Sequence[Message], max_tokens: int, fields: Mapping[str, object]
    ) -> ScoredReply:
        request = {
            **fields,
            "model": self._settings.chat_model,
            "messages": [_on_the_wire(message) for message in messages],
            self._limit_field: max_tokens,
        }
        # A schema, or a list of tools, is charged as part of the prompt.
        other_bytes = len(msgspec.json.encode(fields)) if fields else 0
        room = MAX_REPLY_BYTES + LOGPROB_BYTES_PER_TOKEN * max_tokens * ("logprobs" in fields)
        with self._tariff.reserve(messages, max_tokens, other_bytes) as reservation:
            body = msgspec.json.encode(request)
            reply = await self._endpoint.post(body, reservation.bill, most_bytes=room)
            return self._read(reply, reservation, messages)

    def _read(
        self, body: bytes, reservation: Reservation, messages: Sequence[Message]
    ) -> ScoredReply:
        # The usage comes first, since an unusable answer is charged too.
        usage = _usage(body)
        self._tariff.settle(reservation, usage)
        self._endpoint.raise_hidden_error(body)
        completion = read_reply(body, Completion, "chat completion")
        choice = completion.choices[0]
        self._tariff.settle(reservation, usage, choice.reasoning + choice.text)
        self._warn_if_only_thought(choice)
        reply = Reply(
            text=choice.text,
            reasoning=choice.reasoning,
            ending=choice.ending,
            input_tokens=reservation.bill.input_tokens,
            output_tokens=reservation.bill.output_tokens,
            model=completion.model and printable(completion.model, 100),
            prompt_was_cut=self._was_cut(messages, usage.prompt_tokens or 0, completion),
        )
        return ScoredReply(reply, choice.tokens)

    def _was_cut(self, messages: Sequence[Message], counted: int, completion: Completion) -> bool:
        """Ollama drops what does not fit its context. Only its count of tokens shows that."""
        least = 1 if completion.system_fingerprint == "fp_ollama" else SMALLEST_CONTEXT
        if not least <= counted < sum(m.text_bytes for m in messages) // MOST_BYTES_PER_TOKEN:
            return False
        self._warn_once(
            f"{self._endpoint.host} counted far fewer tokens than it was sent, so it seems to have "
            "cut the prompt. Give the model a larger context (in Ollama, OLLAMA_CONTEXT_LENGTH), "
            "and set chatInputTokensLimit to it."
        )
        return True

    def _warn_if_only_thought(self, choice: Choice) -> None:
        if choice.ending == "out_of_tokens" and not choice.text.strip():
            self._warn_once(
                "The chat model used all its tokens before it answered. Raise chatMaxOutputTokens, "
                'or have it think less: chatExtraBody may hold {"reasoning_effort": "low"}.'
            )

    def _warn_once(self, warning: str) -> None:
        if warning not in self._warnings:
            self._warnings.add(warning)
            logger.warning("{}", warning)


def _usage(body: bytes) -> Usage:
    try:
        return msgspec.json.decode(body, type=Receipt).usage or Usage()
    except (msgspec.DecodeError, RecursionError):
        return Usage()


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
