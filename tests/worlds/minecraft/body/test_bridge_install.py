"""`install-bridge` and `doctor`, on folders as users have them."""

import shutil
import sys
import zipfile

import pytest

from jevplayer_fsm.cli import main
from jevplayer_fsm.worlds.minecraft.body.baritone import folder, install
from jevplayer_fsm.worlds.minecraft.body.baritone.mods import missing_mods
from tests.own_game.person import MODS, add_mod

PLAY = ["play", "--world", "minecraft", "--body", "baritone", "--headless"]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def game(home):
    (home / ".minecraft" / "saves").mkdir(parents=True)
    return home / ".minecraft"


def contents(game):
    return {path: path.read_bytes() for path in game.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("system", "usual"),
    [
        ("linux", ".minecraft"),
        ("linux", ".var/app/com.mojang.Minecraft/.minecraft"),
        ("darwin", "Library/Application Support/minecraft"),
        ("win32", "Roaming/.minecraft"),
    ],
)
def test_the_usual_folder_is_found_on_each_system(home, monkeypatch, system, usual):
    (home / usual / "saves").mkdir(parents=True)
    monkeypatch.setenv("APPDATA", str(home / "Roaming"))
    monkeypatch.setattr(sys, "platform", system)
    assert folder.game_folder(None) == home / usual


def test_it_installs_and_names_each_missing_mod_with_its_version(game, capsys):
    assert main(["install-bridge"]) == 0
    said = capsys.readouterr().out
    for mod in ("Minescript 5.0b11", "baritone-api-fabric-1.18.0.jar", "Fabric API 0.146.0"):
        assert mod in said
    assert install.problems(game) == []
    assert "autorun[*]=jevplayer\n" in (game / "minescript" / "config.txt").read_text()

    before = contents(game)
    assert (main(["install-bridge"]), contents(game)) == (0, before)


def test_a_folder_that_was_named_once_is_remembered(game, home):
    (home / "Prism" / "mods").mkdir(parents=True)
    assert main(["install-bridge", "Prism"]) == 0
    assert folder.game_folder(None) == home / "Prism"
    assert not (game / "minescript").exists()


@pytest.mark.parametrize("arguments", [[], ["nowhere"], ["."]])
def test_what_is_no_game_folder_is_refused(home, capsys, arguments):
    assert main(["install-bridge", *arguments]) == 2
    assert "Minecraft folder" in capsys.readouterr().err
    assert not list(home.rglob("minescript"))


@pytest.mark.parametrize("theirs", [b'python="py"\r\n# caf\xe9', b"# autorun[*]=jevplayer\n"])
def test_the_users_configuration_is_only_added_to(game, capsys, theirs):
    config = game / "minescript" / "config.txt"
    config.parent.mkdir()
    config.write_bytes(theirs)
    main(["install-bridge"])
    assert config.read_bytes().startswith(theirs)
    assert config.read_bytes().count(b"autorun[*]=jevplayer") == 1
    assert ("Python, py, is not there" in capsys.readouterr().out) == (b"python=" in theirs)


@pytest.mark.parametrize("name", ["jevplayer.py", "jevplayer_bridge/game/names.py"])
def test_a_script_that_the_user_wrote_or_edited_is_not_overwritten(game, capsys, name):
    main(["install-bridge"])
    (game / "minescript" / name).write_text("print('mine')")
    before = contents(game)
    assert (main(["install-bridge"]), contents(game)) == (2, before)
    assert name in capsys.readouterr().err


def test_the_bridge_of_another_release_is_noticed_and_replaced(game, home, monkeypatch):
    older = shutil.copytree(install.BRIDGE, home / "older")
    (older / "jevplayer.py").write_text("print('old')")
    with monkeypatch.context() as patch:
        patch.setattr(install, "BRIDGE", older)
        install.install(game)
    assert "another release" in install.problems(game)[0]
    install.install(game)
    assert "relay" in (game / "minescript" / "jevplayer.py").read_text()


def test_mods_are_known_by_what_is_in_them(game):
    for name, version in MODS.items():
        add_mod(game, name, version)
    (game / "mods" / "broken.jar").write_text("no zip")
    assert missing_mods(game) == []

    add_mod(game, "minescript", "4.0.2")
    add_mod(game, "baritone", "1.18.0", files=())
    minescript, baritone = missing_mods(game)
    assert "4.0.2, which is too old" in minescript
    assert "standalone jar" in baritone


def test_neoforge_needs_no_fabric_api(game):
    (game / "mods").mkdir()
    with zipfile.ZipFile(game / "mods" / "a.jar", "w") as jar:
        jar.writestr(
            "META-INF/neoforge.mods.toml", '[[mods]]\nmodId="minescript"\nversion="5.0b11"'
        )
    [baritone] = missing_mods(game)
    assert "baritone-api-neoforge-1.18.0.jar" in baritone


def test_doctor_names_what_is_missing(game, capsys):
    main(["doctor"])
    report = capsys.readouterr().out.partition("body baritone")[2]
    assert "jevplayer install-bridge" in report and "Minescript 5.0b11" in report


def test_play_says_what_to_do_at_each_step(game, capsys):
    assert main(PLAY) == 1
    assert "Run: jevplayer install-bridge" in capsys.readouterr().err
    main(["install-bridge"])
    assert main(PLAY) == 1
    assert "Baritone 1.18.0" in capsys.readouterr().err
    for name, version in MODS.items():
        add_mod(game, name, version)
    assert main(PLAY) == 1
    assert "Start the game and enter a world" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["play", "--body", "baritone"], "--world minecraft"),
        ([*PLAY, "--server", "a:1"], "--server"),
    ],
)
def test_flags_that_do_not_go_together_are_refused(capsys, arguments, advice):
    assert main(arguments) == 2
    assert advice in capsys.readouterr().err
