"""Gives each arm its turn at the same questions, under one spend cap for them all."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct, field

from jevplayer_fsm.errors import ProviderError
from jevplayer_fsm.evaluation.arms import Arm
from jevplayer_fsm.evaluation.quiz.asking import Reply, replies
from jevplayer_fsm.evaluation.terminal import progress_bar
from jevplayer_fsm.matches import build
from jevplayer_fsm.protocols.provider import Provider, ProviderContext, Question
from jevplayer_fsm.spend import Spend


class Paper(NamedTuple):
    """The questions, with nothing that would give their answers away."""

    size: int
    questions: Callable[[], Iterable[Question]]
    """Builds them anew, so that no provider can change what the next one sees."""
    seed: int = 0


class Sitting(Struct):
    """One arm's replies, in the order of the questions."""

    arm: Arm
    settings: dict[str, Any]
    provider: Provider
    spend: Spend
    replies: list[Reply] = field(default_factory=list)
    stopped_by: str | None = "It was interrupted."
    """Why it did not reach the last question."""


class Conduct(Struct, kw_only=True):
    """What every quiz says of an arm, whether or not its answers can be marked."""

    provider: str
    settings: dict[str, Any]
    models: dict[str, int]
    """The versions that answered, and how often."""
    questions: int
    """Those that it was asked."""
    invalid_answers: int
    invalid_replies: int
    """Also counts those that a second try made good."""
    unanswered: int
    stopped_by: str | None
    latency_ms: dict[str, float]
    calls: int
    input_tokens: int
    output_tokens: int
    spend_usd: float


@asynccontextmanager
async def seated(arms: Sequence[Arm], seed: int) -> AsyncIterator[list[Sitting]]:
    """Raises `InputError`, before any call, if an arm's provider cannot be built."""
    async with AsyncExitStack() as stack:
        sittings = []
        for arm in arms:
            spend = Spend(arm.settings.spend_cap_usd)
            context = ProviderContext(settings=arm.settings, seed=seed, spend=spend)
            provider = build.load_plugin("provider", arm.provider)(context)
            stack.push_async_callback(provider.close)
            sittings.append(Sitting(arm, arm.model_description(), provider, spend))
        yield sittings


async def take_turns(sittings: Sequence[Sitting], paper: Paper, cap_usd: float) -> None:
    with progress_bar(0, len(sittings) * paper.size, log_every=50) as advance:
        for sitting in sittings:
            left_usd = max(cap_usd - sum(each.spend.held_usd for each in sittings), 0.0)
            sitting.spend.cap_usd = min(sitting.spend.cap_usd, left_usd)
            redact = sitting.arm.settings.redact
            try:
                async for reply in replies(sitting.provider, sitting.spend, paper.questions()):
                    reply.problem = reply.problem and redact(reply.problem)
                    sitting.replies.append(reply)
                    advance(sitting.arm.name)
                    await asyncio.sleep(0)  # a provider that never waits would not hear Ctrl-C
            except ProviderError as error:
                sitting.stopped_by = redact(str(error))
            else:
                sitting.stopped_by = None


def conduct(sitting: Sitting) -> dict[str, Any]:
    """The fields of `Conduct`."""
    given, spend = sitting.replies, sitting.spend
    return {
        "provider": sitting.arm.name,
        "settings": sitting.settings,
        "models": dict(Counter(reply.model for reply in given if reply.model)),
        "questions": len(given),
        "invalid_answers": sum(reply.outcome == "invalid" for reply in given),
        "invalid_replies": sum(reply.invalid_replies for reply in given),
        "unanswered": sum(reply.outcome == "unanswered" for reply in given),
        "stopped_by": sitting.stopped_by,
        "latency_ms": latencies(given),
        "calls": spend.calls,
        "input_tokens": spend.input_tokens,
        "output_tokens": spend.output_tokens,
        "spend_usd": spend.usd,
    }


def latencies(given: Sequence[Reply]) -> dict[str, float]:
    times = [reply.latency_ms for reply in given if reply.latency_ms is not None]
    return {f"p{p}": round(float(np.percentile(times, p)), 2) for p in (50, 95) if times}
