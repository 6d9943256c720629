"""The promises, held against the real player. STORMS=500 runs more of them."""

import asyncio
import os
from functools import cache

import pytest
from loguru import logger

from jevplayer_fsm import Run
from jevplayer_fsm.charts.model import Model
from jevplayer_fsm.player.effects import EFFECTS
from jevplayer_fsm.player.vocabulary import VOCABULARY, shipped_charts
from jevplayer_fsm.testing import assert_replays
from tests.storm import Storm

MODEL = Model(shipped_charts(), EFFECTS)
FACT_GUARDS = VOCABULARY.guards - set(EFFECTS.unpredictable)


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
            assert (seen.mode == "DISABLED") == is_killed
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
def moves(moment):
    return list(MODEL.moves(moment))


def explains(move, log):
    return len(log) == len(move.hops) and all(
        (hop.event, hop.after.state, hop.after.mode) == (seen.event, seen.state, seen.mode)
        and all((it in hop.before.facts) == seen.guards[it] for it in FACT_GUARDS & {*seen.guards})
        and (hop.after.facts & {"skill", "reflex"} or not seen.holds_controls)
        for hop, seen in zip(move.hops, log, strict=True)
    )


def test_the_table_of_effects_covers_every_action():
    assert set(EFFECTS.actions) == VOCABULARY.actions


def test_the_table_of_effects_foresees_all_that_the_player_does(storms):
    for storm in storms:
        log = storm.seen
        possible = {0: {MODEL.start}}
        for done in range(len(log)):
            for moment in possible.get(done, ()):
                for move in moves(moment):
                    end = done + len(move.hops)
                    if explains(move, log[done:end]):
                        possible.setdefault(end, set()).add(move.after)
        assert log[max(possible) :][:1] == [], log[: max(possible)][-6:]


def test_the_player_does_all_that_the_table_says_its_work_can(storms):
    brought = {
        (earlier.state, seen.event)
        for storm in storms
        for earlier, seen in zip(storm.seen, storm.seen[1:], strict=False)
    }
    foreseen = {
        (state.name, event)
        for state in shipped_charts().lifecycle.states
        for action in state.on_enter
        for happening in EFFECTS.actions[action].ends + EFFECTS.actions[action].meanwhile
        for event in happening.events
    }
    assert foreseen - brought == set()
