"""Crafter's score, how far a figure could move with other seeds, and when a lead is real.

Every figure here is a function of the column means of a table with one row for each game.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 2000
SWAPS = 20_000
FALSE_WINNERS = 0.04
"""The most that a study may risk of naming any winner among equals. The promise is 5%."""
FEWEST_GAMES = 6
"""With fewer, even a clean sweep happens by chance more often than that."""

Outcomes: TypeAlias = NDArray[np.bool_]
"""A row for each episode, and a column for each milestone."""
Rows: TypeAlias = NDArray[Any]
Figure: TypeAlias = Callable[[NDArray[np.float64]], Any]
"""From column means, which are on the last axis."""
Interval: TypeAlias = tuple[float, float]

_BATCH = 500


def outcomes(episodes: Sequence[Collection[str]], milestones: Sequence[str]) -> Outcomes:
    return np.array([[name in met for name in milestones] for met in episodes], dtype=bool)


def success_rates(met: Outcomes) -> NDArray[np.float64]:
    """In percent, as Crafter's paper gives them."""
    rates: NDArray[np.float64] = 100 * met.mean(axis=0)
    return rates


def score_of_shares(shares: NDArray[np.float64]) -> Any:
    """The geometric mean of the success rates, each offset by one: from 0 to 100."""
    return np.expm1(np.log1p(100 * shares).mean(axis=-1))


def score(met: Outcomes) -> float:
    return float(score_of_shares(met.mean(axis=0)))


def interval(rows: Rows, figure: Figure = score_of_shares) -> Interval | None:
    """The 95% percentile bootstrap. One game says nothing about the spread."""
    if len(rows) < 2:
        return None
    return _bootstrap(len(rows), lambda weights: figure(weights @ rows))


def difference_interval(first: Rows, second: Rows, figure: Figure) -> Interval | None:
    """The rows are the same games, and are drawn together."""
    if len(first) < 2:
        return None
    low, high = _bootstrap(len(first), lambda w: figure(w @ first) - figure(w @ second))
    # With few games the bootstrap is too narrow, and would claim what the exact test does not.
    if p_value(first, second, figure) > FALSE_WINNERS:
        return min(low, 0.0), max(high, 0.0)
    return low, high


def p_value(first: Rows, second: Rows, figure: Figure) -> float:
    """The chance of so large a difference between equals, by a paired permutation test.

    If the two are equals, each game's results could as well have fallen the other way round.
    That assumes nothing about their distribution, and so holds for any number of games.
    """
    ours, theirs = first.mean(axis=0), second.mean(axis=0)
    gaps = (first.astype(float) - second) / len(first)
    gaps = gaps[gaps.any(axis=1)]
    observed = abs(figure(ours) - figure(theirs)) - 1e-9  # rounding must not break a tie
    shifts = (swapped @ gaps for swapped in _swaps(len(gaps)))
    as_large = [abs(figure(ours - shift) - figure(theirs + shift)) >= observed for shift in shifts]
    return float(np.concatenate(as_large).mean())


def significant(p_values: Sequence[float]) -> list[bool]:
    """Holm's method, which holds the risk over all of a study's comparisons together."""
    passed = [False] * len(p_values)
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        if p_values[index] > FALSE_WINNERS / (len(p_values) - rank):
            break
        passed[index] = True
    return passed


def _swaps(count: int) -> Iterator[Rows]:
    """Every way to swap some of the games, or a sample that includes the one that was seen."""
    if 2**count <= SWAPS:
        yield (np.arange(2**count)[:, None] >> np.arange(count)) & 1
        return
    generator = np.random.default_rng(0)
    yield np.zeros((1, count))
    for _ in range(SWAPS // _BATCH):
        yield generator.integers(2, size=(_BATCH, count), dtype=bool)


def _resamples(count: int) -> Iterator[Rows]:
    generator = np.random.default_rng(0)  # the same games always give the same report
    for _ in range(RESAMPLES // _BATCH):
        yield generator.multinomial(count, np.full(count, 1 / count), size=_BATCH) / count


def _bootstrap(count: int, weighted: Callable[[Rows], Any]) -> Interval:
    resampled = np.concatenate([weighted(weights) for weights in _resamples(count)])
    low, high = np.percentile(resampled, [2.5, 97.5])
    # A resample can lose a rare achievement but never gain one, so nearly all may score lower.
    seen = weighted(np.full(count, 1 / count))
    return round(float(min(low, seen)), 4), round(float(max(high, seen)), 4)
