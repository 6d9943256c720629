"""Two player processes defuse a bomb. One wrong letter, message or click would set it off."""

import asyncio
from uuid import uuid4

import pyarrow.parquet
import pytest

from tests.matches.bomb import models
from tests.matches.bomb.game import WiresGame
from tests.matches.bomb.manager import write_manual
from tests.redis_server import needs_real_redis
from tests.support import PATIENCE


async def take_turns(game, *players):
    for _ in range(50):
        for player in players:
            if game.is_solved or game.is_detonated:
                return
            assert (await player.forward_pass()).success


@needs_real_redis
async def test_two_processes_win_a_sync_match_and_then_an_async_one(tables, redis_url, tmp_path):
    defuser, expert = seats = await tables("defuser"), await tables("expert")
    defuser.model.replies, expert.model.replies = [models.defuser], [models.expert]
    await asyncio.gather(defuser.spawn(), expert.spawn(manual=str(tmp_path / "manual")))

    for seed, style, version in ((1, "sync", 1), (2, "async", 2)):
        session_id, game = str(uuid4()), WiresGame(seed)
        defuser.game = expert.game = game
        write_manual(tmp_path / "manual", ["On bombs.", game.rule])
        terms = {"communication_style": style, "version": version}
        async with game.served(redis_url), asyncio.timeout(PATIENCE):
            await defuser.sit("defuser", session_id, **terms)
            await expert.sit("expert", session_id, include_manual=True, **terms)
            if style == "sync":
                await take_turns(game, defuser.remote, expert.remote)
            else:
                await asyncio.gather(*(keep_playing(game, seat.remote) for seat in seats))

        assert game.is_solved
        assert [action["action"] for action in game.actions] == ["click", "click"]
        assert f"From the top: {' '.join(game.wires)}." in await defuser.overheard()
        assert f"Cut wire {game.answer + 1}." in await expert.overheard()
        for seat in seats:
            await seat.remote.reflection("The bomb was defused.")
        runs = await asyncio.gather(*(s.stop(bomb_state=game.get_bomb_state()) for s in seats))
        for run in runs:
            assert run.is_valid()
            assert run.footer().final_state["outcome"] == "solved"
            (file,) = run.folder.glob("experiment-*.parquet")
            assert pyarrow.parquet.read_metadata(file).num_rows == run.footer().recorded_steps


async def keep_playing(game, player):
    while not (game.is_solved or game.is_detonated):
        assert (await player.forward_pass()).success
        await asyncio.sleep(0.02)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda place: {**place, "y_pos": 1 - place["y_pos"]},
        lambda place: {**place, "x_pos": 1 - place["x_pos"]},
        lambda place: {name: share * 0.8 for name, share in place.items()},
    ],
    ids=["upside down", "mirrored", "in the resized picture's pixels"],
)
async def test_a_misplaced_click_would_lose(table, spoil):
    table.game.is_zoomed = True
    await table.sit()
    await table.play(models.click("ABCDEF"[table.game.answer + 1]))
    assert table.game.is_solved

    (click,) = table.game.actions
    table.game.send_action({**click, "location": spoil(click["location"])})
    assert table.game.is_detonated
