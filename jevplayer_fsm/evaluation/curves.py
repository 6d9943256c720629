"""Score and survival against steps, which tell apart players who end with the same score."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from jevplayer_fsm.evaluation import statistics
from jevplayer_fsm.evaluation.episode import Episode


def checkpoints(last_step: int) -> list[int]:
    """About evenly spaced on a logarithmic scale, and ending with the last step."""
    rounded = (step * 10**power for power in range(12) for step in (10, 15, 20, 30, 50, 70))
    return [*(step for step in rounded if step < last_step), last_step]


def met_by(episodes: Sequence[Episode], milestones: Sequence[str], steps: Sequence[int]) -> Any:
    """A row for each episode, with whether it had met each milestone by each of these steps."""
    when = [[(e.milestone_steps or {}).get(n, math.inf) for n in milestones] for e in episodes]
    met = np.array(when)[:, None, :] <= np.array(steps)[None, :, None]
    return met.reshape(len(episodes), -1)


def scores(shares: Any, steps: Sequence[int]) -> Any:
    """The score at each step, from the column means of `met_by`."""
    return statistics.score_of_shares(shares.reshape(*shares.shape[:-1], len(steps), -1))


def pace(steps: Sequence[int]) -> statistics.Figure:
    """The mean of those scores. The sooner the milestones come, the higher it is."""
    return lambda shares: scores(shares, steps).mean(axis=-1)


def alive_at(episodes: Sequence[Episode], steps: Sequence[int]) -> Any:
    """A row for each episode, with whether it had never died by each of these steps."""
    return np.array([[_first_death(each) > step for step in steps] for each in episodes])


def survival(shares: Any) -> Any:
    """In percent, from the column means of `alive_at`."""
    return 100 * shares[..., -1]


def _first_death(episode: Episode) -> float:
    if not episode.deaths_by_cause:
        return math.inf
    return episode.steps if episode.first_death_step is None else episode.first_death_step
