"""Runs one primitive at a time."""

from collections.abc import Callable
from typing import Any, NamedTuple

from loguru import logger

from jevplayer_fsm.worlds.minecraft.body import requests
from jevplayer_fsm.worlds.minecraft.body.baritone import (
    archery,
    buckets,
    digging,
    fighting,
    handling,
    hands,
    steering,
    walking,
)
from jevplayer_fsm.worlds.minecraft.body.baritone.avatar import Avatar
from jevplayer_fsm.worlds.minecraft.body.baritone.controls import Controls
from jevplayer_fsm.worlds.minecraft.body.baritone.task import Failed, Steps
from jevplayer_fsm.worlds.minecraft.body.messages import Failure, Result

PRIMITIVES: dict[type, Callable[[Avatar, Any], Steps]] = {
    requests.Walk: walking.walk,
    requests.Centre: steering.centre,
    requests.Dash: steering.dash,
    requests.Strike: fighting.strike,
    requests.Guard: fighting.guard,
    requests.Shoot: archery.shoot,
    requests.Dig: digging.dig,
    requests.Place: digging.place,
    requests.Eat: hands.eat,
    requests.Sleep: hands.sleep,
    requests.Wear: handling.wear,
    requests.Craft: handling.craft,
    requests.Stoke: handling.stoke,
    requests.Unload: handling.unload,
    requests.Toss: handling.toss,
    requests.Give: handling.give,
    requests.Stow: handling.stow,
    requests.Take: handling.take,
    requests.Scoop: buckets.scoop,
    requests.Pour: buckets.pour,
    requests.Ignite: buckets.ignite,
}

_TICKS_PER_SECOND = 20


class _Task(NamedTuple):
    id: int
    steps: Steps
    deadline: float
    """In the game's ticks, so that a pause does not count."""


class Runner:
    def __init__(self, controls: Controls, answer: Callable[[Result], None]) -> None:
        self._controls = controls
        self._answer = answer
        self._task: _Task | None = None

    @property
    def is_busy(self) -> bool:
        return self._task is not None

    def start(self, avatar: Avatar, run: requests.Run) -> None:
        self.cancel("replaced")
        steps = PRIMITIVES[type(run.primitive)](avatar, run.primitive)
        self._task = _Task(run.id, steps, avatar.ticks + run.seconds * _TICKS_PER_SECOND)

    def step(self, tick: int) -> None:
        if not self._task:
            return
        try:
            if tick > self._task.deadline:
                raise Failed("timeout", "ran out of time")
            next(self._task.steps)
        except StopIteration:
            self._end(None)
        except Failed as failed:
            self._end(failed.failure)
        except Exception as error:
            logger.exception("A fault in the Baritone body")
            self._end(Failure("error", repr(error)))

    def cancel(self, reason: str) -> None:
        self._end(Failure("cancelled", reason))

    def _end(self, failure: Failure | None) -> None:
        task, self._task = self._task, None
        if task:
            self._controls.release()
            task.steps.close()
            self._answer(Result(task.id, failure))
