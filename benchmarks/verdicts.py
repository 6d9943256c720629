"""How often a study names a winner among equals, by simulation."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from benchmarks import Figure
from jevplayer_fsm.evaluation import statistics

STUDIES = 3000
MILESTONES = 22


def measure() -> Iterator[Figure]:
    for arms, sizes in ((2, (2, 4, 6, 8, 10, 15, 30, 100)), (4, (10, 30))):
        for seeds in sizes:
            share = 100 * false_winners(seeds, arms, STUDIES)
            yield Figure(f"{arms} equals, {seeds} seeds: a winner", share, "%", at_most=5)


def false_winners(seeds: int, arms: int, studies: int) -> float:
    """As in Crafter, worlds differ in difficulty, and a game stops somewhere along a chain."""
    dice = np.random.default_rng([seeds, arms])
    winners = 0
    for _ in range(studies):
        reach = dice.normal(14, 3, (seeds, 1)) + dice.normal(0, 4, (arms, seeds, 1))
        met = np.arange(MILESTONES) + dice.normal(0, 2, (arms, seeds, MILESTONES)) < reach
        p_values = [
            statistics.p_value(first, second, statistics.score_of_shares)
            for first, second in combinations(met, 2)
        ]
        winners += any(statistics.significant(p_values))
    return winners / studies
