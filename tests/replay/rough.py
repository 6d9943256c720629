"""Plays a game with an unsteady model and a meddling owner, so that its record has all sorts."""

import asyncio
import random

from jevplayer_fsm import Answer, Provider, ProviderUnavailable, Settings
from jevplayer_fsm.matches.survival.match import SurvivalMatch
from jevplayer_fsm.matches.survival.plan import Factories, Plan
from jevplayer_fsm.player.match import Assignment, StopRequest
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.providers.heuristic import HeuristicProvider


class Unsteady(Provider):
    def __init__(self, context):
        self._dice = random.Random(context.seed)

    async def choose(self, question):
        await asyncio.sleep(0)
        if self._dice.random() < 0.15:
            raise ProviderUnavailable("The model is overloaded.")
        pick, doubt = self._dice.choice(question.options), self._dice.choice((0, 0, 0.9))
        odds = {it.name: 1 if it is pick else doubt for it in question.options}
        return Answer(probabilities=odds)


async def play_roughly(folder, name, world, *, seed, steps, autonomous=True, settings=None):
    """An even seed plays to the step limit. An odd one is stopped halfway."""
    player, dice = Player(settings or Settings()), random.Random(seed)
    factories = Factories(world=world, provider=Unsteady, standby=HeuristicProvider)
    assignment = Assignment(
        session_id="rough",
        world=name,
        provider="unsteady",
        folder=folder,
        autonomous=autonomous,
        instance={"seed": seed, "max_steps": steps, "autonomous": autonomous},
    )
    match = SurvivalMatch(player, assignment, Plan(seed=seed, max_steps=steps), factories)
    await player.complete("configure_for_experiment", match)
    while player.current and match.ticks < (steps / 2 if seed % 2 else steps):
        for _ in range(dice.randrange(1, 15)):
            await asyncio.sleep(0)
        for event in dice.choices(("kill", "resume", "message", "reflection"), (2, 5, 1, 0.5)):
            player.fire(event, by="the owner", text="Find water.")
        if not autonomous:
            player.fire("forward_pass")
    player.stop(StopRequest())
    await player.finished()
