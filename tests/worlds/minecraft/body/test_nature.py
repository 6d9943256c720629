import pytest

from tests.worlds.minecraft.fakes import node


@pytest.mark.parametrize(("is_legacy", "origin"), [("true", b"natural\n"), ("false", b"made\n")])
def test_a_pumpkin_with_a_face_is_wild_only_in_the_versions_that_grow_it_so(is_legacy, origin):
    probe = f"require('./nature').originOf('carved_pumpkin', null, {is_legacy})"
    assert node("--print", probe) == origin
