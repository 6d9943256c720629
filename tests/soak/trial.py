"""One match: it begins, faults strike, and then it must come to its end."""

import asyncio
import random
import time

from jevplayer_fsm.service import RemoteError
from tests.soak.model import USD_PER_TOKEN
from tests.soak.served import Died

CAPS_USD = [tokens * USD_PER_TOKEN for tokens in (0, 2500, 5000, 8000, 10**6, 10**6)]


class Stranded(Exception):
    """The player answers, but does not get back to `idle`."""


class Trial:
    def __init__(self, soak, served, number, world):
        self.soak, self.served = soak, served
        self.dice = dice = random.Random(f"{soak.seed} {number}")
        self.plan = {
            "world": world,
            "autonomous": dice.random() < 0.5,
            # Every step of Crafter counts as a move, so it must not run on after a kill.
            "realtime": dice.random() < 0.3 and world != "WitnessedCrafter",
            "speed": 20,
            "max_steps": dice.randrange(50, 100),
            "spend_cap_usd": dice.choice(CAPS_USD),
        } | soak.plan
        self.moods = soak.model.moods[served.uuid] = []
        self.session = None
        """Of the last match that was asked for."""

    def request(self):
        """Each has a seed of its own, under which the model bills it."""
        seed = self.soak.seed * 10_000 + len(self.soak.caps)
        self.soak.caps[seed] = self.plan["spend_cap_usd"]
        self.session = f"{seed:08x}"
        instance = {**self.plan, "seed": seed, "session_id": self.session}
        return {"protocol": {"role": "defuser"}, "experiment_instance": instance}

    async def pause(self, longest):
        await asyncio.sleep(self.dice.uniform(0, longest))

    async def play(self, faults):
        """Returns the session if its start was acknowledged."""
        began = await self.served.send("configure_for_experiment", self.request)
        session = self.session if began is True else None
        async with asyncio.TaskGroup() as tasks:
            driving = tasks.create_task(self._drive())
            for fault in faults:
                if not self.served.is_dismissed:
                    await self._let_it_play(self.dice.choice([0, 5, 10, 20]))
                    await fault(self)
                    self.soak.struck[fault.__name__] += 1
            driving.cancel()
        if not self.served.is_dismissed:
            await self.served.resume()
            await self.see_out()
        return session

    async def see_out(self):
        """An autonomous match is left to end by itself."""
        served, deadline = self.served, time.monotonic() + self.soak.seconds_to_finish
        while (status := await served.send("get_status"))["state"] != "idle":
            if time.monotonic() > deadline:
                raise Stranded(f"It stays in {status['state']}, mode {status['mode']}.")
            if self.plan["autonomous"] or status["state"] != "waiting_for_turn":
                await asyncio.sleep(0.02)
            elif _ends_the_game(await served.send("forward_pass")):
                await served.send("reflection", lambda: {"message": "It is over."})
                await served.send("stop")
        if last_run := status["last_run"]:
            self.soak.claims[last_run["run_folder"]] = last_run["valid"]

    async def _let_it_play(self, steps):
        """Counts steps, not seconds, so that faults strike mid-game on a slow machine too."""
        first = None
        for _ in range(steps):
            status = await self.served.send("get_status")
            first = status["steps"] if first is None else first
            if status["state"] == "idle" or status["steps"] >= first + steps:
                return
            await asyncio.sleep(0.02)

    async def _drive(self):
        try:
            while not self.plan["autonomous"]:
                await self.served.send("forward_pass")
                await asyncio.sleep(0.005)
        except Died:
            pass  # if no fault meant it to, the next order says so


def _ends_the_game(reply):
    return not isinstance(reply, RemoteError) and reply.get("ended_by") == "game_over"
