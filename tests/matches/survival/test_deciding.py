import asyncio
from contextlib import suppress

import pytest

from jevplayer_fsm import Answer, Need, ProviderRefused, ProviderUnavailable, Settings
from jevplayer_fsm.errors import SpendCapReached
from jevplayer_fsm.matches.survival.gate import confidence, select_by_need
from jevplayer_fsm.player.cooldown import Cooldown
from jevplayer_fsm.player.player import Player
from tests.meadow import Scripted, meadow_match, option
from tests.support import eventually, play_match

SURE = {"walk": 0.9, "pick": 0.1}
UNSURE = {"walk": 0.8, "pick": 0.2}


@pytest.mark.parametrize(
    ("probabilities", "expected"),
    [([0.825, 0.175], 0.65), ([0.48, 0.48, 0.02, 0.02], 0.3067), ([0.25] * 4, 0), ([1, 0], 1)],
)
def test_confidence_follows_typesafes_formula(probabilities, expected):
    assert confidence(dict(enumerate(probabilities)), 0) == expected


def test_the_selector_takes_the_most_pressing_need_and_then_the_most_probable():
    menu = [
        option("mine", need=Need.MILESTONE, rating=9),
        option("eat", need=Need.FOOD, rating=1),
        option("drink", need=Need.FOOD, rating=2),
    ]
    assert select_by_need(menu, {"mine": 0.5, "eat": 0.3, "drink": 0.2}).name == "eat"
    assert select_by_need(menu, {"mine": 0.33, "eat": 0.34, "drink": 0.33}).name == "drink"


async def test_a_confident_answer_is_followed(play, world):
    played = await play(Scripted(SURE), max_steps=8)
    assert world.moves == ["walk"] * 8
    assert played.summary["decisions"] == {"model": 2, "gate": 0, "fallback": 0, "only_option": 0}


async def test_an_unsure_answer_is_gated_for_one_decision(play):
    played = await play(Scripted(UNSURE, SURE), max_steps=7)
    taken = [(s.model_pick, s.chosen_action, s.decided_by, s.gated) for s in played.steps]
    assert taken == [("walk", "pick", "gate", True), ("walk", "walk", "model", False)]
    assert played.events("low_confidence")[0].details["dest"] == "fallback"
    assert played.events("model_chose")[0].details["dest"] == "goal"
    assert played.summary["gated_share"] == 0.5


async def test_an_unlikely_pick_does_not_borrow_the_confidence_of_another_option(play):
    class Sampling(Scripted):
        async def choose(self, question):
            return Answer(probabilities=SURE, choice="pick")

    played = await play(Sampling(), max_steps=3)

    assert (played.steps[0].confidence, played.steps[0].gated) == (0, True)


@pytest.mark.parametrize(
    "settings", [Settings(confidence_threshold=0), Settings(confidence_thresholds={"walk": 0.01})]
)
async def test_the_threshold_can_be_lowered_for_all_or_for_one_action(play, settings):
    played = await play(Scripted({"walk": 0.51, "pick": 0.49}), Player(settings), max_steps=4)
    assert [step.decided_by for step in played.steps] == ["model"]


async def test_a_single_option_is_taken_without_asking(play, world):
    world.offers, provider = world.offers[:1], Scripted(SURE)
    played = await play(provider, max_steps=9)
    assert (provider.questions, played.summary["decisions"]["only_option"]) == ([], 3)


async def test_options_are_shuffled_by_the_seed(player, tmp_path):
    async def orders(seed, name):
        provider = Scripted(SURE)
        await play_match(
            meadow_match(player, tmp_path / name, None, provider, seed=seed, max_steps=80)
        )
        return [question.options[0].name for question in provider.questions]

    first = await orders(1, "a")
    assert set(first) == {"pick", "walk"}
    assert first == await orders(1, "b") != await orders(2, "c")


async def test_a_change_of_band_asks_again_and_the_same_choice_carries_on(play, world):
    world.offers = [world.offer("nap", limit=4), world.offer("walk")]
    world.script[10] = lambda: setattr(world, "situation", "hungry")
    played = await play(Scripted({"nap": 1}), max_steps=25)
    assert [step.tick for step in played.steps] == [0, 10, 21]
    assert played.events("skill_failed")[0].details["reason"] == "it ran out of time"


async def test_the_model_is_told_how_its_last_choices_ended(play, world):
    world.offers.append(world.offer("fumble"))
    provider = Scripted({"fumble": 1}, SURE)
    await play(provider, max_steps=6)
    assert provider.questions[2].state["recent"] == ["fumble failed: dropped it", "walk succeeded"]


@pytest.mark.parametrize(
    "fault", [ProviderUnavailable("Busy."), ZeroDivisionError(), {"fly": 1}, {"walk": 0}, {}]
)
async def test_a_fault_falls_back_then_cools_down_then_tries_again(play, fault):
    played = await play(Scripted(fault, SURE), max_steps=10)
    assert [step.decided_by for step in played.steps] == ["fallback", "fallback", "model"]
    assert played.summary["valid"]


def test_the_cooldown_doubles_and_honours_retry_after_on_the_wall_clock():
    game, wall = [0], [0]
    cooldown = Cooldown(lambda: game[0], lambda: wall[0])
    rests = []
    for _ in range(8):
        cooldown.begin()
        rests.append(cooldown.seconds_left)
        game[0] += rests[-1]
    assert rests == [1, 2, 4, 8, 16, 32, 60, 60]

    cooldown.begin(ProviderUnavailable("Slow down.", retry_after=7))
    game[0], wall[0] = 10_000, 6.9
    assert cooldown.seconds_left
    wall[0] = 7
    assert not cooldown.seconds_left


async def test_a_refused_key_is_said_once_and_ends_the_calls(play, log):
    provider = Scripted(ProviderRefused("Bad key."))
    played = await play(provider, max_steps=600)
    assert len(provider.questions) == 1
    assert log == ["Bad key. The model is not called again in this match."]
    assert played.summary["decisions"]["fallback"] == 200


async def test_the_cap_is_logged_once_and_the_heuristic_plays_on_even_after_a_reflex(play, world):
    world.script[20] = lambda: world.threaten("wasp")
    played = await play(Scripted(SURE, SpendCapReached("Cap.")), max_steps=600)
    assert len(played.events("SpendCapExceededEvent")) == 1
    assert played.events("danger_passed")[0].details["dest"] == "fallback"
    assert (played.summary["steps"], played.summary["decisions"]["model"]) == (600, 1)


async def test_by_default_the_world_waits_for_the_answer(play, world):
    answer = asyncio.Future()
    provider = Scripted(answer)
    game = asyncio.create_task(play(provider, max_steps=4))
    await eventually(lambda: provider.questions)
    for _ in range(50):
        await asyncio.sleep(0)
    assert world.ticks == 0
    answer.set_result(SURE)
    assert (await game).summary["steps"] == 4


async def test_in_real_time_the_goal_goes_on_and_an_answer_gone_stale_is_dropped(play, world):
    answer = asyncio.Future()
    world.offers += [world.offer("nap")]
    world.script[5] = lambda: setattr(world, "situation", "dusk")
    provider = Scripted({"nap": 1}, answer, {"pick": 1})
    game = asyncio.create_task(play(provider, realtime=True, speed=200, until="berry"))

    await eventually(lambda: len(provider.questions) == 2)
    naps = world.moves.count("nap")
    world.offers = [offer for offer in world.offers if offer.name != "walk"]
    await eventually(lambda: world.moves.count("nap") > naps + 3)
    answer.set_result({"walk": 1})

    played = await game
    assert played.events("answer_dropped", "lifecycle")[0].details["action"] == "walk"
    assert "walk" not in world.moves


async def test_advice_reaches_the_next_decision_as_one_short_line_and_then_expires(
    play, player, world
):
    world.script[1] = lambda: player.advise("go\x1b[2J\nwest" + "!" * 1000)
    provider = Scripted(SURE)
    played = await play(provider, max_steps=700)
    [advice] = provider.questions[1].state["advice"]
    assert advice.startswith("go [2J west") and len(advice) == 401
    assert "advice" not in provider.questions[-1].state
    assert [len(step.messages) for step in played.steps[:3]] == [0, 1, 0]


async def test_the_heuristic_heeds_advice_that_names_an_option(play, player, world):
    world.script[1] = lambda: player.advise("Walk")
    played = await play(max_steps=7)
    assert [step.chosen_action for step in played.steps] == ["pick", "walk"]


@pytest.mark.parametrize("late", [{"walk": 1}, ProviderRefused("No credit.")])
async def test_a_provider_that_outlives_its_cancellation_fires_nothing(player, folder, late):
    class Stubborn(Scripted):
        async def choose(self, question):
            with suppress(asyncio.CancelledError):
                await super().choose(question)
            return await super().choose(question)

    provider = Stubborn(asyncio.Future(), late)
    match = meadow_match(player, folder, provider=provider, autonomous=False)
    await player.complete("configure_for_experiment", match)
    player.fire("forward_pass")
    await eventually(lambda: provider.questions)
    player.kill(by="test")
    player.resume(by="test")

    fired = []
    player.machines.listeners.append(fired.append)
    await player.work["lifecycle"].wound_down()
    assert (len(provider.questions), fired) == (2, [])
