import pytest

from jevplayer_fsm.worlds.minecraft.terrain import Terrain
from tests.worlds.minecraft.fakes import FEET, ground


@pytest.mark.parametrize(
    ("downwards", "holds"),
    [("s#", True), ("ss#", True), ("#.", True), ("s.", False), ("ssl", False), ("sw", False)],
)
def test_loose_ground_is_a_floor_only_if_something_bears_it(downwards, holds):
    column = {(0, 63 - depth, 0): kind for depth, kind in enumerate(downwards)}
    assert Terrain(ground(column)).can_stand(FEET) is holds
