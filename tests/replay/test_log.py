"""released/run is a Crafter run as 0.1.0 stored it. Never write it again: every later release
must open and replay it as it is. A new format gets a folder of its own."""

import json
import shutil
from pathlib import Path

import pytest

from jevplayer_fsm import Run
from jevplayer_fsm.errors import RecordError
from jevplayer_fsm.testing import assert_replays
from tests.charts.editing import edited

FORMAT_1 = Path(__file__).parents[1] / "released/run"
LINES = (FORMAT_1 / "episode_events.json").read_text("utf-8").splitlines(keepends=True)


@pytest.fixture
def stored(folder):
    """Stores the run again, with another event log."""

    def store(lines, encoding="utf-8", newline="\n"):
        shutil.copytree(FORMAT_1, folder, dirs_exist_ok=True)
        (folder / "episode_events.json").write_text("".join(lines), encoding, newline=newline)
        return folder

    return store


def altered(event, **details):
    lines = list(LINES)
    index = next(index for index, line in enumerate(LINES) if f'"type":"{event}"' in line)
    entry = json.loads(lines[index])
    entry["details"] |= details
    lines[index] = json.dumps(entry) + "\n" if details else ""
    return lines


def test_a_format_1_run_opens():
    run = Run(FORMAT_1)
    assert run.is_valid()
    assert run.footer().final_state["decisions"] == {
        "model": 5,
        "gate": 3,
        "fallback": 2,
        "only_option": 0,
    }
    assert sum(not step.is_reflection for step in run.steps()) == 10


def test_a_format_1_run_replays():
    outcome = assert_replays(FORMAT_1)
    assert (outcome.events, outcome.states) == (109, ("idle", "DISABLED"))


def test_a_run_replays_though_its_charts_use_names_that_are_gone(stored):
    text = "".join(LINES)
    for name in ("take_turn", "has_body", "input_prepared", "pulling_messages"):
        text = text.replace(f'"{name}"', f'"old_{name}"')
    assert assert_replays(stored(text)).events == 109


def test_a_run_copied_through_windows_replays(stored):
    assert assert_replays(stored(LINES, "utf-8-sig", "\r\n")) == assert_replays(FORMAT_1)


def test_other_charts_show_where_they_would_have_differed(tmp_path):
    unsure = "low_confidence, source: *planned, dest: "
    with pytest.raises(AssertionError) as failure:
        assert_replays(
            FORMAT_1, charts=edited(tmp_path, "modes", unsure + "fallback", unsure + "goal")
        )
    _, event, expected, actual = str(failure.value).splitlines()
    assert event.startswith("  event:    low_confidence, in waiting_for_action")
    assert expected == "  expected: waiting_for_action, fallback"
    assert actual == "  actual:   waiting_for_action, goal"


@pytest.mark.parametrize(
    ("lines", "expected", "actual"),
    [
        (altered("configured", dest="idle"), "idle, goal", "waiting_for_turn, goal"),
        (altered("configured", source="idle"), "to begin in idle", "to begin in configuring"),
        (altered("configured"), "to begin in waiting_for_turn", "to begin in configuring"),
        (altered("configured", taken=False), r"waiting_for_turn, goal \(refused\)", "waiting"),
        (altered("forward_pass", guards={"has_body": False}), "waiting_for_obs", "pulling_mess"),
    ],
    ids=["dest", "source", "lost line", "refusal", "guard"],
)
def test_an_altered_log_differs(stored, lines, expected, actual):
    with pytest.raises(AssertionError, match=f"expected: {expected}.*\n  actual:   {actual}"):
        assert_replays(stored(lines))


def test_a_crashed_run_replays_as_far_as_it_goes(stored):
    numbers = [json.loads(line)["details"].get("number") for line in LINES]
    between_two_machines = next(n for n in range(9, 99) if numbers[n - 1] == numbers[n] is not None)
    for whole in (1, 2, 30, between_two_machines):
        folder = stored([*LINES[:whole], LINES[whole][:70]])
        (folder / "footer.json").unlink()
        assert assert_replays(folder).events == len(set(numbers[:whole]) - {None})


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([], "does not begin with engine_started"),
        ([*LINES[:4], "{oops\n", *LINES[4:]], "line 5"),
        ([LINES[0].replace('"formatVersion":1', '"formatVersion":2')], "needs a newer JevPlayer"),
        (altered("engine_started", charts={}), "the recorded charts: one is missing"),
        (altered("configured", machine="other"), "configured: unknown machine 'other'"),
    ],
    ids=["empty", "garbled", "newer", "no charts", "third machine"],
)
def test_a_damaged_log_is_named(stored, lines, message):
    with pytest.raises(RecordError, match=f"episode_events.json.*{message}"):
        assert_replays(stored(lines))
