"""The confidence gate, and the fallback selector behind it."""

import math
from collections.abc import Mapping, Sequence

from jevplayer_fsm.errors import ProviderUnavailable
from jevplayer_fsm.protocols.provider import Answer
from jevplayer_fsm.protocols.world import Option
from jevplayer_fsm.text import printable

NOISE = 0.02
"""Jev's answers to one request vary by about this much, so a smaller lead says nothing."""


def read_answer(answer: Answer, names: Sequence[str]) -> tuple[str, dict[str, float]]:
    """The pick, and a probability for each name. Raises if the answer is not about this menu."""
    for name in (*answer.probabilities, *filter(None, [answer.choice])):
        if name not in names:
            raise ProviderUnavailable(
                f"The answer names an unknown option, '{printable(name, 40)}'."
            )
    total = sum(answer.probabilities.values())
    if not 0 < total < math.inf or min(answer.probabilities.values()) < 0:
        raise ProviderUnavailable("The answer has no usable probabilities.")
    probabilities = {name: round(answer.probabilities.get(name, 0) / total, 6) for name in names}
    return answer.choice or max(names, key=probabilities.__getitem__), probabilities


def confidence(probabilities: Mapping[str, float], pick: str) -> float:
    """TypeSafe's formula: 0 for an even spread, 1 for certainty.

    Compatible servers fill their own field in other ways, so it is always worked out here. It is
    the pick's, since a chat model that samples may write another option than its likeliest.
    """
    count = len(probabilities)
    return round(max((count * probabilities[pick] - 1) / (count - 1), 0.0), 4)


def select_by_need(menu: Sequence[Option], probabilities: Mapping[str, float]) -> Option:
    """The most probable of the options that serve the most pressing need."""
    need = min(option.need for option in menu)
    serving = {option.name: option for option in menu if option.need is need}
    best = max(probabilities.get(name, 0) for name in serving)
    tied = [serving[name] for name in serving if probabilities.get(name, 0) >= best - NOISE]
    return max(tied, key=lambda option: (option.rating, option.name))
