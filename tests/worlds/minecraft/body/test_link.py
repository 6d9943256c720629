from contextlib import asynccontextmanager

import pytest

from jevplayer_fsm.errors import WorldError
from jevplayer_fsm.worlds.minecraft import MinecraftWorld
from jevplayer_fsm.worlds.minecraft.body import link
from jevplayer_fsm.worlds.minecraft.body.messages import PROTOCOL, Chat, Hello, Left, Notice
from jevplayer_fsm.worlds.minecraft.body.requests import Join, Tell, Watch
from tests.support import eventually
from tests.worlds.minecraft.fakes import FakeBody, FakeConnection, context

BARE = Hello(PROTOCOL, "bare", frozenset({"something_newer"}))


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(link, "_RETRY_SECONDS", [0] * 4)


@asynccontextmanager
async def opened(world_context, *connections):
    world = MinecraftWorld(world_context, FakeBody(*connections))
    try:
        await world.open()
        yield world
    finally:
        await world.close()


def sent(connection, kind):
    return [request for request in connection.sent if isinstance(request, kind)]


@pytest.mark.parametrize(
    ("version", "older"), [(PROTOCOL - 1, "the body"), (PROTOCOL + 1, "JevPlayer")]
)
async def test_a_body_of_another_version_is_sent_nothing_and_the_older_side_is_named(
    version, older
):
    connection = FakeConnection(hello=Hello(version, "odd"))
    with pytest.raises(WorldError, match=f"The odd body speaks version {version}.*Update {older}"):
        async with opened(context(), connection):
            pass
    assert (connection.sent, connection.closed) == ([], True)


async def test_fair_mode_stays_on_with_a_body_that_cannot_see_through_rock(log):
    able, bare = FakeConnection(), FakeConnection(hello=BARE)
    for connection in (able, bare):
        async with opened(context(fair_mode=False), connection):
            pass
    assert [join.fair for join in sent(able, Join) + sent(bare, Join)] == [False, True]
    assert sum("fairMode stays on" in line for line in log) == 1


async def test_a_reply_goes_to_the_log_if_the_body_cannot_whisper(log):
    connection = FakeConnection(hello=BARE)
    async with opened(context(owners=("Ada",)), connection):
        connection.script.append(Chat("Ada whispers to you: status"))
        await eventually(lambda: any(line.startswith("For Ada: ") for line in log))
    assert not sent(connection, Tell)


async def test_a_notice_during_play_reaches_the_log_as_plain_text(log):
    connection = FakeConnection()
    async with opened(context(), connection):
        connection.script.append(Notice("{mind}\x1b the gap"))
        await eventually(lambda: "{mind}  the gap" in log)


async def test_a_lost_connection_is_restored_and_told_what_to_watch():
    first, last = FakeConnection(), FakeConnection()
    async with opened(context(), first, FakeConnection(Left("refused", "")), last) as world:
        first.script.append(Left("lost", "the body stopped"))
        await eventually(lambda: world.measurements()["reconnects"] == 1)
    assert first.closed
    assert "stone" in sent(last, Watch)[0].blocks


async def test_a_bot_that_keeps_being_kicked_gives_up():
    first, ban = FakeConnection(), Left("kicked", "banned")
    async with opened(context(), first, FakeConnection(ban), FakeConnection(ban)) as world:
        first.script.append(ban)
        with pytest.raises(WorldError, match="banned"):
            for _ in range(1000):
                await world.next_tick()


async def test_an_owners_whisper_reaches_the_player():
    connection, world_context = FakeConnection(), context(owners=("Ada",))
    async with opened(world_context, connection):
        connection.script.append(Chat("Ada whispers to you: kill"))
        await eventually(lambda: world_context.owner.order.called)
