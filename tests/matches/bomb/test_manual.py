import hashlib
import json
from io import BytesIO

import msgspec
import pytest
from PIL import Image

from jevplayer_fsm import Settings
from jevplayer_fsm.errors import InputError
from jevplayer_fsm.matches.bomb.experiment import Mission, read_request
from jevplayer_fsm.matches.bomb.manual import diagnose, load_manual
from tests.matches.bomb.manager import PROFILE, configure_request, write_manual

EXPERIMENT = read_request(configure_request("expert", "session", None)).experiment
WITH_RULE_SEED = {"profile": PROFILE, "rule_seed": 1}


def load(folder=None, *, rule_seed=1, **settings):
    experiment = msgspec.structs.replace(EXPERIMENT, mission_spec=Mission(rule_seed=rule_seed))
    return load_manual(experiment, Settings(manual=folder, **settings))


def write_artefact(parent, pages, **recipe):
    recipe = {"inputs": PROFILE["documents"], "renderer": {"dpi": 96}} | recipe
    name = hashlib.sha256(msgspec.json.encode(recipe, order="sorted")).hexdigest()
    folder = parent / name
    write_manual(folder / "pages", pages, name="{:04}")
    (folder / "handbook.pdf").write_bytes(b"%PDF")
    files = [
        {"path": path.relative_to(folder).as_posix(), "sha256": sha256(path)}
        for path in folder.rglob("*.*")
    ]
    manifest = {"artifact": name, **recipe, "page_count": len(pages), "files": files}
    (folder / "manifest.json").write_text(json.dumps(manifest))
    return folder


@pytest.fixture
def prepare(tmp_path, monkeypatch):
    """Makes an artefact as GPTNT does, and lists it under the digest of `subject`."""

    def make(subject=WITH_RULE_SEED):
        folder = write_artefact(tmp_path, ["One.", "Two."])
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


def test_every_kind_of_manual_is_refused_for_another_rule_seed(prepare, tmp_path):
    for folder, its_seed in [
        (write_manual(tmp_path / "pages", ["Usual."]), 1),
        (write_artefact(tmp_path / "older", ["Usual."]), 1),
        (write_artefact(tmp_path / "newer", ["Other."], rule_seed=8), 8),
    ]:
        assert load(folder, rule_seed=its_seed)
        with pytest.raises(InputError, match=f"for rule seed {its_seed}, .* has rule seed 7"):
            load(folder, rule_seed=7)

    prepare(PROFILE)
    with pytest.raises(InputError, match="for rule seed 1"):
        load(rule_seed=7)


def test_the_user_can_say_which_rules_their_own_pages_hold(tmp_path):
    folder = write_manual(tmp_path / "pages", ["Mine."])

    assert load(folder, rule_seed=7, manual_rule_seed=7)[0].text == "Mine."
    with pytest.raises(InputError, match="for rule seed 7"):
        load(folder, manual_rule_seed=7)


@pytest.mark.parametrize("named", ["", "artifacts"])
def test_gptnts_cache_gives_the_manual_of_these_documents_and_rules(tmp_path, named):
    cache, (wires,) = tmp_path / "artifacts", PROFILE["documents"]
    write_artefact(cache, ["Usual."], rule_seed=1)
    write_artefact(cache, ["Seven."], rule_seed=7)
    write_artefact(cache, ["French."], rule_seed=7, inputs=[wires | {"language": "fr"}])
    write_artefact(cache, ["Cover."], rule_seed=7, inputs=[wires | {"id": "Frontmatter"}, wires])

    assert load(tmp_path / named, rule_seed=7)[0].text == "Seven."
    assert diagnose(Settings(manual=tmp_path / named)) == []
    with pytest.raises(InputError, match=r"rule seed 9\. Run `gptnt manual compile`"):
        load(tmp_path / named, rule_seed=9)
    write_artefact(cache, ["Redrawn."], rule_seed=7, renderer={"dpi": 144})
    with pytest.raises(InputError, match="both fit"):
        load(tmp_path / named, rule_seed=7)


def test_gptnt_1s_own_folder_gives_the_pages_that_its_player_sees(tmp_path):
    for name in ("text", "images/640_h", "images/raw"):
        (tmp_path / name).mkdir(parents=True)
    for number in (1, 3, 4, 16, 17, 21):
        (tmp_path / f"text/page_{number}.txt").write_text(str(number))
        Image.new("RGB", (3, 4)).save(tmp_path / f"images/640_h/page_{number}.png")

    pages = load(tmp_path)

    assert [page.text for page in pages if page.png] == ["3", "16", "21"]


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
