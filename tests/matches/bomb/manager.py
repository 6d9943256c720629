"""What GPTNT's manager brings to a match: the configure request, and a manual."""

from PIL import Image, ImageDraw

PROFILE = {
    "include_frontmatter": False,
    "documents": [{"source": "official", "language": "en", "id": "Wires"}],
}
PROVENANCE = {
    "gptnt_version": "2.1.1",
    "release_commit": None,
    "release_tag": None,
    "protected_content_modified": None,
}


def configure_request(role, session_id, game_uuid, *, version=2, **protocol):
    usual = {"communication_style": "sync", "is_playing_alone": False, "include_manual": False}
    mission = {"seed": 234, "timeLimit": 90, "components": ["Wires"]}
    specification = {
        "mission_spec": mission,
        "mission_set": "single_module",
        "attempt": 1,
        "suite_name": "suite",
        "suite_revision": 3,
        "defuser_protocol": {"role": "defuser", **usual, **(protocol if role == "defuser" else {})},
        "defuser_name": "ann",
        "expert_name": None if protocol.get("is_playing_alone") else "bob",
    }
    run = {
        "session_id": session_id,
        "game_uuid": game_uuid,
        "start_time": "2026-01-01T10:00:00.393218654Z",
    }
    request = {"protocol": {"role": role, **usual, **protocol}}
    if version == 1:
        return request | {"experiment_descriptor": {"experiment_spec": specification, **run}}
    newer = {"mission_spec": {**mission, "ruleSeed": 1}, "manual_profile": PROFILE}
    return request | {"experiment_instance": specification | newer | run, "provenance": PROVENANCE}


def write_manual(folder, texts, name="page_{}"):
    folder.mkdir(parents=True, exist_ok=True)
    for number, text in enumerate(texts, 1):
        (folder / f"{name.format(number)}.txt").write_text(text)
        page = Image.new("RGB", (425, 550), "white")
        ImageDraw.Draw(page).text((20, 20), text, fill="black")
        page.save(folder / f"{name.format(number)}.png", compress_level=1)
    return folder
