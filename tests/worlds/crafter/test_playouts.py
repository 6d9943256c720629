"""The fast copy of the rules, against the library, and the values that are played out on it."""

import pytest

from jevplayer_fsm.worlds.crafter.game import Game
from scripts.playouts.fast_game import FastGame
from scripts.playouts.playthrough import Playthrough, heuristic


@pytest.mark.parametrize("seed", [1000, pytest.param(1002, marks=pytest.mark.slow)])
def test_the_copy_plays_the_librarys_game_step_by_step(seed):
    real = Game(seed)
    copy = FastGame(real)
    step = copy.step

    def step_both(key):
        step(key)
        real.step(key)
        assert copy.look() == real.look()

    copy.step = step_both
    Playthrough(copy).play(heuristic, until=1500)
    assert sum(map(bool, copy.achievements.values())) >= 15


def test_a_saved_moment_repeats_with_the_same_luck_and_differs_with_other():
    playthrough = Playthrough(FastGame(Game(1001)))
    playthrough.play(heuristic, until=100)
    saved = playthrough.saved()

    def end(luck):
        again = Playthrough.restored(saved, luck)
        again.play(heuristic, until=300)
        return again.game.look()

    assert end("a") == end("a") != end("b")
