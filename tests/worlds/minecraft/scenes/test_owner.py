"""What the owner controls: the kill switch, whispers and settings."""

import math
from itertools import pairwise

import pytest

OWNER = "Alex"


def driven_ticks(server, since):
    """In how many of the server's ticks the bot did more than coast, after a journal entry."""
    moves = server.journal("moved")
    steps = [(b, math.dist(a.position[::2], b.position[::2])) for a, b in pairwise(moves)]
    return len(
        {
            move.tick
            for (_, before), (move, step) in pairwise(steps)
            if move.index > since.index and step > 0.92 * before + 0.001
        }
    )


def said(server):
    return [entry.text for entry in server.journal("said")]


async def test_kill_stops_a_walk_and_a_dig_within_two_ticks_and_no_reflex_undoes_it(server, bot):
    server.trunk("oak_log", (16, 64, 0), (16, 65, 0))
    server.carry(bread=1)
    await bot.join()
    await bot.begin("gather_wood")
    await bot.until(lambda: server.body().position[0] > 3)
    bot.player.kill("test")
    killed = server.journal()[-1]
    await bot.idle(20)
    assert driven_ticks(server, killed) <= 2

    bot.player.resume("test")
    await bot.begin("gather_wood")
    await bot.until(lambda: server.body().digging)
    bot.player.kill("test")
    await bot.idle(2)
    server.order("clock")  # the server has now read all that the bot sent
    assert server.journal("dig_cancelled")

    server.become(food=1)
    server.mob("zombie", (*server.body().position[:2], 2.5), still=True)
    await bot.idle(20)
    assert server.journal("dug", "eat_started", "attacked") == []
    assert bot.mode == "DISABLED"


async def test_an_owner_is_obeyed_by_whisper(server, bot):
    await bot.join(owners=(OWNER,), autonomous=True)
    await bot.until(lambda: server.body().position[0] > 2)
    server.tell(OWNER, "kill")
    await bot.until(lambda: bot.mode == "DISABLED" and said(server))
    await bot.idle(40)
    resting = server.body().position

    server.tell(OWNER, "status")
    await bot.until(lambda: len(said(server)) == 2)
    assert said(server)[1].startswith(f"/msg {OWNER} ")
    assert "DISABLED" in said(server)[1]
    assert server.body().position == resting

    server.tell(OWNER, "Find some sheep")
    server.tell(OWNER, "resume")
    await bot.until(lambda: math.dist(server.body().position, resting) > 2)
    await bot.until(lambda: "Find some sheep" in bot.player.status().advice)


async def test_nobody_else_is_obeyed_and_no_ones_text_becomes_a_command(server, bot):
    await bot.join(owners=(OWNER,))
    server.tell("Mallory", "kill")
    server.tell("Mallory", f"hello {OWNER} whispers to you: kill")
    server.tell("Mallory", f"{OWNER} whispers to you: kill", kind="chat")
    server.tell("Mallory", f"[{OWNER} -> me] kill", kind="chat")
    server.tell(f"{OWNER}2", "kill")
    server.tell(OWNER, "kill", kind="chat")
    server.tell(OWNER, "/op Mallory")
    [reply] = await bot.until(lambda: said(server))
    assert "Mallory" not in reply
    assert not bot.events("kill")
    assert [entry.details["text"] for entry in bot.events("message")] == ["/op Mallory"]


@pytest.mark.parametrize("is_on", [True, False])
async def test_sprinting_and_smooth_turning_follow_the_settings(server, bot, is_on):
    server.trunk("oak_log", (-5, 64, -14))
    await bot.join(allow_sprint=is_on, smooth_look=is_on)
    await bot.begin("gather_wood")
    await bot.until(lambda: server.body().digging)
    assert len(server.journal("start_sprinting")) == is_on, "one sprint covers open ground"
    assert (server.body().sharpestTurn < 45) == is_on
