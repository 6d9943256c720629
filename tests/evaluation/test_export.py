import csv
import json
import re
import shutil
from pathlib import Path

import pandas
import pytest

from jevplayer_fsm import Run
from jevplayer_fsm.cli import main
from tests.evaluation.test_eval import evaluate
from tests.meadow import Scripted

ROOT = Path(__file__).parents[2]
RELEASED = ROOT / "tests/released"


def export(*arguments):
    assert main(["export", *map(str, arguments)]) == 0


async def test_a_row_says_who_wanted_what_and_how_the_skill_ended(play, world, folder):
    world.offers += [world.offer("fumble"), world.offer("nap")]
    world.script[8] = lambda: world.threaten("wasp")
    unsure = {"walk": 0.4, "pick": 0.3, "nap": 0.3}
    await play(Scripted({"fumble": 1}, unsure, {"nap": 1}), max_steps=12)
    export(folder)
    rows = pandas.read_parquet(folder / "decisions.parquet")
    rows["skill_reason"] = rows.skill_reason.fillna("")
    told = ["model_pick", "script_pick", "chosen_action", "skill_ending", "skill_reason"]
    assert rows[[*told, "skill_steps"]].to_numpy().tolist() == [
        ["fumble", "pick", "fumble", "failed", "dropped it", 1],
        ["walk", "pick", "pick", "succeeded", "", 3],
        ["nap", "pick", "nap", "reflex", "wasp", 4],
        ["nap", "pick", "nap", "game_over", "max_steps", 2],
    ]


async def test_decisions_that_keep_a_skill_running_share_its_ending(play, world, folder):
    world.offers.append(world.offer("nap"))
    for tick in (5, 10):
        world.script[tick] = lambda tick=tick: setattr(world, "situation", tick)
    await play(Scripted({"nap": 1}, {"nap": 1}, {"pick": 1}), max_steps=12)
    export(folder)
    rows = pandas.read_parquet(folder / "decisions.parquet")
    assert rows.skill_ending.tolist() == ["replaced", "replaced", "game_over"]
    assert rows.skill_steps.tolist() == [10, 5, 2]


def test_text_stays_text_in_a_spreadsheet(tmp_path):
    run = shutil.copytree(RELEASED / "run", tmp_path / "run")
    steps = [json.loads(line) for line in (run / "decision_log.jsonl").read_text().splitlines()]
    names = ["=1+1", " @SUM(A1)", "\t-2", 'é, "quoted"\nline']
    for step, name in zip(steps, names, strict=False):
        step["model"] = name
    (run / "decision_log.jsonl").write_text("".join(json.dumps(step) + "\n" for step in steps))
    export(run, "--out", tmp_path / "table.csv")
    export(run)
    with (tmp_path / "table.csv").open(encoding="utf-8-sig", newline="") as file:
        shown = [row["model"] for row in csv.DictReader(file)]
    assert shown[:4] == ["'=1+1", "' @SUM(A1)", "'\t-2", names[3]]
    assert pandas.read_parquet(run / "decisions.parquet").model[:4].tolist() == names


def test_the_recipes_in_the_docs_work(orchard, jev):
    arms = ["--provider", "jev", "--provider", "heuristic", "--gate", "off"]
    report = evaluate(*arms, "--seeds", "0-1", "--out", "study")
    Path("runs").mkdir()
    shutil.copytree(RELEASED / "run", "runs/crafter")  # its legend has both T and t
    export("study")
    export("study", "--events")
    names = {}
    for code in re.findall(r"```python\n(.*?)```", (ROOT / "docs/tables.md").read_text(), re.S):
        exec(code, names)

    played = [step for e in report["episodes"] for step in Run(e["run_folder"]).steps()]
    assert len(names["decisions"]) == sum(not step.is_reflection for step in played)
    assert names["agreement"]["heuristic"] == 1 > names["agreement"]["jev (gate off)"]
    assert ("heuristic", "succeeded") in [row[:2] for row in names["endings"].fetchall()]
    assert ("engine_started", 1) in names["events"].fetchall()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([RELEASED], "is not a run folder"),
        ([RELEASED / "study"], "holds no run of a finished episode"),
        ([RELEASED / "run", "--format", "csv", "--out", "a.parquet"], "--format is csv"),
    ],
)
def test_bad_input_is_explained(arguments, message, capsys):
    assert main(["export", *map(str, arguments)]) == 2
    assert message in capsys.readouterr().err
