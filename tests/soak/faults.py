"""What can go wrong. Each fault strikes one trial, and is mended before the next."""

import asyncio
import signal
import time
from contextlib import suppress

import psutil

from jevplayer_fsm.service import NoAnswer, RemoteError
from tests.soak import model
from tests.soak.served import Order
from tests.support import eventually

RETURN_SECONDS = 10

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
    await trial.served.resume()


async def restart_redis(trial):
    """Half the time the player is killed first, as coming back must not lift that."""
    if trial.dice.random() < 0.5:
        await trial.served.send("kill")
    async with trial.served.network.lock:
        await _uninterrupted(_outage(trial))
    await trial.served.send("get_state")
    await trial.pause(0.1)
    await trial.served.resume()


async def silent_drop(trial):
    """The player's open connections carry nothing more, and nobody is told."""
    async with trial.served.network.lock:
        trial.served.relay.drop()
        await _kill_unheard(trial)
        await _expect_killed(trial, "a silent drop")


async def partition(trial):
    async with trial.served.network.lock:
        trial.served.relay.cut()
        try:
            await _kill_unheard(trial)
            await asyncio.sleep(trial.dice.choice([0, 1, 4]))
        finally:
            trial.served.relay.mend()
        await _expect_killed(trial, "a partition")


async def frozen_player(trial):
    """It is killed in its sleep, and then sent a resume that fails."""
    served = trial.served
    async with served.network.lock:
        served.process.send_signal(signal.SIGSTOP)
        try:
            # On a busy machine it runs on for a moment, in which it could take a resume in time.
            await eventually(lambda: psutil.Process(served.process.pid).status() == "stopped")
            sent = time.monotonic()
            await _kill_unheard(trial)
            served.orders.append(Order("kill", sent, time.monotonic(), True, moves_under_way=1))
            with suppress(NoAnswer):
                await served.remote.send("resume", timeout=0.3)
        finally:
            served.process.send_signal(signal.SIGCONT)
        await _expect_killed(trial, "a freeze")


async def full_redis(trial):
    network = trial.served.network
    async with network.lock:
        await network.command("CONFIG", "SET", "maxmemory", 1)
        try:
            await trial.pause(1)
            await kill_switch(trial)
        finally:
            await network.command("CONFIG", "SET", "maxmemory", 0)


async def stalled_terminal(trial):
    """Nobody reads the log, and bad requests fill its pipe."""
    served = trial.served
    served.terminal.pause_reading()
    try:
        async with served.network.lock:
            channel = f"player:{served.uuid}:commands:send_feedback"
            await served.network.command("PUBLISH", channel, "{}", times=700)
        await kill_switch(trial)
    finally:
        served.terminal.resume_reading()


async def late_or_unbilled_replies(trial):
    trial.moods += model.UNCOUNTED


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


async def _kill_unheard(trial):
    with suppress(NoAnswer):
        await trial.served.remote.send("kill", timeout=0.4)


async def _expect_killed(trial, after):
    """The kill is not sent again. The player must find it by itself, and in time."""
    served, mode = trial.served, "silent"
    deadline = time.monotonic() + RETURN_SECONDS
    while mode != "DISABLED" and time.monotonic() < deadline:
        with suppress(NoAnswer, RemoteError):
            mode = (await served.remote.send("get_status", timeout=0.5))["mode"]
        await asyncio.sleep(0.1)
    if mode != "DISABLED":
        trial.soak.findings["lost_kill"].append(f"{served.uuid} is {mode} after {after}.")
    served.send_again()
    await trial.pause(0.1)
    await served.resume()


async def _outage(trial):
    await asyncio.to_thread(trial.served.network.redis.stop)
    await trial.pause(0.3)
    await asyncio.to_thread(trial.served.network.redis.start)


async def _uninterrupted(work):
    """The other players need Redis back, even if this trial is given up."""
    task = asyncio.ensure_future(work)
    try:
        await asyncio.shield(task)
    finally:
        await task


HARMLESS = [kill_switch, restart_redis, sigterm, failing_model, stalling_model]
HARMLESS += [silent_drop, partition, frozen_player, full_redis, stalled_terminal]
HARMLESS += [late_or_unbilled_replies]
"""To the record, which must then be valid."""
FAULTS = [*HARMLESS, sigkill, blocked_folder, disorder]
if hasattr(psutil, "RLIMIT_FSIZE"):
    FAULTS.append(full_disk)
