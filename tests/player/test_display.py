"""The words in which every HUD shows a status."""

import asyncio

import pytest

from jevplayer_fsm import Condition, Need, Settings
from jevplayer_fsm.errors import ProviderRefused, ProviderUnavailable, SpendCapReached
from jevplayer_fsm.player.display import describe, describe_exit
from jevplayer_fsm.player.display.endings import ending
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.text import dollars
from tests.meadow import Meadow, Scripted, meadow_match
from tests.support import eventually


async def after_passes(player, folder, *replies, world=None):
    provider = Scripted(*replies) if replies else None
    match = meadow_match(player, folder, world, provider, autonomous=False)
    await player.complete("configure_for_experiment", match)
    for _ in replies or [None]:
        await player.complete("forward_pass")
    return player.status().display


async def test_a_gated_decision_says_what_the_model_wanted_and_claims_no_confidence(player, folder):
    world = Meadow()
    world.offers.append(world.offer("fumble"))
    world.offers[0] = world.offer("pick", need=Need.FOOD)
    chances = {"walk": 0.62, "fumble": 0.3, "pick": 0.08}
    choice = (await after_passes(player, folder, chances, world=world)).choice
    assert (choice.action, choice.confidence) == ("pick", None)
    assert choice.brief == "chosen by need; the model wanted walk"
    for fact in ("wanted walk (62%)", "43% is under 65%", "food and water"):
        assert fact in choice.reason
    rows = [(it.name, it.figure, it.is_wanted, it.is_taken) for it in choice.options]
    assert rows == [
        ("walk", "62%", True, False),
        ("fumble", "30%", False, False),
        ("pick", "8%", False, True),
    ]
    assert player.status().told == {"berries": 0}


@pytest.mark.parametrize(
    ("fault", "trouble", "latency", "level"),
    [
        (ProviderUnavailable("It hangs."), "Model calls are failing", "failing", "ok"),
        (ProviderRefused("Bad key."), "Key or account refused", "no calls", "ok"),
        (SpendCapReached("No more."), "Spend cap reached", "no calls", "reached"),
    ],
)
async def test_each_fault_has_its_own_words_and_the_fallback_shows_its_menu(
    folder, fault, trouble, latency, level
):
    player = Player(Settings(spend_cap_usd=0.0003))
    display = await after_passes(player, folder, {"walk": 1}, fault)
    assert (display.trouble, display.latency, display.cost.level) == (trouble, latency, level)
    assert display.cost.cap == "$0.0003" and trouble in display.choice.reason
    assert [(it.name, it.figure) for it in display.choice.options] == [("pick", "2"), ("walk", "1")]


async def test_a_call_that_hangs_takes_the_place_of_the_old_latency(player, folder):
    match = meadow_match(player, folder, None, Scripted(asyncio.Future()), autonomous=False)
    await player.complete("configure_for_experiment", match)
    player.request("forward_pass")
    await eventually(lambda: player.status().call_seconds)
    status = player.status()
    status.call_seconds, status.latency_p50_ms, status.latency_p95_ms = 12.2, 80, 90
    assert describe(status).latency == "waiting 12 s"
    player.kill(by="test")
    await eventually(lambda: not player.status().call_seconds)


async def test_only_a_game_in_play_wears_its_mode(player, play, world, folder):
    def die():
        world.condition, world.cause = Condition.DEAD, "cave_spider"

    seen = [player.status().display]
    world.script = {2: lambda: seen.append(player.status().display), 3: die}
    await play()
    seen += [player.status().display, describe_exit(player.status(), 5.0)]
    assert [(it.badge, it.tone, it.can_kill) for it in seen] == [
        ("idle", "idle", True),
        ("goal", "goal", True),
        ("ended", "idle", True),
        ("exited", "idle", False),
    ]
    for notice in (seen[2].notice, seen[3].notice):
        assert "Probable cause: cave spider, a guess" in notice.text
        assert notice.command == f"jevplayer view {folder}"


@pytest.mark.parametrize("reason", ["SIGINT", "SIGTERM", "stop", "max_steps", "something_new"])
def test_an_ending_is_a_sentence_with_a_command_that_a_shell_takes(reason):
    notice = ending({"ended_by": reason, "run_folder": "my runs/1"})
    assert notice.text.endswith(".") and not {"(", "_"} & set(notice.text)
    assert "SIG" not in notice.text
    assert notice.command.replace('"', "'") == "jevplayer view 'my runs/1'"


async def test_the_total_spend_outlasts_each_game(player, tmp_path):
    for name in "ab":
        match = meadow_match(player, tmp_path / name, max_steps=1)
        match.spend.usd = 0.25
        await player.play(match)
    match = meadow_match(player, tmp_path / "c", autonomous=False)
    match.spend.usd = 0.125
    assert player.status().total_spend_usd == 0.5
    await player.complete("configure_for_experiment", match)
    cost = player.status().display.cost
    assert (cost.spent, cost.total) == ("$0.1250", "$0.6250")


@pytest.mark.parametrize(
    ("usd", "decimals", "shown"),
    [(1, 2, "$1.00"), (0.015, 2, "$0.015"), (0, 4, "$0.0000"), (0.00002, 4, "$0.00002")],
)
def test_a_small_amount_is_not_rounded_away(usd, decimals, shown):
    assert dollars(usd, decimals) == shown
