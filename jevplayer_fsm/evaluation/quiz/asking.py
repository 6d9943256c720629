"""Puts questions to one provider, through outages and within a spend cap."""

import asyncio
import copy
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from time import perf_counter
from typing import Any, Literal

from loguru import logger
from msgspec import Struct, field

from jevplayer_fsm.errors import (
    InvalidAnswer,
    ProviderError,
    ProviderRefused,
    ProviderUnavailable,
    SkillFailed,
    SpendCapReached,
    explain,
)
from jevplayer_fsm.matches.survival.gate import read_answer
from jevplayer_fsm.protocols.provider import Provider, Question
from jevplayer_fsm.protocols.world import Need, Option, Skill
from jevplayer_fsm.records.formats import MenuEntry
from jevplayer_fsm.spend import Spend
from jevplayer_fsm.text import printable

RESTS_SECONDS = (0.5, 2.0)
"""After each failed call, before the same question is asked again."""
LONGEST_WAIT_SECONDS = 120
UNANSWERED_IN_A_ROW = 3


class Reply(Struct, kw_only=True):
    """What came of one question."""

    outcome: Literal["answered", "invalid", "unanswered"]
    pick: str | None = None
    probabilities: Mapping[str, float] = field(default_factory=dict)
    invalid_replies: int = 0
    latency_ms: float | None = None
    spend_usd: float = 0.0
    model: str | None = None
    problem: str | None = None


def as_asked(
    state: Mapping[str, Any], menu: Sequence[MenuEntry], limits: Iterable[float]
) -> Question:
    """A question built afresh, from nothing but what a provider sees in a game."""
    options = [
        Option(
            name=entry.name,
            need=Need.__members__.get(entry.need.upper(), Need.SPARE),
            gain=entry.gain,
            cost=entry.cost,
            rating=entry.rating,
            limit_seconds=limit,
            skill=_no_game,
        )
        for entry, limit in zip(menu, limits, strict=False)
    ]
    return Question(state=copy.deepcopy(state), options=options)


async def replies(
    provider: Provider, spend: Spend, questions: Iterable[Question]
) -> AsyncIterator[Reply]:
    """One for each question. Raises a `ProviderError` when there is no use in going on."""
    unanswered = 0
    for question in questions:
        spent = spend.usd
        reply = await _through_outages(provider, question)
        reply.spend_usd = spend.usd - spent
        yield reply
        unanswered = unanswered + 1 if reply.outcome == "unanswered" else 0
        if unanswered == UNANSWERED_IN_A_ROW:
            raise ProviderError(f"{unanswered} questions in a row got no answer: {reply.problem}")


async def _through_outages(provider: Provider, question: Question) -> Reply:
    for rest in (*RESTS_SECONDS, 0):
        try:
            return await _ask(provider, question)
        except (ProviderRefused, SpendCapReached):
            raise
        except Exception as error:
            problem = explain(error)
            asked_for = error.retry_after if isinstance(error, ProviderUnavailable) else 0
        if asked_for > LONGEST_WAIT_SECONDS:
            raise ProviderError(f"{problem} It asks for a wait of {asked_for:.0f} s.")
        logger.warning("{}", problem)
        await asyncio.sleep(max(rest, asked_for))
    return Reply(outcome="unanswered", problem=problem)


async def _ask(provider: Provider, question: Question) -> Reply:
    names = [option.name for option in question.options]
    asked = perf_counter()
    try:
        answer = await provider.choose(question)
    except InvalidAnswer as error:
        return _invalid(error, error.invalid_replies, asked)
    try:
        pick, probabilities = read_answer(answer, names)
    except ProviderError as error:  # asking until the answer fits would flatter the model
        return _invalid(error, answer.invalid_replies + 1, asked)
    return Reply(
        outcome="answered",
        pick=pick,
        probabilities=probabilities,
        invalid_replies=answer.invalid_replies,
        latency_ms=_ms_since(asked),
        model=answer.model and printable(answer.model, 100),
    )


def _invalid(error: ProviderError, count: int, asked: float) -> Reply:
    return Reply(
        outcome="invalid",
        invalid_replies=max(count, 1),
        latency_ms=_ms_since(asked),
        problem=str(error),
    )


def _ms_since(moment: float) -> float:
    return round((perf_counter() - moment) * 1000, 2)


def _no_game() -> Skill:
    raise SkillFailed("a quiz has no game to play")
