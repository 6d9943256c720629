from functools import cache
from pathlib import Path

import pytest

from jevplayer_fsm import InputError
from jevplayer_fsm.charts.loader import NAMES
from jevplayer_fsm.testing import assert_replays, untaken_transitions
from tests.charts.editing import edited

SCENARIOS = sorted((Path(__file__).parent.parent / "scenarios").glob("*.yaml"))
outcome_of = cache(assert_replays)


@pytest.mark.parametrize("path", SCENARIOS, ids=lambda path: path.stem)
def test_scenario(path):
    assert outcome_of(path).events > 0


def test_the_scenarios_take_every_transition_from_every_source():
    assert untaken_transitions(map(outcome_of, SCENARIOS), machines=NAMES) == []


def test_a_transition_counts_once_for_each_source():
    kills = [it for it in untaken_transitions([assert_replays(["kill"])]) if "[0] (kill)" in it]
    assert kills == [
        f"modes: transitions[0] (kill) from {mode}" for mode in ("fallback", "reflex", "DISABLED")
    ]


@pytest.mark.parametrize(
    ("step", "event", "expected", "actual"),
    [
        ({"fire": "kill", "expect": "goal"}, "kill", "goal", "idle, DISABLED"),
        ("forward_pass", "forward_pass", "a transition", "idle, goal (refused)"),
        ({"fire": "kill", "refused": True}, "kill", "a refusal", "idle, DISABLED"),
        ({"fire": "kill", "actions": []}, "kill", "actions []", "actions [release_controls]"),
    ],
)
def test_the_first_difference_shows_the_event_and_both_outcomes(step, event, expected, actual):
    with pytest.raises(AssertionError) as failure:
        assert_replays(["stop", step, {"expect": "uploading"}])
    assert str(failure.value).splitlines() == [
        "Difference at the scenario, steps[1]",
        f"  event:    {event}, in idle, goal",
        f"  expected: {expected}",
        f"  actual:   {actual}",
    ]


def test_a_guard_stays_pinned_until_it_is_set_to_null():
    again = ["kill", "resume"]
    assert_replays(
        [
            {"guards": {"model_available": False}, "fire": again, "expect": "fallback"},
            {"fire": again, "expect": "fallback"},
            {"guards": {"model_available": None}, "fire": again, "expect": "goal"},
        ]
    )


def test_a_scenario_runs_against_edited_charts(tmp_path):
    charts = edited(
        tmp_path, "modes", "source: *planned, dest: fallback}", "source: *planned, dest: null}"
    )
    steps = [{"fire": "low_confidence", "expect": "goal"}]
    assert_replays(steps, charts=charts)
    with pytest.raises(AssertionError):
        assert_replays(steps)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "a scenario is a list of steps"),
        ("steps: []", "steps: Expected `array` of length >= 1"),
        ("[kil]", r"steps\[0\].fire: unknown event 'kil'. The nearest is 'kill'"),
        ("[{expect: disabled}]", "unknown state 'disabled'. The nearest is 'DISABLED'"),
        ("[{fire: kill, expcet: goal}]", "unknown key 'expcet'. The nearest is 'expect'"),
        ("[{guards: {has_bod: true}}]", "unknown guard 'has_bod'"),
        ("[{fire: kill, actions: [release]}]", "unknown action 'release'"),
        ("[{expect: [goal, reflex]}]", "at most one state of the modes chart"),
        ("[{wait: -1}]", r"steps\[0\].wait: Expected `float` >= 0"),
        ("[{wait: .nan}]", r"steps\[0\].wait"),
        ("[{refused: true}]", "need an event to `fire`"),
        ("{format_version: 2, acts: []}", "format_version 2 needs a newer JevPlayer"),
        (f"[{{from_each: [{'idle, ' * 1001}]}}]", "more than 1000 states"),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_is_named_with_its_place(tmp_path, text, message):
    path = tmp_path / "mine.yaml"
    path.write_text(text)
    with pytest.raises(InputError, match=f"mine.yaml: .*{message}"):
        assert_replays(path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_scenario_saved_on_windows_gives_the_same_outcome(tmp_path, encoding):
    path = tmp_path / "mine.yaml"
    path.write_text(SCENARIOS[0].read_text(), encoding, newline="\r\n")
    assert assert_replays(path) == outcome_of(SCENARIOS[0])
