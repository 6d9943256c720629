"""Runs what an entry action asks for, as a task that belongs to that state."""

import asyncio
from collections.abc import Awaitable, Callable

from loguru import logger

from jevplayer_fsm.charts.machines import Event
from jevplayer_fsm.errors import JevPlayerError, explain

Job = Callable[[], Awaitable[Event]]

WIND_DOWN_SECONDS = 2.0


class Work:
    """One job at a time. Its result comes back as an event, unless its state has been left."""

    def __init__(self, fire: Callable[[Event], object]) -> None:
        self._fire = fire
        self._task: asyncio.Task[None] | None = None
        self._winding_down: set[asyncio.Task[None]] = set()

    def start(self, job: Job, *, on_failure: str) -> None:
        self.cancel()
        self._task = asyncio.create_task(self._run(job, on_failure))

    def cancel(self) -> None:
        task, self._task = self._task, None
        if task:
            task.cancel()
            self._winding_down.add(task)
            task.add_done_callback(self._winding_down.discard)

    async def wound_down(self) -> None:
        """Give cancelled jobs a moment to let go of what they hold."""
        if self._winding_down:
            await asyncio.wait(self._winding_down, timeout=WIND_DOWN_SECONDS)

    def end_if_late(self) -> None:
        """For a job that has awaited another's code, which may have swallowed its cancellation."""
        if self._task is not asyncio.current_task():
            raise asyncio.CancelledError

    async def _run(self, job: Job, on_failure: str) -> None:
        try:
            event = await job()
        except Exception as error:
            event = failure(on_failure, error)
        self.end_if_late()
        self._task = None
        self._fire(event)


def failure(name: str, error: Exception) -> Event:
    """The event that reports an error. One that we did not foresee is logged in full."""
    if not isinstance(error, JevPlayerError):
        logger.opt(exception=error).error("Unexpected error ({})", name)
    return Event(name, {"reason": explain(error)}, error)
