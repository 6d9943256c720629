import asyncio

import msgspec
import pytest

from jevplayer_fsm import Condition, Settings
from jevplayer_fsm.player.player import Player
from tests.meadow import Scripted, option
from tests.support import eventually

SECOND = 5


async def test_a_reflex_takes_over_on_the_next_tick_and_cancels_the_goal(play, world):
    world.script[1] = lambda: world.threaten("wasp")
    await play(max_steps=6)
    assert world.moves == ["pick", "dodge wasp", "dodge wasp", "pick", "pick", "pick"]


async def test_only_a_more_urgent_reflex_takes_over_from_another(play, world):
    world.threaten("wasp", urgency=2, ticks=3)
    world.script[1] = lambda: world.threaten("midge", urgency=1, ticks=1)
    world.script[2] = lambda: world.threaten("bear", urgency=3, ticks=1)
    await play(max_steps=7)
    assert [move.split()[1] for move in world.moves] == [
        *["wasp"] * 2,
        "bear",
        *["wasp"] * 3,
        "midge",
    ]


async def test_a_reflex_has_a_deadline_and_then_gives_way(play, world):
    world.threaten("bog", skill=world.strain)
    played = await play(max_steps=12 * SECOND)
    assert played.events("danger_passed")[0].details["failure"] == "it ran out of time"
    assert "pick" in world.moves


async def test_a_reflex_cancels_the_pending_answer(play, world):
    provider = Scripted(asyncio.Future(), {"pick": 1})
    game = asyncio.create_task(play(provider, realtime=True, speed=200, until="berry"))
    await eventually(lambda: provider.questions)
    world.threaten("wasp")
    await game
    assert (provider.cancelled, world.moves[:3]) == (1, ["dodge wasp", "dodge wasp", "pick"])


async def test_45_seconds_of_getting_nowhere_is_stuck(play, world):
    world.offers = [world.offer("strain")]
    played = await play(max_steps=46 * SECOND)
    assert [entry.tick for entry in played.events("stuck")] == [45 * SECOND]
    assert world.moves[45 * SECOND] == "unstick"
    assert played.summary["stalls"][0]["action"] == "strain"


@pytest.mark.parametrize(
    ("change", "stuck_at"), [({"x": 1.4}, 45), ({"x": 1.5}, 65), ({"berries": 1}, 65)]
)
async def test_moving_or_gaining_restarts_the_watch(play, world, change, stuck_at):
    world.offers = [world.offer("strain")]
    world.script[20 * SECOND] = lambda: vars(world).update(change)
    played = await play(max_steps=70 * SECOND)
    assert played.events("stuck")[0].tick == stuck_at * SECOND


@pytest.mark.parametrize(
    ("watches", "place", "berries", "stuck_at"),
    [
        (True, lambda second: second % 12, lambda second: 1, [68]),
        (False, lambda second: second % 12, lambda second: 1, []),
        (True, lambda second: second, lambda second: 1, []),
        (True, lambda second: second % 12, lambda second: 1 + second // 30, []),
    ],
)
async def test_a_minute_of_walking_to_and_fro_for_nothing_is_stuck(
    play, world, watches, place, berries, stuck_at
):
    def pace():
        for _ in world.strain():
            world.x, world.berries = place(world.ticks // SECOND), berries(world.ticks // SECOND)
            yield

    world.traits = msgspec.structs.replace(world.traits, watch_pacing=watches)
    world.offers = [option("pace", pace)]
    world.move_on = lambda: world.act("move on", 1)
    played = await play(max_steps=80 * SECOND)
    assert [entry.tick // SECOND for entry in played.events("stuck")] == pytest.approx(
        stuck_at, abs=1
    )
    assert world.moves.count("move on") == len(stuck_at)


async def test_a_legitimate_wait_is_not_stuck_but_has_its_own_deadline(play, world):
    world.offers = [world.offer("nap", limit=100)]
    played = await play(max_steps=110 * SECOND)
    assert played.events("stuck") == []
    assert [entry.tick for entry in played.events("skill_failed")] == [100 * SECOND + 1]


async def test_three_failures_in_a_row_rest_the_action_for_60_seconds(play, world):
    world.offers = [world.offer("fumble", rating=9), world.offer("walk")]
    played = await play(max_steps=62 * SECOND)
    fumbles = [step.tick for step in played.steps if step.chosen_action == "fumble"]
    assert fumbles[:4] == [0, 1, 2, 3 + 60 * SECOND]


async def test_a_success_clears_the_count(play, world):
    outcomes = iter([world.fumble, world.fumble, world.walk] * 9)
    world.offers = [option("try", lambda: next(outcomes)())]
    played = await play(max_steps=30)
    assert played.events("loop_detected") == []


async def test_the_menu_is_never_empty(play, world):
    world.offers = [option("dig", world.fumble, rating=1), option("explore", world.fumble)]
    played = await play(max_steps=10)
    assert [step.options_offered for step in played.steps[6:]] == [["explore"]] * 4


@pytest.mark.parametrize(
    ("skill", "reason"),
    [(lambda: (_ for _ in ()), "it changed nothing"), (lambda: 1 / 0, "ZeroDivisionError")],
)
async def test_an_empty_or_broken_skill_fails_and_time_still_passes(play, world, skill, reason):
    world.offers = [option("bad", skill)]
    played = await play(max_steps=5)
    assert reason in played.events("skill_failed")[0].details["reason"]
    assert (played.summary["steps"], played.summary["valid"]) == (5, True)


async def test_death_ends_a_game_without_respawns_and_names_the_failed_milestone(play, world):
    world.script[4] = lambda: vars(world).update(condition=Condition.DEAD, cause="bear")
    summary = (await play()).summary
    assert (summary["ended_by"], summary["valid"], summary["steps"]) == ("death", True, 4)
    assert (summary["deaths"][0]["cause"], summary["deaths"][0]["milestone"]) == ("bear", "basket")


async def test_after_a_respawn_the_plan_starts_again_and_milestones_are_kept(play, world):
    world.traits = msgspec.structs.replace(world.traits, respawns=True)
    world.script[4] = lambda: vars(world).update(condition=Condition.DEAD, berries=0)
    world.script[8] = lambda: vars(world).update(condition=Condition.ALIVE)
    played = await play(max_steps=10)
    assert (world.replans, len(world.moves)) == (1, 6)
    assert played.summary["milestones"] == ["berry"]


async def test_nothing_but_resume_lifts_a_kill(play, world):
    player = Player(Settings(episode_minutes=0))
    world.traits = msgspec.structs.replace(world.traits, respawns=True)
    world.offers = [world.offer("nap"), world.offer("walk")]
    provider = Scripted({"nap": 1})
    game = asyncio.create_task(play(provider, player, realtime=True, speed=500))
    await eventually(lambda: world.moves)

    releases = world.releases
    player.kill(by="test")
    assert world.releases == releases + 1
    moves, questions, now = len(world.moves), len(provider.questions), world.ticks
    world.script[now + 2] = lambda: world.threaten("wasp")
    world.script[now + 4] = lambda: setattr(world, "condition", Condition.DEAD)
    world.script[now + 6] = lambda: setattr(world, "condition", Condition.ALIVE)
    await eventually(lambda: world.ticks > now + 50 * SECOND)
    assert player.machines.mode == "DISABLED"
    assert (len(world.moves), len(provider.questions)) == (moves, questions)

    player.resume(by="test")
    await eventually(lambda: len(provider.questions) > questions)
    assert world.moves[moves] == "dodge wasp"
    player.fire("stop")
    await game
