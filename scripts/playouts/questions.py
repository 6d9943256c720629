"""Makes the quiz's questions: picks moments of play, and values each option by playing it out."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from random import Random
from statistics import fmean, stdev
from typing import NamedTuple

import msgspec

from jevplayer_fsm.evaluation.quiz.questions import KINDS, Kind, QuizQuestion, ValuedOption
from jevplayer_fsm.protocols.world import Need, Option
from scripts.playouts.fast_game import FastGame, new_game
from scripts.playouts.playthrough import Playthrough, heuristic

SEEDS = range(500, 1000)
"""Kept for the quiz. The bot is tuned on higher seeds, and measured on lower ones."""

HORIZON = 120
"""Steps in a play-out."""
_SAMPLED_EVERY = 10
_HEALTH_WORTH, _RESERVE_WORTH, _LIFE_WORTH = 0.5, 0.1, 3
"""In achievements: a point of health, a point of food, drink or energy, and being alive."""

_SLIPS = 0.05, 0.2, 0.4, 0.7
"""How often the games that supply the moments pick at random. The seeds take these in turn."""
_GAME_STEPS = 900
_TRIES = 3
"""The most moments of one kind that are tried in a game."""

_TRIAL_PLAYOUTS = 4
_CLEAR_GAP, _CLEAR_ERRORS = 0.3, 3
_FEWEST_PLAYOUTS, _MOST_PLAYOUTS = 8, 20
_PRECISION = 0.12
"""The standard error to aim for, as a share of the gap that the trial found."""
_SHARE_OF_ONE_ANSWER = 0.3
"""The most of a kind's questions that may have the same best option."""


class Moment(NamedTuple):
    seed: int
    step: int
    state: Mapping[str, object]
    menu: Sequence[Option]
    saved: bytes


class Estimate(NamedTuple):
    mean: float
    deviation: float
    playouts: int

    @property
    def error(self) -> float:
        return self.deviation / math.sqrt(self.playouts)


def make_questions(count: int, cache: Path, seeds: Iterable[int] = SEEDS) -> Iterator[QuizQuestion]:
    """As many of each kind, and at most one of each kind from a seed."""
    quota = math.ceil(count / len(KINDS))
    answers: dict[Kind, Counter[str]] = {kind: Counter() for kind in KINDS}
    for seed in seeds:
        if not (wanted := [kind for kind in KINDS if answers[kind].total() < quota]):
            return
        moments = _moments(seed, new_game(seed, cache))
        for kind in wanted:
            for moment in moments[kind]:
                trial = estimates(moment, "trial", _TRIAL_PLAYOUTS)
                best = max(trial, key=lambda name: trial[name].mean)
                if answers[kind][best] < quota * _SHARE_OF_ONE_ANSWER and (gap := clear_gap(trial)):
                    answers[kind][best] += 1
                    yield _question(kind, moment, _playouts_needed(trial, gap))
                    break


def _moments(seed: int, game: FastGame) -> dict[Kind, list[Moment]]:
    """Of each kind, a few of the game's decisions, drawn evenly."""
    dice, slips = Random(f"moments {seed}"), _SLIPS[seed % len(_SLIPS)]
    playthrough = Playthrough(game)
    drawn: dict[Kind, list[Moment]] = {kind: [] for kind in KINDS}
    met: Counter[Kind] = Counter()
    while menu := playthrough.next_menu(_GAME_STEPS):
        if len(menu) > 2:
            state = dict(playthrough.world.describe())
            if playthrough.recent:
                state["recent"] = list(playthrough.recent)
            kind = _kind(state, menu)
            met[kind] += 1
            if (place := dice.randrange(met[kind])) < _TRIES:
                drawn[kind].insert(
                    place, Moment(seed, game.steps, state, menu, playthrough.saved())
                )
                del drawn[kind][_TRIES:]
        playthrough.take(dice.choice(menu) if dice.random() < slips else heuristic(menu))
    return drawn


def _kind(state: Mapping[str, object], menu: Sequence[Option]) -> Kind:
    if state["danger"] != "none in sight" or str(state["time"]).startswith("night"):
        return "danger"
    return "needs" if min(option.need for option in menu) < Need.MILESTONE else "progress"


def estimates(moment: Moment, batch: str, playouts: int) -> dict[str, Estimate]:
    """Batches share no random numbers. Within one, every option starts with the same."""
    lucks = [f"{batch} {moment.seed} {moment.step} {number}" for number in range(playouts)]
    values = {o.name: [play_out(moment, o.name, luck) for luck in lucks] for o in moment.menu}
    return {name: Estimate(fmean(them), stdev(them), playouts) for name, them in values.items()}


def play_out(moment: Moment, name: str, luck: str) -> float:
    """Take this option and leave the rest to the heuristic. The value is the mean gain in worth."""
    playthrough = Playthrough.restored(moment.saved, luck)
    before = worth(playthrough.game)
    playthrough.take(next(o for o in playthrough.world.menu(None) if o.name == name))
    samples = []
    for steps in range(_SAMPLED_EVERY, HORIZON + 1, _SAMPLED_EVERY):
        playthrough.play(heuristic, until=moment.step + steps)
        samples.append(worth(playthrough.game))
    return fmean(samples) - before


def worth(game: FastGame) -> float:
    achievements = sum(map(bool, game.achievements.values()))
    if (health := game.land.player.health) <= 0:
        return achievements
    reserves = sum(game.inventory[vital] for vital in ("food", "drink", "energy"))
    return achievements + _LIFE_WORTH + health * _HEALTH_WORTH + reserves * _RESERVE_WORTH


def clear_gap(trial: Mapping[str, Estimate]) -> float:
    """How far the best option leads the worse half on average, or 0 if that may be chance."""
    ranked = sorted(trial.values(), reverse=True)
    best, worse = ranked[0], ranked[(len(ranked) + 1) // 2 :]
    gap = best.mean - fmean(option.mean for option in worse)
    error = math.hypot(best.error, math.hypot(*(option.error for option in worse)) / len(worse))
    return gap if gap >= max(_CLEAR_GAP, _CLEAR_ERRORS * error) else 0


def _playouts_needed(trial: Mapping[str, Estimate], gap: float) -> int:
    variance = fmean(estimate.deviation**2 for estimate in trial.values())
    needed = math.ceil(variance / (gap * _PRECISION) ** 2)
    return min(max(needed, _FEWEST_PLAYOUTS), _MOST_PLAYOUTS)


def _question(kind: Kind, moment: Moment, playouts: int) -> QuizQuestion:
    values = estimates(moment, "published", playouts)
    options = [
        {
            **msgspec.structs.asdict(option),
            "need": option.need.name.lower(),
            "value": round(values[option.name].mean, 3),
            "standard_error": round(values[option.name].error, 3),
        }
        for option in moment.menu
    ]
    return QuizQuestion(
        kind=kind,
        seed=moment.seed,
        step=moment.step,
        state=moment.state,
        options=msgspec.convert(options, list[ValuedOption]),
    )
