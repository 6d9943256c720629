import base64
import json
from io import BytesIO

import msgspec
import pyarrow.parquet
import pytest
import zstandard
from aiohttp import web
from PIL import Image

from jevplayer_fsm.errors import InputError, RecordError
from jevplayer_fsm.matches.bomb import parquet
from jevplayer_fsm.matches.bomb.unplayed import why_unplayed
from tests.matches.bomb.manager import PROVENANCE, configure_request
from tests.matches.bomb.models import WAIT, click, say
from tests.meadow import meadow_match


def read(folder):
    """The file's name, its metadata with the footer decoded, and its rows."""
    (file,) = folder.glob("experiment-*")
    record = pyarrow.parquet.read_table(file)
    metadata = {key.decode(): value.decode() for key, value in record.schema.metadata.items()}
    return file.name, metadata | {"footer": json.loads(metadata["footer"])}, record.to_pylist()


def unblob(blob):
    return msgspec.msgpack.decode(zstandard.decompress(blob))


async def test_a_first_version_request_gets_format_2(table):
    await table.sit(version=1, is_playing_alone=True)
    await table.play(WAIT)

    name, metadata, _ = read((await table.stop()).folder)

    attempt = "suite[rev3]_single_module_sync_Wires_234_(defuser=ann+solo--expert=None)_attempt1"
    assert name == f"experiment-{attempt}-{table.player.uuid}.parquet"
    assert metadata["format_version"] == "2"
    assert metadata["footer"]["descriptor"] == table.request["experiment_descriptor"]
    assert metadata["footer"]["gptnt_version"].startswith("1.1.1+jevplayer")


async def test_a_second_version_request_gets_format_3(table, tmp_path, monkeypatch):
    monkeypatch.setenv("EXPERIMENT_RECORDER_OUTPUTS", str(tmp_path / "outputs"))
    await table.sit("expert")
    await table.play(WAIT)

    await table.stop(bomb_state=table.game.get_bomb_state(), hard_crash=True)

    name, metadata, (row,) = read(tmp_path / "outputs")
    assert "_Wires_234_1_(defuser=ann--expert=bob)_" in name
    assert metadata == {
        "format_version": "3",
        "session_id": table.session_id,
        "player_uuid": table.player.uuid,
        "footer": {
            **PROVENANCE,
            "instance": table.request["experiment_instance"],
            "final_bomb_state": None,
            "is_hard_crash": True,
            "role": "expert",
        },
    }
    assert (row["bomb_state"], unblob(row["observation"])) == (None, None)


async def test_a_defusers_rows(table):
    await table.sit()
    await table.play(click("A"), say("Four wires."), "Hmm.")
    table.model.replies = ["We won."]
    await table.remote.reflection("Defused.")

    _, metadata, rows = read((await table.stop(bomb_state={"is_solved": True})).folder)

    assert [row["step"] for row in rows] == [1, 2, 3, 4]
    assert [json.loads(row["output"]) for row in rows] == [
        table.game.actions[0],
        {"message": "Four wires."},
        {},
        {"message": "We won."},
    ]
    assert [row["error_type"] for row in rows] == [None, None, ["action_not_present"], None]
    assert [row["is_reflection"] for row in rows] == [False, False, False, True]
    assert [json.loads(row["bomb_state"])["isSolved"] for row in rows] == [False] * 3 + [True]
    assert metadata["footer"]["final_bomb_state"] == {"is_solved": True}
    assert (rows[0]["raw_output"], rows[0]["thoughts"]) == (click("A"), "Let me see.")
    assert unblob(rows[0]["usage"]) == {"input_tokens": 100, "output_tokens": 10, "requests": 1}

    seen = unblob(rows[1]["observation"])
    frame, mask, marked = (
        Image.open(BytesIO(base64.b64decode(text))).tobytes()
        for text in (*seen["frames"], seen["segm_mask"], seen["som_image"])
    )
    assert [frame, mask] == [image.tobytes() for image in table.game.draw(is_zoomed=True)]
    assert marked != frame


async def test_names_from_the_request_stay_one_file_name(table):
    await table.serve()
    request = configure_request("expert", "session", None)
    request["experiment_instance"]["suite_name"] = "../../é" * 100
    await table.remote.configure_for_experiment(request)
    table.session_id = "session"
    await table.play(WAIT)

    name, _, _ = read((await table.stop()).folder)

    assert name.startswith("experiment-..-..-é")


async def test_a_name_is_cut_to_the_longest_path_and_attempts_stay_apart(table, monkeypatch):
    await table.serve()
    records = table.folder / "records"
    monkeypatch.setenv("EXPERIMENT_RECORDER_OUTPUTS", str(records))
    monkeypatch.setattr(parquet, "MAX_PATH_LENGTH", len(str(records)) + 60)
    for attempt in (1, 2):
        table.session_id = f"session{attempt}"
        request = configure_request("expert", table.session_id, None)
        request["experiment_instance"]["attempt"] = attempt
        await table.remote.configure_for_experiment(request)
        await table.play(WAIT)
        await table.stop()

    assert [len(f"/{path.name}.tmp") for path in records.iterdir()] == [60, 60]


@pytest.mark.parametrize(
    ("settings", "replies", "reason"),
    [
        ({}, [WAIT, WAIT, "Gibberish."], None),
        ({}, [WAIT, WAIT, lambda _: web.Response(status=401)], "refused"),
        ({"chat_output_usd_per_million": 1, "spend_cap_usd": 0}, [WAIT], "spend cap"),
    ],
    ids=["bad play", "bad key", "cap"],
)
async def test_a_match_that_the_model_could_not_play_is_no_loss(table, settings, replies, reason):
    await table.serve(**settings)
    await table.sit("expert")
    await table.play(*replies)

    run = await table.stop()

    unplayed = run.footer().final_state["unplayed"]
    assert reason in unplayed if reason else unplayed is None
    assert read(run.folder)[1]["footer"]["is_hard_crash"] == bool(reason)


@pytest.mark.parametrize(
    ("outcome", "missed", "fault", "answered_last_turn", "counts"),
    [
        ("timeout", 1, "provider_failed", False, True),
        ("timeout", 6, "provider_failed", True, False),
        ("timeout", 1, "spend_cap_reached", True, True),
        ("strikeout", 1, "spend_cap_reached", False, False),
        ("solved", 9, "spend_cap_reached", False, True),
    ],
)
def test_which_matches_count(outcome, missed, fault, answered_last_turn, counts):
    decisions = {"model": 5, "fallback": missed}
    state = {"outcome": outcome, "decisions": decisions, "provider_faults": {fault: 1}}

    assert (why_unplayed(state, answered_last_turn=answered_last_turn) is None) == counts


async def test_a_crash_that_cut_a_line_and_lost_a_picture_is_still_exported(table, tmp_path):
    await table.sit()
    await table.play(WAIT, WAIT, WAIT)
    folder = (await table.stop()).folder
    for lost in ("footer.json", "pictures/00002.png"):
        (folder / lost).unlink()
    log = folder / "decision_log.jsonl"
    log.write_bytes(log.read_bytes()[:-50])

    parquet.export_run(folder, tmp_path / "again")

    _, metadata, rows = read(tmp_path / "again")
    assert metadata["footer"]["is_hard_crash"]
    assert [unblob(row["observation"]) is None for row in rows] == [False, True]


async def test_without_the_extra_the_run_is_whole_and_the_log_says_how_to_export(
    table, monkeypatch, log
):
    monkeypatch.setattr(parquet, "find_spec", lambda name: None)
    await table.sit("expert")
    await table.play(WAIT)

    run = await table.stop()

    assert run.is_valid()
    assert any(f"[gptnt]'. Then run: jevplayer export {run.folder}" in line for line in log)
    with pytest.raises(InputError, match="pip install"):
        parquet.export_run(run.folder)


async def test_a_survival_run_is_refused(player, folder):
    await player.complete("configure_for_experiment", meadow_match(player, folder, max_steps=1))
    await player.finished()

    with pytest.raises(RecordError, match="holds no bomb match"):
        parquet.export_run(folder)
