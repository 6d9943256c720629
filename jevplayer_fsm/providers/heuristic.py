"""Plays by the world's own ratings. The original calls this `MockProvider`."""

import re
from collections.abc import Sequence
from typing import cast

from jevplayer_fsm.protocols.provider import Answer, Provider, ProviderContext, Question
from jevplayer_fsm.protocols.world import Need, Option


class HeuristicProvider(Provider):
    """It cannot read, but it heeds advice that is just an option's name, unless a need presses."""

    def __init__(self, context: ProviderContext) -> None:
        pass

    async def choose(self, question: Question) -> Answer:
        menu, advice = question.options, cast(list[str], question.state.get("advice"))
        heeded = advised(menu, advice) if advice and not has_pressing_need(menu) else None
        return Answer(probabilities={(heeded or best_rated(menu)).name: 1.0})


def best_rated(menu: Sequence[Option]) -> Option:
    return max(menu, key=lambda option: (option.rating, option.name))


def has_pressing_need(menu: Sequence[Option]) -> bool:
    return any(option.need < Need.MILESTONE for option in menu)


def advised(menu: Sequence[Option], advice: Sequence[str]) -> Option | None:
    """The option that the newest advice names, of the advice that names one."""
    by_name = {option_name(option.name): option for option in menu}
    names = (option_name(text) for text in reversed(advice))
    return next((by_name[name] for name in names if name in by_name), None)


def option_name(text: str) -> str:
    """So `Collect wood!` names `collect_wood`."""
    return "_".join(re.findall(r"[^\W_]+", text.lower()))
