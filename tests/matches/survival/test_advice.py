import pytest

from jevplayer_fsm import Need
from jevplayer_fsm.errors import ProviderRefused
from jevplayer_fsm.providers.random import RandomProvider
from tests.meadow import Scripted, meadow_match


@pytest.fixture
def advise(player, folder, world):
    """Gives the advice, plays one decision, and returns its action and each piece's fate."""

    async def advise(*texts, provider=None):
        if not player.current:
            match = meadow_match(player, folder, world, provider, autonomous=False)
            await player.complete("configure_for_experiment", match)
        for text in texts:
            player.advise(text)
        await player.complete("forward_pass")
        status = player.status()
        return status.action, {each.text: each.fate for each in status.advice_fates}

    return advise


async def test_the_heuristic_follows_a_name_through_any_text_that_it_cannot_read(advise):
    assert await advise("Walk!") == ("walk", {"Walk!": "followed"})
    assert await advise("Nice one") == ("walk", {"Walk!": "followed", "Nice one": "unreadable"})
    action, fates = await advise("pick")
    assert (action, fates["pick"], fates["Walk!"]) == ("pick", "followed", "replaced")


@pytest.mark.parametrize("need", [Need.DANGER, Need.HEALTH, Need.FOOD, Need.SHELTER])
async def test_a_pressing_need_comes_before_advice(advise, world, need):
    world.offers[0] = world.offer("pick", need=need, rating=2)
    assert await advise("walk") == ("pick", {"walk": "outranked"})


async def test_advice_for_an_option_that_has_left_the_menu_is_not_on_offer(advise, world):
    await advise()
    world.offers[1] = world.offer("fumble")
    assert await advise("walk") == ("pick", {"walk": "not_on_offer"})


async def test_advice_is_taken_back_at_once_and_for_good(advise, player):
    await advise("walk")
    player.advise("never mind")
    assert player.status().advice_fates == []
    assert await advise() == ("pick", {})


async def test_its_time_runs_down_and_starts_again_when_it_is_repeated(advise, player):
    for _ in range(3):
        await advise(*["walk"] * (player.current is None))
    (piece,) = player.status().advice_fates
    assert piece.seconds_left == round(120 - player.current.now()) < 120
    player.advise("walk")
    assert [each.seconds_left for each in player.status().advice_fates] == [120]


async def test_a_model_reads_it_until_the_heuristic_must_stand_in(advise, player):
    model = Scripted({"pick": 1}, ProviderRefused("Bad key."))
    assert await advise("Go north", provider=model) == ("pick", {"Go north": "read"})
    player.advise("x" * 401)
    newest = player.status().advice_fates[0]
    assert (newest.fate, "cut to 400 characters" in newest.note) == ("waiting", True)
    assert (await advise())[1]["Go north"] == "unreadable"


async def test_random_reads_none(advise):
    assert (await advise("walk", provider=RandomProvider))[1] == {"walk": "ignored"}
