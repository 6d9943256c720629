"""The figures that `benchmarks.choices` takes from run folders, and its random provider."""

from unittest.mock import Mock

import msgspec
import pytest

from benchmarks.choices import RandomProgress, report
from jevplayer_fsm.protocols.provider import Question
from jevplayer_fsm.protocols.world import Need
from jevplayer_fsm.records.formats import EVENTS_FILE, STEPS_FILE, Entry, MenuEntry, Step
from jevplayer_fsm.records.reader import Run
from tests.worlds.minecraft.fakes import bot_with, creature, mine_with
from tests.worlds.minecraft.planning import ranked

HOLD = MenuEntry("hold", "spare", "nothing", "about 5 s", 1)


def work(name, gain, rating):
    return MenuEntry(name, "milestone", gain, "about 5 s", rating)


def figures_of(folder, *menus):
    """Of a run of six minutes, which ends with the iron pickaxe."""
    details = {"milestone": "iron_tools"}
    end = Entry(
        timestamp_ms=0, elapsed_seconds=0, tick=7200, type="milestone_reached", details=details
    )
    (folder / EVENTS_FILE).write_bytes(msgspec.json.encode(end))
    (folder / STEPS_FILE).write_bytes(
        b"\n".join(msgspec.json.encode(Step(menu=it)) for it in menus)
    )
    return {figure.name: figure.value for figure in report([Run(folder)])}


def test_a_lone_option_is_no_request_and_a_chore_is_no_progress(tmp_path):
    wood, stone = work("gather_wood", "logs", 50), work("mine_stone", "stone", 9)
    chore = work("pick_up", "the table", 55)
    figures = figures_of(tmp_path, [HOLD], [wood, chore, HOLD], [wood, stone])
    assert figures["with two or more options that make progress"] == 50
    assert figures["calls an hour"] == 20
    assert figures[f"iron pickaxe in {tmp_path}"] == 360


@pytest.mark.parametrize(
    ("best", "other", "phrase"),
    [(", now", "", '"now about 0 s"'), ("", ", later", 'no "later about 0 s"')],
)
def test_a_phrase_gives_the_top_option_away_by_being_there_or_by_lacking(
    tmp_path, best, other, phrase
):
    menus = [[work("a", one + best, 50), work("b", two + other, 9)] for one, two in ("xy", "yx")]
    assert figures_of(tmp_path, *menus)[f"of those, given away by {phrase}"] == 100


async def test_the_random_provider_picks_any_progress_but_leaves_danger_to_the_heuristic():
    async def picks(menu):
        provider, question = RandomProgress(Mock(seed=1)), Question(state={}, options=menu)
        return {
            name for _ in range(100) for name in (await provider.choose(question)).probabilities
        }

    carrying = {"iron_pickaxe": 1, "stone_sword": 1, "crafting_table": 1, "oak_log": 12}
    menu = ranked(mine_with(carrying))
    work = {each.name for each in menu if each.need is Need.MILESTONE}
    assert len(work) > 1
    assert await picks(menu) == work
    menu = ranked(bot_with(carrying, monsters=[creature("zombie", 4)]))
    assert await picks(menu) == {"fight"}
