import json

import pytest
from msgspec.structs import replace

from jevplayer_fsm import Run, Settings
from jevplayer_fsm.errors import RecordError
from jevplayer_fsm.replay.game import play_again
from jevplayer_fsm.worlds.crafter import CrafterWorld
from tests.charts.editing import edited
from tests.meadow import Meadow, meadow_match
from tests.replay.rough import play_roughly
from tests.support import play_match


def wild_meadow(context, wolf_at=9):
    world = Meadow()
    world.offers.append(world.offer("fumble"))
    world.script = {tick: lambda: world.threaten("wolf") for tick in (wolf_at, 20, 21, 47)}
    return world


@pytest.fixture
async def run(folder):
    await play_roughly(folder, "meadow", wild_meadow, seed=2, steps=60)
    return Run(folder)


async def test_crafter_is_played_again_with_no_model(folder, monkeypatch):
    await play_roughly(folder, "crafter", CrafterWorld, seed=6, steps=150)
    monkeypatch.delattr("tests.replay.rough.Unsteady.choose")
    monkeypatch.delattr("jevplayer_fsm.providers.heuristic.HeuristicProvider.choose")
    rematch = await play_again(Run(folder))
    summary = Run(folder).footer().final_state
    assert rematch.difference is None
    assert (rematch.ticks, rematch.milestones) == (summary["steps"], len(summary["milestones"]))
    assert rematch.milestones > 0


@pytest.mark.parametrize("autonomous", [True, False])
@pytest.mark.parametrize("seed", range(6))
async def test_kills_reflections_and_stops_come_at_the_same_moments(folder, seed, autonomous):
    await play_roughly(folder, "meadow", wild_meadow, seed=seed, steps=60, autonomous=autonomous)
    rematch = await play_again(Run(folder), wild_meadow)
    assert rematch.difference is None
    assert rematch.ticks == Run(folder).footer().final_state["steps"]


async def test_a_game_that_goes_otherwise_is_a_difference(run):
    difference = (await play_again(run, lambda context: wild_meadow(context, 2))).difference
    assert difference.place.startswith("tick 2 of ")
    assert "danger" in difference.actual


async def test_a_decision_that_is_not_on_the_menu_is_a_difference(run):
    log = run.folder / "decision_log.jsonl"
    first, *rest = log.read_text().splitlines(keepends=True)
    log.write_text(json.dumps(json.loads(first) | {"chosenAction": "fly"}) + "\n" + "".join(rest))
    difference = (await play_again(run, wild_meadow)).difference
    assert (difference.event, difference.expected) == ("decision 1", "action fly")


@pytest.mark.parametrize(("events", "decisions"), [(0.5, 1), (1, 0.5), (0.7, 0)])
async def test_a_crashed_game_is_played_as_far_as_both_logs_go(run, events, decisions):
    (run.folder / "footer.json").unlink()
    for name, share in (("episode_events.json", events), ("decision_log.jsonl", decisions)):
        data = (run.folder / name).read_bytes()
        (run.folder / name).write_bytes(data[: int(len(data) * share)])
    rematch = await play_again(run, wild_meadow)
    assert rematch.difference is None
    assert 0 < rematch.ticks < 60 if decisions else rematch.ticks == 0


@pytest.mark.slow
async def test_a_game_is_played_again_under_the_charts_that_it_recorded(folder, tmp_path):
    fearless = edited(tmp_path, "modes", "danger, source: *enabled", "danger, source: reflex")
    calm = "  - {trigger: danger, source: performing_action, dest: waiting_for_turn}\n"
    edited(tmp_path, "lifecycle", calm, "")
    settings = Settings(statecharts=fearless.parent)
    await play_roughly(folder, "meadow", wild_meadow, seed=2, steps=40, settings=settings)
    assert (await play_again(Run(folder), wild_meadow)).difference is None


async def test_a_game_in_real_time_is_refused(player, folder):
    class Restless(Meadow):
        traits = replace(Meadow.traits, turn_based=False)

        async def next_tick(self):
            pass

    await play_match(meadow_match(player, folder, Restless(), max_steps=1))
    with pytest.raises(RecordError, match="meadow runs in real time"):
        await play_again(Run(folder))
