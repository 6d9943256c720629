"""Crafter's score, and how far it could move with other seeds."""

from collections.abc import Callable, Collection, Sequence

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 2000

Outcomes = NDArray[np.bool_]
"""A row for each episode, and a column for each milestone."""


def outcomes(episodes: Sequence[Collection[str]], milestones: Sequence[str]) -> Outcomes:
    return np.array([[name in met for name in milestones] for met in episodes], dtype=bool)


def success_rates(met: Outcomes) -> NDArray[np.float64]:
    """In percent, as Crafter's paper gives them."""
    rates: NDArray[np.float64] = 100 * met.mean(axis=0)
    return rates


def score(met: Outcomes) -> float:
    """The geometric mean of the success rates, each offset by one: from 0 to 100."""
    return float(np.expm1(np.log1p(success_rates(met)).mean()))


def score_interval(met: Outcomes) -> tuple[float, float] | None:
    return _bootstrap(len(met), lambda seeds: score(met[seeds]))


def difference_interval(first: Outcomes, second: Outcomes) -> tuple[float, float] | None:
    """The rows are the same seeds, and are drawn together."""
    return _bootstrap(len(first), lambda seeds: score(first[seeds]) - score(second[seeds]))


def _bootstrap(
    count: int, statistic: Callable[[NDArray[np.int64]], float]
) -> tuple[float, float] | None:
    """The 95% percentile interval. One seed says nothing about the spread."""
    if count < 2:
        return None
    generator = np.random.default_rng(0)  # the same episodes always give the same report
    values = [statistic(generator.integers(count, size=count)) for _ in range(RESAMPLES)]
    low, high = np.percentile(values, [2.5, 97.5])
    return round(float(low), 2), round(float(high), 2)
