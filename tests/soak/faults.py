"""What can go wrong. Each fault strikes one trial, and is mended before the next."""

import asyncio
import signal

import psutil

from tests.soak import model

_TEXT = {"message": "Mind the wasps."}
_ORDERS = [
    *[(command, {}) for command in ("forward_pass", "kill", "resume", "stop", "reset")],
    *[(command, {}) for command in ("get_state", "get_status", "get_picture", "no_such_thing")],
    *[(command, {}) for command in ("configure_for_experiment", "reflection")],
    ("reflection", _TEXT),
    ("send_feedback", _TEXT),
    ("stop", {"hard_crash": True}),
    ("stop", {"hard_crash": "perhaps"}),
]


async def kill_switch(trial):
    """While the player is killed, it is tempted with all that might wake it."""
    await trial.served.send("kill")
    await trial.pause(0.1)
    for command in ("forward_pass", "send_feedback", "reflection", "forward_pass", "get_status"):
        await trial.served.send(command, _TEXT.copy)
        await trial.pause(0.05)
    await trial.served.send("resume")


async def restart_redis(trial):
    """Half the time the player is killed first, as coming back must not lift that."""
    if trial.dice.random() < 0.5:
        await trial.served.send("kill")
    async with trial.soak.redis_lock:
        await _uninterrupted(_outage(trial))
    await trial.served.send("get_state")
    await trial.pause(0.1)
    await trial.served.send("resume")


async def sigkill(trial):
    await trial.served.dismiss(signal.SIGKILL)


async def sigterm(trial):
    await trial.served.dismiss(signal.SIGTERM)


async def failing_model(trial):
    trial.moods += ["answer", *model.FAILURES]


async def stalling_model(trial):
    trial.moods += ["answer", *model.STALLS]


async def blocked_folder(trial):
    """A file takes the place of the folder of runs. Unlike permissions, that stops root too."""
    runs = trial.served.runs
    aside = runs.rename(runs.with_suffix(".aside"))
    runs.touch()
    try:
        await trial.served.send("stop")
        await trial.see_out()
        await trial.served.send("configure_for_experiment", trial.request)
    finally:
        runs.unlink()
        aside.rename(runs)


async def full_disk(trial):
    """No file of the player's may grow past a size. That stops root too."""
    process = psutil.Process(trial.served.process.pid)
    usual = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (trial.dice.randrange(40_000), usual[1]))
    await trial.pause(0.6)
    if trial.dice.random() < 0.5:
        await trial.served.send("stop")
        await trial.see_out()
    process.rlimit(psutil.RLIMIT_FSIZE, usual)


async def disorder(trial):
    """Bursts of commands, whatever the state, and none waits for another."""
    orders = [(command, body.copy) for command, body in _ORDERS]
    orders += 4 * [("configure_for_experiment", trial.request)]
    async with asyncio.TaskGroup() as tasks:
        for _ in range(6):
            for command, body in trial.dice.choices(orders, k=trial.dice.randrange(1, 6)):
                tasks.create_task(trial.served.send(command, body))
            await trial.pause(0.05)


async def _outage(trial):
    await asyncio.to_thread(trial.soak.redis.stop)
    await trial.pause(0.3)
    await asyncio.to_thread(trial.soak.redis.start)


async def _uninterrupted(work):
    """The other players need Redis back, even if this trial is given up."""
    task = asyncio.ensure_future(work)
    try:
        await asyncio.shield(task)
    finally:
        await task


HARMLESS = [kill_switch, restart_redis, sigterm, failing_model, stalling_model]
"""To the record, which must then be valid."""
FAULTS = [*HARMLESS, sigkill, blocked_folder, disorder]
if hasattr(psutil, "RLIMIT_FSIZE"):
    FAULTS.append(full_disk)
