import pytest

from jevplayer_fsm.worlds.minecraft.facts.knowledge import Crafting
from jevplayer_fsm.worlds.minecraft.planner import plan, want
from tests.worlds.minecraft.fakes import knowledge

OTHERS = ("1.12.2", "1.16.5", "1.20.1", "1.20.6", "26.1")


@pytest.mark.parametrize(
    "version", ["1.20.4", *(pytest.param(each, marks=pytest.mark.slow) for each in OTHERS)]
)
def test_wool_of_any_colour_and_logs_make_a_bed_with_nothing_more_to_find(version):
    known = knowledge(version)
    assert len(known.beds) == 16
    for bed in known.beds:
        steps = plan(known, {bed.replace("_bed", "_wool"): 3, "oak_log": 2}, [want(bed)])
        assert steps[-1].items == {bed}
        assert all(isinstance(step.way, Crafting) for step in steps), bed
