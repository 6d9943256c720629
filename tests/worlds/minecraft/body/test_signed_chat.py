from pathlib import Path

import pytest

from tests.worlds.minecraft.fakes import node


@pytest.mark.slow
@pytest.mark.parametrize("version", ["1.20.4", "1.21.5", "1.21.11", "26.1"])
def test_whispers_stay_signed_and_accepted_through_a_long_conversation(version):
    verdicts = node(Path(__file__).with_name("signed_chat.js"), version).decode().splitlines()
    assert verdicts == [f"delivered msg Ada All is well {index}" for index in range(45)]
