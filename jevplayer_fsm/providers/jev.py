"""TypeSafe's Jev, or any server that speaks System One."""

from collections.abc import Mapping, Sequence
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from jevplayer_fsm.errors import SettingsError
from jevplayer_fsm.protocols.provider import Answer, Provider, ProviderContext, Question
from jevplayer_fsm.providers.endpoint import Endpoint, Tokens, read_reply
from jevplayer_fsm.settings import Settings
from jevplayer_fsm.spend import Bill
from jevplayer_fsm.text import printable

CHARS_PER_TOKEN = 4
FIXED_TOKENS = 400
"""More than the charge of about 260 that a request carries beside its text."""
DEAREST_TOKENS_PER_BYTE = 0.4
"""More than any reported bill for structured text."""

_HOSTS_WITH_KEYS = {
    "api.typesafe.ai": "TYPESAFE_AI_API_KEY",
    "openrouter.ai": "OPENROUTER_API_KEY",
}


class _Choice(Struct):
    probabilities: dict[str, float]
    choice: str | None = None


class _Noul(Struct):
    noul: float | None = None


class _Answers(Struct):
    action: _Choice
    menu_fits: _Noul | None = None


class _Usage(Struct):
    input_tokens: Tokens | None = None
    output_tokens: Tokens | None = None


class _Receipt(Struct):
    usage: _Usage | None = None


class _Reply(Struct):
    answers: _Answers
    usage: _Usage | None = None
    model: str | None = None


def build_request(question: Question, model: str) -> dict[str, object]:
    """Facts go in the state and the judgement in the question, so others' text stays data."""
    instructions = "Which action best keeps the player alive and brings the goal closer right now?"
    if "advice" in question.state:
        instructions += " `advice` holds hints from the player's coach."
    criteria = {
        option.name: f"Gains: {option.gain.rstrip('.')}. Costs: {option.cost.rstrip('.')}."
        for option in question.options
    }
    return {
        "model": model,
        "state": question.state,
        "questions": {
            "action": {"type": "choice", "instructions": instructions, "criteria": criteria},
            # A choice always picks something. This shows when a skill is missing.
            "menu_fits": {
                "type": "noul",
                "instructions": f"Does one of these suit the situation: {', '.join(criteria)}?",
                "criteria": {"true": "One of them helps", "false": "Another action is needed"},
            },
        },
    }


def build_order_request(text: str, meanings: Mapping[str, str], model: str) -> dict[str, object]:
    instructions = "The owner of a game's bot sent it `message`. Which order does the owner mean?"
    return {
        "model": model,
        "state": {"message": text},
        "questions": {
            "action": {"type": "choice", "instructions": instructions, "criteria": meanings}
        },
    }


class JevProvider(Provider):
    def __init__(self, context: ProviderContext) -> None:
        settings = context.settings
        for problem in self.diagnose(settings):
            raise SettingsError(problem)
        self._model = settings.model
        self._spend = context.spend
        self._usd_per_token = settings.input_usd_per_million / 1_000_000
        self._largest_bill = 0
        self._endpoint = Endpoint(
            settings.endpoint,
            settings.api_key,
            timeout_ms=settings.request_timeout_ms,
            settings=settings,
        )

    async def choose(self, question: Question) -> Answer:
        return await self._ask(build_request(question, self._model))

    async def interpret(self, text: str, meanings: Mapping[str, str]) -> Answer:
        return await self._ask(build_order_request(text, meanings, self._model))

    async def _ask(self, request: Mapping[str, object]) -> Answer:
        body = msgspec.json.encode(request, enc_hook=str)
        # No tokenizer makes more than one token of a byte.
        at_most = max(FIXED_TOKENS + len(body), self._largest_bill)
        with self._spend.reserve(at_most * self._usd_per_token) as bill:
            # Until a reply gives the usage, the cap is held by the whole reservation.
            bill.at_most_usd = at_most * self._usd_per_token
            self._charge(bill, FIXED_TOKENS + int(len(body) * DEAREST_TOKENS_PER_BYTE))
            reply = self._decode(await self._endpoint.post(body, bill), bill)
            if not (reply.usage and reply.usage.input_tokens):
                self._charge(bill, -(-len(body.decode()) // CHARS_PER_TOKEN))
        answers = reply.answers
        return Answer(
            probabilities=answers.action.probabilities,
            choice=answers.action.choice,
            menu_fits=answers.menu_fits.noul if answers.menu_fits else None,
            input_tokens=bill.input_tokens,
            output_tokens=bill.output_tokens,
            model=reply.model and printable(reply.model, 100),
        )

    async def close(self) -> None:
        await self._endpoint.close()

    @staticmethod
    def diagnose(settings: Settings) -> Sequence[str]:
        variable = _HOSTS_WITH_KEYS.get(urlsplit(settings.endpoint).hostname or "")
        if variable and not settings.api_key:
            return [f"Jev needs an API key. Set {variable}, or apiKey in jevplayer.json."]
        return []

    def _decode(self, body: bytes, bill: Bill) -> _Reply:
        # The usage comes first, since an unusable answer is charged too.
        usage = read_reply(body, _Receipt, "System One answer").usage or _Usage()
        bill.output_tokens = usage.output_tokens or 0
        if usage.input_tokens:
            self._charge(bill, usage.input_tokens)
            bill.at_most_usd = bill.usd
            self._largest_bill = max(self._largest_bill, usage.input_tokens)
        self._endpoint.raise_hidden_error(body)
        return read_reply(body, _Reply, "System One answer")

    def _charge(self, bill: Bill, tokens: int) -> None:
        bill.input_tokens, bill.usd = tokens, tokens * self._usd_per_token
