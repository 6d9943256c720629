"""How an action is declared, and how it starts work."""

from collections.abc import Awaitable, Callable

from jevplayer_fsm.charts.effects import Cause, Description, Effect, Names
from jevplayer_fsm.charts.machines import Event
from jevplayer_fsm.player.engine import Action
from jevplayer_fsm.player.facts import MATCH
from jevplayer_fsm.player.work import Job

ACTIONS: dict[str, Action] = {}
DESCRIBED: dict[str, Description] = {}


def action(
    *effects: Effect,
    works_on: Names = (),
    machine: str = "lifecycle",
    holds_play: bool = False,
    lasts_a_cooldown: bool = False,
) -> Callable[[Action], Action]:
    """The arguments are those of `Description`. An action with no effect keeps counts or notes."""

    def register(function: Action) -> Action:
        ACTIONS[function.__name__] = function
        DESCRIBED[function.__name__] = Description(
            effects=effects,
            works_on=works_on,
            machine=machine,
            holds_play=holds_play,
            lasts_a_cooldown=lasts_a_cooldown,
        )
        return function

    return register


def mishap(event: str, *when: str) -> Cause:
    return Cause(event, when, is_mishap=True)


def work(done: str, failed: str) -> Effect:
    """That of an action whose work simply ends well or badly."""
    return Effect(when=MATCH, ends=(Cause(done), mishap(failed)))


def ending_in(done: str, step: Callable[[], Awaitable[None]]) -> Job:
    async def job() -> Event:
        await step()
        return Event(done)

    return job
