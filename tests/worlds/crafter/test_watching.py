"""What whole games of Crafter show to those who watch them."""

import pytest

from jevplayer_fsm import Run, Settings
from jevplayer_fsm.hud.web.moments import Story
from jevplayer_fsm.matches import build
from jevplayer_fsm.matches.survival.plan import Plan
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.worlds.crafter.aims import ACTIONS

pytestmark = pytest.mark.slow


def crafter(player, folder, **plan):
    return build.survival_match(player, Plan(**plan), world="crafter", folder=folder)


async def test_the_goal_is_what_the_bot_works_on_and_not_the_first_unmet_milestone(player, folder):
    await player.play(crafter(player, folder, seed=7, max_steps=400))
    steps = [step for step in Run(folder).steps() if step.menu]
    goals = {step.goal for step in steps if step.details["milestone"] == "wake_up"}
    assert {"collect iron", "collect diamond"} <= goals and "wake up" not in goals
    assert {name for step in steps for name in step.options_offered} <= set(ACTIONS)


async def test_a_bot_that_is_told_to_wait_still_drinks(player, folder):
    match = crafter(player, folder, seed=7, max_steps=650)

    def insist(entry):
        if entry.type == "action_chosen" and entry.tick > 50:
            player.advise("wait")

    player.readers.append(insist)
    summary = await player.play(match)
    actions = {step.chosen_action for step in Run(folder).steps() if step.tick > 100}
    assert {"wait", "drink"} <= actions and not summary["deaths"]


async def test_the_viewer_shows_health_running_out(folder):
    player = Player(Settings(provider="random"))
    await player.play(crafter(player, folder, seed=32))
    moments = Story(Run(folder)).moments
    (death,) = (moment.status for moment in moments if moment.mark == "death")
    seen = {it.seen_at for it in moments if it.seen_at and it.seen_at > death.game_seconds - 10}
    assert death.gauges["health"][0] == 0 and len(seen) >= 10
