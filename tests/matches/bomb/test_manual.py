import hashlib
import json
from io import BytesIO

import pytest
from PIL import Image

from jevplayer_fsm import Settings
from jevplayer_fsm.errors import InputError
from jevplayer_fsm.matches.bomb.experiment import read_request
from jevplayer_fsm.matches.bomb.manual import diagnose, load_manual
from tests.matches.bomb.manager import PROFILE, configure_request, write_manual

EXPERIMENT = read_request(configure_request("expert", "session", None)).experiment
WITH_RULE_SEED = {"profile": PROFILE, "rule_seed": 7}


def load(folder=None):
    return load_manual(EXPERIMENT, Settings(manual=folder))


@pytest.fixture
def prepare(tmp_path, monkeypatch):
    """Makes an artefact as GPTNT does, and lists it under the digest of `subject`."""

    def make(subject=WITH_RULE_SEED):
        name = hashlib.sha256(b'{"inputs":[{"id":"Wires"}],"renderer":{"dpi":96}}').hexdigest()
        folder = tmp_path / name
        write_manual(folder / "pages", ["One.", "Two."], name="{:04}")
        (folder / "handbook.pdf").write_bytes(b"%PDF")
        files = [
            {"path": path.relative_to(folder).as_posix(), "sha256": sha256(path)}
            for path in folder.rglob("*.*")
        ]
        recipe = {"renderer": {"dpi": 96}, "inputs": [{"id": "Wires"}]}
        manifest = {"artifact": name, **recipe, "page_count": 2, "files": files}
        (folder / "manifest.json").write_text(json.dumps(manifest))
        key = hashlib.blake2b(json.dumps(subject, sort_keys=True).encode(), digest_size=16)
        monkeypatch.setenv("GPTNT_MANUAL_ARTIFACTS", json.dumps({key.hexdigest(): str(folder)}))
        return folder

    return make


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def amend(folder, **changes):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize("subject", [WITH_RULE_SEED, PROFILE], ids=["newer key", "older key"])
def test_a_prepared_manual_is_found_and_wins_over_the_setting(prepare, subject, tmp_path):
    prepare(subject)

    pages = load(write_manual(tmp_path / "other", ["Other."]))

    assert [page.text for page in pages] == ["One.", "Two."]
    assert Image.open(BytesIO(pages[0].png)).size == (480, 640)


def test_a_manual_for_other_rules_is_not_used(prepare):
    prepare({"profile": PROFILE, "rule_seed": 8})

    with pytest.raises(InputError, match="none is set for it"):
        load()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda it: (it / "pages/0002.txt").write_text("Three."), "0002.txt does not match"),
        (lambda it: (it / "pages/0001.png").unlink(), "0001.png is missing"),
        (lambda it: (it / "notes.txt").touch(), "notes.txt does not belong"),
        (lambda it: amend(it, renderer={"dpi": 72}), "its name is not the checksum"),
        (lambda it: amend(it, files=[]), "left out in the manifest"),
        (lambda it: amend(it, page_count=10**9), "page_count must be"),
        (lambda it: amend(it, extra=1), "extra"),
        (lambda it: (it / "manifest.json").write_text("{"), "manifest.json"),
        (lambda it: (it / "manifest.json").unlink(), "manifest.json"),
    ],
)
def test_a_spoilt_artefact_is_refused_with_the_cause(prepare, spoil, cause):
    spoil(prepare())

    with pytest.raises(InputError, match=cause):
        load()
    assert cause in diagnose(Settings())[0]


def test_pages_in_a_folder_are_in_the_order_of_their_numbers(tmp_path):
    for number in (10, 2, 1):
        (tmp_path / f"Page {number}.txt").write_text(f"Text {number}")

    assert load(tmp_path) == [("Text 1", None), ("Text 2", None), ("Text 10", None)]


def test_pages_as_people_save_them(tmp_path):
    (tmp_path / "1.TXT").write_bytes("\ufeffCut ☆\r\nthen wait\r\n".encode())
    Image.new("RGBA", (30, 40)).save(tmp_path / "1.png")
    Image.new("CMYK", (30, 40)).save(tmp_path / "2.JPG")
    for litter in ("._1.png", ".DS_Store", "Thumbs.db"):
        (tmp_path / litter).touch()

    first, second = load(tmp_path)

    assert (first.text, second.text) == ("Cut ☆\nthen wait", "")
    assert Image.open(BytesIO(first.png)).getpixel((9, 9)) == (255, 255, 255)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "holds 0 pages"),
        ({"1.txt": "Cut".encode("utf-16")}, r"1\.txt is not UTF-8"),
        ({"1.txt": b"x" * 300_000}, "larger than the limit"),
        ({"1.png": b"<html>"}, r"1\.png is damaged"),
        ({"1.txt": b"a", "01.txt": b"b"}, "the same page"),
    ],
)
def test_a_bad_folder_is_refused_with_the_cause(tmp_path, files, cause):
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)

    with pytest.raises(InputError, match=cause):
        load(tmp_path)


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="nowhere: No such file"):
        load(tmp_path / "nowhere")
