import asyncio

import pytest

from jevplayer_fsm import Condition
from jevplayer_fsm.matches.coach.reports import MAX_WAITING, Reporter, reading, reporting
from jevplayer_fsm.records.formats import Entry
from tests.meadow import Meadow, Scripted, meadow_match
from tests.support import eventually


async def reports_of(player, folder, world=None, provider=None, steps=30):
    reporter = Reporter(player)
    with reading(player, reporter.read):
        match = meadow_match(player, folder, world, provider, max_steps=steps)
        await player.complete("configure_for_experiment", match)
        await player.finished()
    return [report.text for report in reporter.take()]


def entry(kind, **details):
    return Entry(timestamp_ms=0, type=kind, elapsed_seconds=0, details=details)


@pytest.fixture
async def seated(player, folder):
    await player.complete(
        "configure_for_experiment", meadow_match(player, folder, autonomous=False)
    )
    yield player
    player.fire("reset")
    await player.finished()


async def test_milestones_and_a_death(player, folder):
    world = Meadow()
    world.script[20] = lambda: vars(world).update(condition=Condition.DEAD, cause="wasps")

    assert await reports_of(player, folder, world) == [
        "Milestone: I reached berry.",
        "Milestone: I reached basket.",
        "Death: I died. Cause: wasps.",
    ]


@pytest.mark.parametrize(
    ("skill", "report"),
    [("strain", "Stall: I got stuck during strain."), ("fumble", "Stall: fumble keeps failing.")],
)
async def test_a_stall(player, folder, skill, report):
    world = Meadow()
    world.offers = [world.offer(skill, rating=2), world.offer("walk")]

    assert await reports_of(player, folder, world, steps=250) == [report]


async def test_an_unsure_choice(player, folder):
    reports = await reports_of(player, folder, provider=Scripted({"walk": 0.6, "pick": 0.4}))

    assert reports[0] == "Unsure: I doubted walk (confidence 0.20); took pick."


async def test_the_last_report_says_how_things_stand(seated):
    reporter = Reporter(seated)
    for milestone in ("berry", "basket\x1b[2J\n"):
        reporter.read(entry("milestone_reached", milestone=milestone))

    first, last = reporter.take()

    assert first == ("test", "Milestone: I reached berry.")
    assert last.text.endswith("Next goal: berry. Body: health 9/9. Carrying: nothing.")
    assert last.text.isprintable()


async def test_a_kind_of_report_keeps_quiet_for_a_while(seated):
    now = 0
    reporter = Reporter(seated, lambda: now)
    for now in (0, 14, 15):
        reporter.read(entry("stuck", action=f"dig{now}"))

    assert [each.text.split()[5] for each in reporter.take()] == ["dig0.", "dig15."]


async def test_unread_reports_do_not_pile_up(seated):
    reporter = Reporter(seated)
    for number in range(100):
        reporter.read(entry("milestone_reached", milestone=number))

    reports = reporter.take()

    assert len(reports) == MAX_WAITING
    assert "reached 99" in reports[-1].text


async def test_reports_go_to_the_experts_channel_even_after_one_was_lost(seated, log):
    said = asyncio.Queue()

    class Bus:
        async def say(self, session_id, role, text):
            if "lost" in text:
                raise ConnectionError
            said.put_nowait((session_id, role, text.split(".")[0]))

    seated.bus = Bus()
    async with reporting(seated):
        seated.match.note("milestone_reached", {"milestone": "lost"})
        await eventually(lambda: any("was lost" in line for line in log))
        seated.match.note("milestone_reached", {"milestone": "berry"})

        assert await said.get() == ("test", "expert", "Milestone: I reached berry")
