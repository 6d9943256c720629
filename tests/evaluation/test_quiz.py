import json
import shutil
from collections import Counter
from pathlib import Path

import msgspec
import pytest

from jevplayer_fsm import Answer, InvalidAnswer, Provider, ProviderUnavailable, Run
from jevplayer_fsm.cli import main
from jevplayer_fsm.evaluation.quiz import asking
from jevplayer_fsm.evaluation.quiz.questions import SHIPPED, read_questions
from jevplayer_fsm.matches import build
from scripts.playouts.questions import SEEDS

VALUES = {"flee": 2.0, "hide": 1.95, "wait": 0.0}


def question(seed, **changes):
    options = [
        {"name": name, "need": "spare", "gain": "", "cost": "", "rating": -value}
        | {"value": value, "standard_error": 0.1}
        for name, value in VALUES.items()
    ]
    return {"kind": "danger", "seed": seed, "step": 1, "state": {}, "options": options} | changes


@pytest.fixture(autouse=True)
def questions(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(asking, "RESTS_SECONDS", (0, 0))
    Path("q.jsonl").write_text("".join(json.dumps(question(seed)) + "\n" for seed in range(8)))


@pytest.fixture
def quiz(capsys):
    def quiz(*arguments, status=0):
        assert main(["quiz", "--json", *map(str, arguments)]) == status
        return json.loads(capsys.readouterr().out)

    return quiz


@pytest.fixture
def model(monkeypatch):
    """The provider `model` gives each of `model.replies` in turn, and the last for ever."""

    class Model(Provider):
        replies, questions = [], []

        def __init__(self, context):
            pass

        async def choose(self, question):
            self.questions.append(question)
            reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
            if isinstance(reply, Exception):
                raise reply
            return Answer(probabilities=reply)

    usual = build.load_plugin
    monkeypatch.setattr(build, "load_plugin", lambda k, n: Model if n == "model" else usual(k, n))
    return Model


def test_regret_comes_from_the_values_and_not_from_the_scripts_ratings(quiz, model):
    model.replies = [{"hide": 0.75, "wait": 0.25}]
    report = quiz("q.jsonl", "--provider", "model", "--provider", "heuristic", "--out", "out")
    ours, script = report["results"]
    assert (ours["questions"], ours["regret"], ours["best_share"]) == (8, 0.05, 1)
    assert (script["regret"], script["regret_interval"], script["best_share"]) == (2, [2, 2], 0)
    assert ours["calibration"] == [{"answers": 8, "probability": 0.75, "best_share": 1}]
    assert report["differences"][0]["better"] == "model"
    assert 'aria-label="Calibration"' in Path("out/report.html").read_text()


def test_neither_the_values_nor_their_order_reach_a_provider(quiz, model):
    model.replies = [{"flee": 1}]
    quiz("q.jsonl", "--provider", "model")
    lines = [question(seed) for seed in range(8)]
    for line in lines:
        line["options"] = [{**each, "value": -each["value"]} for each in line["options"][::-1]]
    Path("q.jsonl").write_text("\n".join(map(json.dumps, lines)))
    quiz("q.jsonl", "--provider", "model")
    assert model.questions[:8] == model.questions[8:]
    assert len({each.options[0].name for each in model.questions}) > 1


def test_an_invalid_answer_is_the_worst_and_an_outage_is_asked_again(quiz, model):
    model.replies = [
        InvalidAnswer("Mumble."),
        {"dance": 1},
        ProviderUnavailable("Busy."),
        {"flee": 1},
    ]
    [result] = quiz("q.jsonl", "--provider", "model")["results"]
    assert (result["invalid_answers"], result["unanswered"], result["regret"]) == (2, 0, 0.5)


def test_a_server_that_stays_away_gets_no_rank(quiz, model):
    model.replies = [ProviderUnavailable("Busy.")]
    report = quiz("q.jsonl", "--provider", "model", "--provider", "random", status=1)
    assert (report["results"][0]["regret"], report["differences"]) == (None, [])


def test_the_cap_holds(quiz, jev):
    report = quiz("q.jsonl", "--provider", "jev", "--spend-cap", 0.00015, status=1)
    assert 0 < jev.billed_usd() == pytest.approx(report["spend_usd"])
    assert report["spend_usd"] <= 0.00015


def test_a_run_is_asked_again_and_the_differences_are_listed(quiz, capsys):
    run = shutil.copytree(Path(__file__).parents[1] / "released/run", "run")
    [result] = quiz(run, "--provider", "heuristic")["results"]
    steps = [step for step in Run(run).steps() if len(step.menu) > 1]
    best = [max(step.menu, key=lambda option: (option.rating, option.name)).name for step in steps]
    unlike = [
        s.step for s, name in zip(steps, best, strict=True) if s.model_pick not in (None, name)
    ]
    assert [change["step"] for change in result["changes"]] == unlike != []
    assert result["agreement"] == round(1 - len(result["changes"]) / result["questions"], 4)
    assert main(["quiz", str(run), "--provider", "heuristic"]) == 0
    assert "Same pick as the run" in capsys.readouterr().out


def test_a_file_saved_on_windows_is_the_same_quiz():
    clean = read_questions(Path("q.jsonl"))
    text = Path("q.jsonl").read_text() + "\n"
    Path("q.jsonl").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert read_questions(Path("q.jsonl")) == clean


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "has 0 lines"),
        (b"[", "line 1"),
        (b'{"state": ' + b"[" * 5000, "line 1"),
        ("{}".encode("utf-16"), "Save it as UTF-8"),
        (msgspec.json.encode(question(0, options=[])), "$.options"),
        (msgspec.json.encode(question(0, format_version=2)), "needs a newer JevPlayer"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_explained_and_nothing_is_written(quiz, content, message):
    Path("q.jsonl").write_bytes(content)
    assert message in quiz("q.jsonl", status=2)["error"]
    assert not Path("runs").exists()


def test_the_shipped_questions_are_many_varied_and_from_their_own_seeds(quiz):
    shipped = read_questions(SHIPPED)
    assert min(Counter(each.kind for each in shipped).values()) >= 100 <= len(shipped) / 3
    assert {each.seed for each in shipped} <= set(SEEDS)
    report = quiz("--provider", "heuristic", "--provider", "random")
    assert report["differences"][0]["better"] == "heuristic"
    assert report["results"][0]["regret"] > 0
