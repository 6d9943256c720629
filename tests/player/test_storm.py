"""The promises, held against the real player. STORMS=500 runs more of them."""

import asyncio
import os
from functools import cache
from itertools import pairwise

import pytest
from loguru import logger

from jevplayer_fsm import Run
from jevplayer_fsm.charts.effects import with_sequels
from jevplayer_fsm.charts.simulation import Simulation
from jevplayer_fsm.player.vocabulary import DESCRIPTIONS, VOCABULARY, shipped_charts
from jevplayer_fsm.testing import assert_replays
from tests.storm import Storm

SIMULATION = Simulation(shipped_charts(), DESCRIPTIONS)
FACTS_READ = {guard: fact for guard, fact in DESCRIPTIONS.guards.items() if fact}


@pytest.fixture(scope="module")
def storms(tmp_path_factory):
    async def weather(seed):
        storm = Storm(seed, tmp_path_factory.mktemp(f"storm-{seed}-"))
        async with asyncio.timeout(60):  # a storm ends with a stop, which must lead to idle
            await storm.rage(blows=300)
        return storm

    logger.disable("jevplayer_fsm")
    try:
        return [asyncio.run(weather(seed)) for seed in range(int(os.environ.get("STORMS", 25)))]
    finally:
        logger.enable("jevplayer_fsm")


def runs(storms):
    folders = (match.assignment.folder for storm in storms for match in storm.matches)
    return [Run(folder) for folder in folders if folder.exists()]


def test_storms_bring_every_event(storms):
    assert {seen.event for storm in storms for seen in storm.seen} == VOCABULARY.events


def test_kill_disables_and_only_resume_enables(storms):
    for storm in storms:
        is_killed = False
        for seen in storm.seen:
            is_killed = seen.event == "kill" or (is_killed and seen.event != "resume")
            assert (seen.states["modes"] == "DISABLED") == is_killed
            assert not (is_killed and seen.holds_controls)


def test_no_move_or_model_call_follows_a_kill_or_a_stop(storms):
    assert [offence for storm in storms for offence in storm.offences] == []


def test_every_world_is_closed(storms):
    matches = [match for storm in storms for match in storm.matches]
    assert all(match.world.closed for match in matches if hasattr(match, "world"))


def test_no_action_or_guard_raises(storms):
    entries = (entry for run in runs(storms) for entry in run.events())
    assert [entry for entry in entries if "errors" in entry.details] == []


def test_a_record_has_a_footer_unless_it_was_reset(storms):
    for run in runs(storms):
        ways_out = [
            entry.type
            for entry in run.events()
            if entry.details.get("dest") == "cleanup" != entry.details["source"]
        ]
        assert (run.footer() is None) == (ways_out == ["reset"]), run.folder


def test_the_records_replay_to_idle(storms):
    for run in runs(storms[::4]):
        assert assert_replays(run.folder).states[0] == "idle"


@cache
def moves(situation):
    return list(SIMULATION.moves(situation))


def explains(move, log):
    def fits(firing, seen):
        known = SIMULATION.known(firing.before)
        asked = FACTS_READ.keys() & seen.guards.keys()
        return (
            (firing.event, firing.after.states) == (seen.event, tuple(seen.states.values()))
            and all((FACTS_READ[guard] in known) == seen.guards[guard] for guard in asked)
            and (firing.after.facts & {"skill", "reflex"} or not seen.holds_controls)
        )

    return len(log) == len(move.firings) and all(map(fits, move.firings, log))


def test_the_descriptions_foresee_all_that_the_player_does(storms):
    for storm in storms:
        log = storm.seen
        possible = {0: {SIMULATION.start}}
        for done in range(len(log)):
            for situation in possible.get(done, ()):
                for move in moves(situation):
                    end = done + len(move.firings)
                    if explains(move, log[done:end]):
                        possible.setdefault(end, set()).add(move.after)
        lately = [(it.event, *it.states.values()) for it in log[: max(possible) + 3][-9:]]
        assert max(possible) == len(log), "\n".join(map(str, lately))


def test_the_player_does_all_that_the_descriptions_say_its_work_can(storms):
    brought = {
        (state, seen.event)
        for storm in storms
        for earlier, seen in pairwise(storm.seen)
        for state in earlier.states.items()
    }
    foreseen = {
        ((chart.name, state.name), cause.event)
        for chart in shipped_charts()
        for state in chart.states
        for action in state.on_enter
        for effect in DESCRIPTIONS.actions[action].effects
        for cause in with_sequels(effect.ends + effect.meanwhile)
    }
    assert foreseen - brought == set()
