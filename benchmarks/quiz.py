"""Whether the quiz ranks providers as whole games without the gate do."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
from loguru import logger

from benchmarks import Figure
from benchmarks.crafter import Scored, play
from jevplayer_fsm import Answer, Option, Provider, ProviderContext, Question, Settings
from jevplayer_fsm.evaluation.arms import Arm
from jevplayer_fsm.evaluation.quiz import marking
from jevplayer_fsm.evaluation.quiz.quiz import Quiz, give
from jevplayer_fsm.evaluation.statistics import outcomes, score
from jevplayer_fsm.matches import build
from jevplayer_fsm.matches.survival.plan import Plan
from jevplayer_fsm.worlds.crafter.rules import ACHIEVEMENTS

SEEDS = range(20)
STEPS = 1500

Habit = Callable[[Sequence[Option], Random], Option]


def script_or_chance(share: float, options: Sequence[Option], dice: Random) -> Option:
    is_careful = dice.random() < share
    return max(options, key=lambda it: it.rating) if is_careful else dice.choice(options)


def worst_or_chance(share: float, options: Sequence[Option], dice: Random) -> Option:
    is_contrary = dice.random() < share
    return min(options, key=lambda it: it.rating) if is_contrary else dice.choice(options)


def fixed_taste(number: int, options: Sequence[Option], _: Random) -> Option:
    return min(options, key=lambda it: Random(f"taste {number} {it.name}").random())


GRADED: dict[str, Habit] = {
    "the script": partial(script_or_chance, 1),
    "the script 75% of the time": partial(script_or_chance, 0.75),
    "the script 50% of the time": partial(script_or_chance, 0.5),
    "the script 25% of the time": partial(script_or_chance, 0.25),
    "at random": partial(script_or_chance, 0),
    "the worst 50% of the time": partial(worst_or_chance, 0.5),
    "the worst": partial(worst_or_chance, 1),
}
# The others do not read the script's ratings, and err in the same way each time.
HABITS: dict[str, Habit] = GRADED | {
    "any of the most pressing need": lambda options, _: min(options, key=lambda it: it.need),
    "the first by name": lambda options, _: min(options, key=lambda it: it.name),
    **{f"fixed taste {number}": partial(fixed_taste, number) for number in range(5)},
}


class Habitual(Provider):
    def __init__(self, habit: Habit, context: ProviderContext) -> None:
        self._habit, self._dice = habit, Random(context.seed)

    async def choose(self, question: Question) -> Answer:
        return Answer(probabilities={self._habit(question.options, self._dice).name: 1.0})


def measure() -> Iterator[Figure]:
    logger.disable("jevplayer_fsm")
    regrets, scores = quiz_regrets(), []
    for name, regret in zip(HABITS, regrets, strict=True):
        provider = partial(Habitual, HABITS[name])
        games = [play(Scored, provider, Plan(seed=s, max_steps=STEPS, gate=False)) for s in SEEDS]
        scores.append(score(outcomes([game["milestones"] for game in games], ACHIEVEMENTS)))
        yield Figure(f"{name}: regret", regret)
        yield Figure(f"{name}: score", scores[-1])
    for who, count in (("graded players", len(GRADED)), ("all players", len(HABITS))):
        ranks = np.argsort(np.argsort([np.negative(regrets[:count]), scores[:count]]))
        yield Figure(f"Spearman, {who}", float(np.corrcoef(ranks)[0, 1]), at_least=0.9)


def quiz_regrets() -> list[float]:
    arms = [Arm(name=name, provider=name, settings=Settings()) for name in HABITS]
    with (
        TemporaryDirectory() as scratch,
        patch.object(build, "load_plugin", lambda _, name: partial(Habitual, HABITS[name])),
    ):
        quiz = Quiz(source=None, arms=arms, cap_usd=0, folder=Path(scratch))
        report = asyncio.run(give(quiz, asyncio.Event()))
    assert isinstance(report, marking.Report) and report.complete
    return [result.regret or 0.0 for result in report.results]
