"""Crafter's official score."""

import math
from collections.abc import Collection, Mapping, Sequence
from statistics import fmean

from jevplayer_fsm.worlds.crafter.rules import ACHIEVEMENTS

__all__ = ["ACHIEVEMENTS", "score", "success_rates"]


def success_rates(episodes: Sequence[Collection[str]]) -> dict[str, float]:
    """For each achievement, the percentage of the episodes (one or more) that met it."""
    return {
        name: 100 * sum(name in episode for episode in episodes) / len(episodes)
        for name in ACHIEVEMENTS
    }


def score(rates: Mapping[str, float]) -> float:
    """The geometric mean of the 22 percentages, each offset by one: from 0 to 100."""
    return math.expm1(fmean(math.log1p(rates.get(name, 0.0)) for name in ACHIEVEMENTS))
