"""What a caller sees of a pass, and of a match's end, line by line of the lifecycle chart."""

import asyncio

import msgspec
import pytest

from jevplayer_fsm import Condition, Run, Settings, WorldError
from jevplayer_fsm.errors import EventRefused
from jevplayer_fsm.player.match import StopRequest
from jevplayer_fsm.player.player import Player
from tests.meadow import Scripted, meadow_match
from tests.support import eventually

WALK = {"walk": 1}


@pytest.fixture
def player():
    return Player(Settings(min_decision_interval_ms=0, max_action_age_ms=10**6))


@pytest.fixture
def model():
    return Scripted(WALK)


@pytest.fixture
async def begin(player, folder, world, model):
    async def begin(autonomous=False, **plan):
        match = meadow_match(player, folder, world, model, autonomous=autonomous, **plan)
        await player.complete("configure_for_experiment", match)
        return match

    world.traits = msgspec.structs.replace(world.traits, respawns=True)
    yield begin
    await end(player)


async def end(player):
    player.stop(StopRequest(reason="the caller"))
    await player.finished()


def records(folder):
    return ["reflection" if it.is_reflection else it.chosen_action for it in Run(folder).steps()]


def fail(*_):
    raise WorldError("It broke.")


def offer_only(world, skill):
    world.offers = [msgspec.structs.replace(it, skill=skill) for it in world.offers]


# How an action ends

UPSETS = {
    "skill_failed": lambda world: offer_only(world, world.fumble),
    "stuck": lambda world: offer_only(world, world.strain),
    "situation_changed": lambda w: w.script.update({2: lambda: setattr(w, "situation", "new")}),
    "danger": lambda w: w.script.update({2: lambda: w.threaten("wasp")}),
    "body_lost": lambda w: w.script.update({2: lambda: setattr(w, "condition", Condition.AWAY)}),
}


@pytest.mark.parametrize("upset", UPSETS)
async def test_a_driven_pass_holds_one_decision_and_says_what_ended_it(
    begin, player, world, model, folder, upset
):
    UPSETS[upset](world)
    await begin()
    assert await player.complete("forward_pass") == upset
    assert (player.status().state, len(model.questions)) == ("waiting_for_turn", 1)
    await end(player)
    assert records(folder) == ["walk"]


# An answer that comes too late


def sting(world):
    world.threaten("wasp", ticks=5)
    return lambda: not world.dangers


def vanish(world):
    world.condition, back = Condition.AWAY, world.ticks + 5
    world.script[back] = lambda: setattr(world, "condition", Condition.ALIVE)
    return lambda: world.ticks >= back


def stall(world):
    """The skill of the pass before goes on straining, until the watchdog bites."""
    return lambda: "unstick" in world.moves


@pytest.mark.parametrize("upset", [sting, vanish, stall])
async def test_an_upset_cancels_the_question_and_it_is_asked_again_afterwards(
    begin, player, world, model, folder, upset
):
    offer_only(world, world.strain if upset is stall else world.nap)
    await begin(realtime=True, speed=200)
    turn = asyncio.create_task(player.complete("forward_pass"))
    await eventually(lambda: world.moves)
    world.situation = "new"
    await turn
    model.replies = [asyncio.Future(), {"pick": 1}]
    world.offers = [world.offer("pick"), world.offer("walk")]
    turn = asyncio.create_task(player.complete("forward_pass"))
    await eventually(lambda: len(model.questions) >= 2)

    is_over = upset(world)
    world.describe = lambda: {"is_over": is_over()}

    assert await turn == "skill_succeeded"
    assert (model.cancelled, model.questions[2].state["is_over"]) == (1, True)
    await end(player)
    assert records(folder) == ["walk", "pick"]


async def test_an_answer_that_is_no_longer_on_offer_is_asked_again(
    begin, player, world, model, folder
):
    late = asyncio.Future()
    model.replies = [late, {"pick": 1}]
    await begin(realtime=True, speed=200)
    turn = asyncio.create_task(player.complete("forward_pass"))
    await eventually(lambda: model.questions)
    world.offers, asked_at = [world.offer("pick"), world.offer("nap")], world.ticks
    await eventually(lambda: world.ticks > asked_at)
    player.advise("Pick.")

    late.set_result(WALK)

    assert await turn == "skill_succeeded"
    assert model.questions[1].state["advice"] == ["Pick."]
    await end(player)
    assert records(folder) == ["pick"]


# Failures


async def test_a_driven_match_outlives_any_number_of_failed_passes(begin, player, world):
    await begin()
    world.describe = fail
    for _ in range(4):
        with pytest.raises(WorldError):
            await player.complete("forward_pass")
    assert player.status().state == "waiting_for_turn"


async def test_an_autonomous_match_outlives_two_failed_passes(begin, player, world):
    descriptions = iter([fail, fail])
    world.describe = lambda: next(descriptions, dict)()
    await begin(autonomous=True, max_steps=5)
    await player.finished()
    assert player.last_run["valid"]


async def test_a_match_that_cannot_open_ends_by_itself(begin, player, world):
    world.open = fail
    with pytest.raises(WorldError):
        await begin()
    assert player.status().state == "idle"


async def test_a_crash_during_a_reflection_ends_the_match(begin, player, folder):
    match = await begin()
    match.reflect = lambda _: asyncio.Future()
    player.request("reflection")
    player.fire("crashed", WorldError("It broke."))
    await player.finished()
    assert Run(folder).footer().is_hard_crash


# Reflections


@pytest.fixture
def reflection(begin, player):
    """Begins one in a driven match. It lasts until the future that is returned is done."""

    async def reflection():
        match, done = await begin(), asyncio.Future()
        match.reflect = lambda _: done
        player.request("reflection")
        await asyncio.sleep(0)
        return done

    return reflection


REFLECTION_ENDINGS = {
    "done": lambda player, done: done.set_result(None),
    "failed": lambda player, done: done.set_exception(WorldError("It broke.")),
    "killed": lambda player, done: player.kill(by="test"),
}


@pytest.mark.parametrize("ending", REFLECTION_ENDINGS)
async def test_after_a_reflection_the_match_waits_for_its_caller(reflection, player, model, ending):
    REFLECTION_ENDINGS[ending](player, await reflection())
    await eventually(lambda: player.status().state == "waiting_for_turn")
    assert model.questions == []


@pytest.mark.parametrize("ending", REFLECTION_ENDINGS)
async def test_a_stop_lets_the_reflection_finish_and_then_ends_the_match(
    reflection, player, folder, ending
):
    done = await reflection()
    player.stop(StopRequest(reason="the caller"))
    await asyncio.sleep(0)
    assert (player.status().state, done.cancelled()) == ("reflecting", False)

    REFLECTION_ENDINGS[ending](player, done)

    await player.finished()
    assert Run(folder).is_valid() and player.last_run["ended_by"] == "the caller"


@pytest.mark.parametrize("kind", ["message", "send_feedback"])
async def test_mail_during_a_reflection_waits_for_the_next_pass(reflection, player, model, kind):
    done = await reflection()
    player.request(kind, text="Hurry.")
    await asyncio.sleep(0)
    assert (player.status().state, done.cancelled()) == ("reflecting", False)
    done.set_result(None)
    await eventually(lambda: player.status().state == "waiting_for_turn")
    await player.complete("forward_pass")
    assert model.questions[0].state["advice"] == ["Hurry."]


async def test_a_reset_during_a_reflection_leaves_no_footer(reflection, player, folder):
    await reflection()
    player.request("reset")
    await player.finished()
    assert Run(folder).footer() is None


@pytest.mark.parametrize("needs_model", [False, True])
async def test_a_killed_player_reflects_only_if_that_needs_no_model(
    begin, player, folder, needs_model
):
    match = await begin()
    match.reflects_with_model = needs_model
    await player.complete("reflection")
    player.kill(by="test")
    if needs_model:
        with pytest.raises(EventRefused):
            await player.complete("reflection")
    else:
        await player.complete("reflection")
    await end(player)
    assert records(folder) == ["reflection"] * (1 if needs_model else 2)


@pytest.mark.parametrize("autonomous", [False, True])
async def test_only_an_autonomous_pass_gives_way_to_a_reflection(
    begin, player, model, folder, autonomous
):
    model.replies = [asyncio.Future()]
    await begin(autonomous)
    player.tell("forward_pass")
    await eventually(lambda: model.questions)
    if autonomous:
        await player.complete("reflection")
    else:
        with pytest.raises(EventRefused):
            await player.complete("reflection")
    await end(player)
    assert records(folder) == ["reflection"] * autonomous


# The end of the game


async def test_a_driven_game_that_is_over_waits_for_its_caller(begin, player, world, folder):
    await begin(realtime=True, speed=200)
    world.condition = Condition.OVER
    await eventually(lambda: player.match.ticker.ending())
    assert await player.complete("forward_pass") == "game_over"
    assert player.status().state == "waiting_for_turn"
    await end(player)
    assert (records(folder), player.last_run["ended_by"]) == ([], "the caller")


async def test_an_autonomous_game_that_ends_while_killed_is_summed_up(begin, player, world, folder):
    player.kill(by="test")
    await begin(autonomous=True, realtime=True, speed=200)
    world.condition = Condition.OVER
    await player.finished()
    assert (records(folder), player.last_run["ended_by"]) == (["reflection"], "game_end")


@pytest.mark.parametrize("command", ["stop", "reset", "send_feedback"])
@pytest.mark.parametrize("state", ["stopping", "uploading", "cleanup"])
async def test_a_late_command_does_not_disturb_the_end(begin, player, folder, command, state):
    await begin()
    commands = [command]

    def send_once(record):
        if record.dest == state and commands:
            player.fire(commands.pop(), text="Late.")

    player.machines.listeners.append(send_once)
    await end(player)
    assert (commands, player.last_run["valid"], Run(folder).is_valid()) == ([], True, True)
