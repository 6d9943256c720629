"""A skill that has the controls, and its deadline."""

from collections.abc import Callable

from loguru import logger

from jevplayer_fsm.errors import SkillFailed, explain
from jevplayer_fsm.matches.survival.clock import GameClock
from jevplayer_fsm.protocols.world import WAITING, Option, Reflex, Skill


class Routine:
    def __init__(self, source: Option | Reflex, clock: GameClock) -> None:
        self.source = source
        self.name = source.name
        self.is_waiting = False
        self._clock = clock
        self._deadline = clock.now() + source.limit_seconds
        self._skill = _taking_a_tick(source.skill)

    def step(self) -> bool:
        """Whether it goes on. It raises `SkillFailed` for any failure, a bug included."""
        try:
            self.is_waiting = next(self._skill) is WAITING
        except StopIteration:
            return False
        return True

    @property
    def is_overdue(self) -> bool:
        return self._clock.now() > self._deadline

    def cancel(self) -> None:
        self._skill.close()


def _taking_a_tick(start: Callable[[], Skill]) -> Skill:
    """The skill, but one that ends at once fails a tick later, so that game time always passes."""
    failure = SkillFailed("it changed nothing")
    try:
        skill = start()
        first = next(skill)
    except StopIteration:
        pass
    except Exception as error:
        failure = _as_failure(error)
    else:
        try:
            yield first
            return (yield from skill)
        except Exception as error:
            raise _as_failure(error) from None
        finally:
            skill.close()
    yield None
    raise failure


def _as_failure(error: Exception) -> SkillFailed:
    if isinstance(error, SkillFailed):
        return error
    logger.opt(exception=error).error("A skill raised an unexpected error")
    return SkillFailed(explain(error))
