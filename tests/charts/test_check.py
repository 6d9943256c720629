import pytest

from jevplayer_fsm import Settings
from jevplayer_fsm.charts.check import check
from jevplayer_fsm.charts.promises import KILL, ONWARD, RESUME, STILL, STOP, UPLOAD
from jevplayer_fsm.errors import ChartError
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.player.vocabulary import DESCRIPTIONS, load_charts
from jevplayer_fsm.testing import assert_replays
from tests.charts.editing import edited

BEGIN = "configure_for_experiment"


def verdict_on(path):
    return check(load_charts(path), DESCRIPTIONS)


def test_the_shipped_charts_keep_every_promise_and_use_every_line():
    verdict = verdict_on(None)
    assert (verdict.counterexamples, verdict.dead_lines) == ([], [])


BROKEN = {
    "kill forgets a mode": (
        ("modes", 'kill, source: "*"', "kill, source: [goal, fallback, DISABLED]"),
        (KILL, f"{BEGIN} body_joined configured danger kill"),
    ),
    "kill has a guard on the other machine": (
        ("modes", "dest: DISABLED", "dest: DISABLED, unless: [in_uploading]"),
        (KILL, f"{BEGIN} stop halted kill"),
    ),
    "a reflex lifts DISABLED": (
        ("modes", "danger, source: *enabled", 'danger, source: "*"'),
        (RESUME, f"{BEGIN} kill body_joined configured danger"),
    ),
    "resume needs the model": (
        ("modes", "DISABLED, dest: fallback", "DISABLED, dest: null"),
        (RESUME, "kill resume"),
    ),
    "DISABLED keeps the controls": (
        ("modes", "on_enter: [release_controls]", "on_enter: []"),
        (STILL, f"{BEGIN} body_joined configured danger kill"),
    ),
    "a reflection outlives the kill": (
        (
            "lifecycle",
            "kill, source: reflecting, dest: waiting_for_turn",
            "kill, source: reflecting, dest: null",
        ),
        (STILL, f"{BEGIN} configured reflection kill"),
    ),
    "stop forgets a state": (
        ("lifecycle", "stop, source: *playing", "stop, source: *passing"),
        (STOP, f"{BEGIN} stop configured"),
    ),
    "play goes on after a stop": (
        ("lifecycle", "[halt_play, await_halt]", "[await_halt]"),
        (STOP, f"{BEGIN} body_joined configured stop"),
    ),
    "the record is left open": (
        ("lifecycle", "[close_record]", "[]"),
        (ONWARD, f"{BEGIN} reset match_ended reset"),
    ),
    "an upload is tried for ever": (
        ("lifecycle", "dest: cleanup, before: [note_crash]", "dest: uploading"),
        (STOP, f"{BEGIN} stop halted upload_failed"),
    ),
    "stopping goes round uploading": (
        ("lifecycle", "source: stopping, dest: uploading", "source: stopping, dest: cleanup"),
        (UPLOAD, f"{BEGIN} stop halted match_ended reset"),
    ),
    "a failed start goes straight to idle": (
        (
            "lifecycle",
            "configuring_experiment, dest: stopping",
            "configuring_experiment, dest: idle",
        ),
        (UPLOAD, f"{BEGIN} configuration_failed"),
    ),
    "resume starts no pass": (
        ("lifecycle", "dest: null, after: [take_turn]", "dest: null"),
        (ONWARD, f"{BEGIN} kill configured forward_pass resume"),
    ),
    "the coach is not silenced": (
        ("coach", "kill, source: *coaching", "kill, source: resting"),
        (STILL, f"{BEGIN} body_joined configured forward_pass reports_ready kill forward_pass"),
    ),
    "the coach outlives the match": (
        ("coach", "source: [listening, advising, resting, si", "source: [listening, resting, si"),
        (STOP, f"{BEGIN} body_joined configured forward_pass reports_ready stop"),
    ),
    "a body is never seen to return": (
        ("body", "source: [not_joined, dead, away]", "source: [not_joined, away]"),
        (
            ONWARD,
            f"{BEGIN} body_joined configured body_died death body_lost body_joined body_returned",
        ),
    ),
    "two actions fire each other": (
        ("lifecycle", "before: [keep_stop_request], after: [halt_play]", "after: [request_stop]"),
        (ONWARD, f"{BEGIN} configured reflection {'stop ' * 6}"),
    ),
}
IN_CI = {promise: name for name, (_, (promise, _)) in BROKEN.items()}.values()  # one for each


@pytest.mark.slow
@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        pytest.param(*case, id=name, marks=() if name in IN_CI else pytest.mark.extra)
        for name, case in BROKEN.items()
    ],
)
def test_a_broken_promise_comes_with_a_shortest_way_to_break_it(tmp_path, edit, expected):
    promise, events = expected
    ways = {it.promise: it.events for it in verdict_on(edited(tmp_path, *edit)).counterexamples}
    assert " ".join(ways[promise]) == events.strip()


@pytest.mark.slow
def test_the_way_that_is_reported_can_be_replayed(tmp_path):
    path = edited(tmp_path, "modes", "danger, source: *enabled", 'danger, source: "*"')
    firings = verdict_on(path).counterexamples[0].firings
    steps = [{"fire": it.event, "expect": [it.after.state, it.after.mode]} for it in firings]
    assert assert_replays(steps, charts=path).states[1] == "reflex"


@pytest.mark.slow
def test_a_line_that_an_earlier_one_always_forestalls_is_pointed_out(tmp_path):
    late = "  - {trigger: kill, source: reflex, dest: goal}\n  - {trigger: resume"
    verdict = verdict_on(edited(tmp_path, "modes", "  - {trigger: resume", late))
    assert (verdict.counterexamples, verdict.dead_lines) == ([], ["modes: transitions[1] (kill)"])


@pytest.mark.parametrize(
    ("chart", "old", "new", "message"),
    [
        (
            "modes",
            "*planned, dest: goal",
            "*planned, dest: reflex",
            r"\(model_chose\) runs start_re",
        ),
        ("lifecycle", "initial: idle", "initial: cleanup", "the initial state must be 'idle'"),
    ],
)
def test_what_the_player_could_never_run_is_refused(tmp_path, chart, old, new, message):
    with pytest.raises(ChartError, match=message):
        verdict_on(edited(tmp_path, chart, old, new))


@pytest.mark.parametrize(
    "state", ["configuring_experiment", "performing_action", "reflecting", "stopping", "cleanup"]
)
def test_a_state_that_the_player_reads_cannot_be_renamed(tmp_path, state):
    path = edited(tmp_path, "lifecycle")
    path.write_text(path.read_text().replace(state, "renamed"))
    with pytest.raises(ChartError, match=f"needs a state called '{state}'"):
        verdict_on(path)


def test_a_player_refuses_charts_that_break_a_promise(tmp_path):
    path = edited(tmp_path, "modes", 'kill, source: "*"', "kill, source: goal")
    with pytest.raises(ChartError, match=f"not safe to play with.\nBroken: {KILL}"):
        Player(Settings(statecharts=path))


@pytest.mark.slow
def test_a_player_runs_edited_charts_that_keep_them(tmp_path):
    edited(tmp_path, "modes", "DISABLED, dest: goal", "DISABLED, dest: fallback")
    player = Player(Settings(statecharts=tmp_path))
    player.kill(by="test")
    player.resume(by="test")
    assert player.machines.mode == "fallback"
