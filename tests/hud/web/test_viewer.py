import base64
import json
import signal
import subprocess
from pathlib import Path

import httpx
import pytest

from jevplayer_fsm.errors import RecordError
from jevplayer_fsm.hud.web.moments import Story
from jevplayer_fsm.hud.web.viewer import run_viewer
from jevplayer_fsm.records.reader import Run
from tests.hud.web.stage import ANY_PORT, UNSURE, record_eventful_run
from tests.support import JEVPLAYER, jevplayer


@pytest.fixture
async def summary(folder):
    return await record_eventful_run(folder)


def marked(story, mark):
    return [moment.status for moment in story.moments if moment.mark == mark]


def edit_lines(path, edit):
    lines = [json.loads(line) for line in path.read_text().splitlines()]
    for line in lines:
        edit(line)
    path.write_text("".join(f"{json.dumps(line)}\n" for line in lines))


def test_each_death_reflex_and_gated_decision_has_its_moment(summary, folder):
    story = Story(Run(folder))
    assert [(s.steps, s.deaths) for s in marked(story, "death")] == [(40, 1)]
    reflexes = [(s.steps, s.action, s.mode) for s in marked(story, "reflex")]
    assert reflexes == [(20, "wasp", "reflex"), (30, "bear", "reflex")]
    (gated,) = marked(story, "gated")
    assert (gated.mode, gated.state, gated.action) == ("fallback", "performing_action", "pick")
    assert gated.probabilities == pytest.approx(UNSURE)


def test_a_death_has_its_own_view_as_do_the_reflexes_and_the_seconds_before(summary, folder):
    story = Story(Run(folder))
    seen = {it.status.steps: it.status.gauges["health"][0] for it in story.moments if it.seen_at}
    assert [seen[tick] for tick in range(5, 41, 5)] == list(range(35, -1, -5))
    status = story.shown([moment.mark for moment in story.moments].index("death"))
    assert (status.gauges["health"][0], status.whereabouts.position) == (0, (120, 64, -35))
    assert "Probable cause: bear" in status.display.notice.text
    ticks = [moment.status.steps for moment in story.moments]
    assert ticks == sorted(ticks)


@pytest.mark.parametrize(
    ("spoil", "flaw"),
    [
        (lambda folder: None, None),
        (lambda folder: (folder / "footer.json").unlink(), "no footer"),
        (lambda folder: (folder / "decision_log.jsonl").write_text(""), "lost lines"),
    ],
)
def test_a_run_that_is_not_whole_says_why(summary, folder, spoil, flaw):
    spoil(folder)
    found = Story(Run(folder)).flaw
    assert flaw in found if flaw else found is None


def test_every_moment_of_a_run_from_the_release_can_be_shown():
    story = Story(Run(Path(__file__).parents[2] / "released" / "run"))
    displays = [story.shown(index).display for index in range(len(story.moments))]
    assert story.flaw is None and displays[-1].notice.text == "The game was stopped by a command."
    assert any("The model wanted wait (36%)" in display.choice.reason for display in displays)


def test_the_last_moment_agrees_with_the_summary(summary, folder):
    last = Story(Run(folder)).moments[-1].status
    assert last.state == "idle"
    for name in ("steps", "game_seconds", "milestones", "decisions", "gated_share", "spend_usd"):
        assert getattr(last, name) == summary[name]


def test_a_crashed_run_is_told_as_far_as_it_goes(summary, folder):
    (folder / "footer.json").unlink()
    for log in folder.iterdir():
        log.write_bytes(log.read_bytes().partition(b'"wasp"')[0][:-3])
    story = Story(Run(folder))
    assert story.footer is None and marked(story, "gated") and not marked(story, "reflex")


@pytest.mark.parametrize("details", [{}, {"machine": "modes", "number": 1}])
def test_a_log_without_its_details_is_refused(summary, folder, details):
    def spoil(line):
        if line["type"] == "death":
            line |= {"type": "milestone_reached", "details": details}

    edit_lines(folder / "episode_events.json", spoil)
    with pytest.raises(RecordError, match="cannot be shown"):
        Story(Run(folder))


def test_a_run_with_a_broken_chart_is_refused_before_a_page_asks_for_it(summary, folder):
    def spoil(line):
        if line["type"] == "engine_started":
            line["details"]["charts"]["modes"]["initial"] = "nowhere"

    edit_lines(folder / "episode_events.json", spoil)
    with pytest.raises(RecordError, match="nowhere"):
        Story(Run(folder))


@pytest.mark.parametrize(
    ("name", "served"),
    [
        ("frame.png", True),
        ("../outside.png", False),
        ("link.png", False),
        ("gone.png", False),
        ("\0", False),
    ],
)
async def test_only_a_picture_inside_the_run_folder_is_served(summary, folder, name, served):
    (folder / "frame.png").write_bytes(b"inside")
    (folder.parent / "outside.png").write_bytes(b"outside")
    (folder / "link.png").symlink_to(folder.parent / "outside.png")
    edit_lines(folder / "decision_log.jsonl", lambda line: line["details"].update(picture=name))
    async with run_viewer(Run(folder), ANY_PORT) as address, httpx.AsyncClient() as http:
        picture = (await http.get(f"{address}moments/3")).json()["picture"]
        assert (await http.get(f"{address}moments/999")).status_code == 404
    assert picture == (base64.b64encode(b"inside").decode() if served else None)


def test_the_command_prints_its_address_and_serves_until_ctrl_c(summary, folder):
    command = [*JEVPLAYER, "view", str(folder), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().split()[1]
            assert "death" in httpx.get(f"{address}outline").json()["marks"]
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0


def test_a_folder_that_holds_no_run_is_bad_input(tmp_path):
    result = jevplayer("view", tmp_path)
    assert (result.returncode, "not a run folder" in result.stderr) == (2, True)
