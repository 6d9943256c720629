"""What a caller or a viewer can see of single lines in the charts. The mutation test runs these."""

import asyncio

import msgspec
import pytest

from jevplayer_fsm import Condition, InvalidAnswer, ProviderRefused, ProviderUnavailable
from jevplayer_fsm.errors import SpendCapReached
from jevplayer_fsm.player.match import StopRequest
from tests.meadow import Scripted, meadow_match
from tests.support import eventually

SURE = {"walk": 1}
UNSURE = {"walk": 0.6, "pick": 0.4}
REFUSED = ProviderRefused("Bad key.")


@pytest.fixture
async def drive(player, tmp_path, world):
    """Begins a driven match, and plays one pass for each reply."""

    async def drive(*replies, **plan):
        provider = Scripted(*replies)
        folder = tmp_path / f"run-{len(list(tmp_path.iterdir()))}"
        match = meadow_match(player, folder, world, provider, autonomous=False, **plan)
        await player.complete("configure_for_experiment", match)
        for _ in replies:
            await player.complete("forward_pass")
        return provider

    world.traits = msgspec.structs.replace(world.traits, respawns=True)
    yield drive
    await end(player)


async def end(player):
    player.stop(StopRequest())
    await player.finished()


def shown(player):
    return player.status().mode


BY_REPLY = pytest.mark.parametrize(("reply", "mode"), [(SURE, "goal"), (REFUSED, "fallback")])


@pytest.mark.parametrize(
    ("replies", "mode"),
    [
        ([UNSURE, SURE], "goal"),
        ([UNSURE], "fallback"),
        ([ProviderUnavailable("Busy.")], "fallback"),
        ([SpendCapReached("Cap."), SURE], "fallback"),
    ],
)
@pytest.mark.parametrize("skill", ["pick", "fumble"])
async def test_the_hud_shows_who_chose_until_the_next_choice(
    drive, player, world, replies, mode, skill
):
    world.pick = world.walk = getattr(world, skill)
    world.offers = [world.offer("pick"), world.offer("walk")]
    await drive(*replies, *replies[-1:] * 2 * (skill == "fumble"))  # three make a loop
    assert shown(player) == mode


async def test_the_hud_shows_fallback_for_a_decision_that_got_no_usable_answer(drive, player):
    await drive(InvalidAnswer("Mumble."))
    assert shown(player) == "fallback"


@BY_REPLY
async def test_after_a_resume_the_hud_shows_who_will_choose(drive, player, reply, mode):
    await drive(reply)
    player.resume(by="test")
    assert shown(player) == mode
    player.kill(by="test")
    player.resume(by="test")
    assert shown(player) == mode


@BY_REPLY
async def test_after_a_reflex_the_hud_shows_who_will_choose(drive, player, world, reply, mode):
    await drive(reply)
    world.script[world.ticks + 1] = lambda: world.threaten("wasp")
    await player.complete("forward_pass")
    await eventually(lambda: not world.dangers and shown(player) != "reflex")
    assert shown(player) == mode


@BY_REPLY
async def test_after_a_death_the_hud_shows_who_will_choose(drive, player, world, reply, mode):
    await drive(reply, realtime=True, speed=200)
    world.condition = Condition.DEAD
    await eventually(lambda: player.status().deaths)
    assert shown(player) == mode


async def test_the_next_match_begins_afresh(drive, player):
    await drive(REFUSED)
    await end(player)
    assert shown(player) == "goal"
    assert len((await drive(SURE)).questions) == 1


async def test_a_rest_does_not_outlast_its_match(drive, player):
    await drive(ProviderUnavailable("Busy.", retry_after=1000))
    await end(player)
    assert len((await drive(SURE)).questions) == 1


async def test_an_unusable_answer_does_not_rest_the_model(drive):
    assert len((await drive(InvalidAnswer("Mumble."), SURE)).questions) == 2


@pytest.mark.parametrize(
    "fates", [["DEAD", "AWAY"], ["AWAY", "DEAD"], ["DEAD", "AWAY", "DEAD"]], ids=" ".join
)
async def test_the_hud_says_why_there_is_no_body(drive, player, world, fates):
    await drive(SURE, realtime=True, speed=200)
    for fate in fates:
        world.condition, world.cause, now = Condition[fate], "fate", world.ticks
        await eventually(lambda now=now: world.ticks > now + 2)
        assert player.status().watchdog == f"{fate.lower()}: fate"
    assert player.status().deaths == fates.count("DEAD")


async def test_a_message_during_a_pass_does_not_disturb_it(drive, player):
    answer = asyncio.Future()
    provider = await drive(SURE)
    provider.replies = [answer]
    turn = asyncio.create_task(player.complete("forward_pass"))
    await eventually(lambda: len(provider.questions) == 2)
    player.advise("Hurry.")
    player.request("send_feedback", text="Good.")
    answer.set_result(SURE)
    assert (await turn, provider.cancelled) == ("skill_succeeded", 0)
