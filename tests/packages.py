"""Builds real wheels, and unpacks them where a command can be made to find them."""

import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parent.parent


def unpack_wheel(project, folder):
    [wheel] = WheelBuilder(str(project)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


@pytest.fixture(scope="session")
def orchard_site(tmp_path_factory):
    return unpack_wheel(ROOT / "examples" / "orchard", tmp_path_factory.mktemp("orchard"))


@pytest.fixture
def orchard(orchard_site, tmp_path, monkeypatch):
    """Commands run in an empty folder, with the example package installed."""
    monkeypatch.setenv("PYTHONPATH", str(orchard_site))
    monkeypatch.chdir(tmp_path)
