import pytest

from jevplayer_fsm.matches.bomb.state import camel_case, read_bomb, snake_case
from tests.matches.bomb.game import WiresGame

TICKING = {"timerModule": {"secondsRemaining": 5}}


@pytest.mark.parametrize(
    ("state", "outcome"),
    [
        ({"isSolved": True}, "solved"),
        ({"modules": [{"isSolved": True}], "isDetonated": True}, "solved"),
        ({"isDetonated": True, "timerModule": {"secondsRemaining": 0}}, "timeout"),
        ({"isDetonated": True, "maxStrikes": 2, "strikes": ["a", "b"], **TICKING}, "strikeout"),
        ({"isDetonated": True, "strikes": None, **TICKING}, "detonated"),
        ({"modules": [{"isSolved": True}, {"isSolved": False}]}, "incomplete"),
    ],
)
def test_the_outcome_is_read_in_either_spelling(state, outcome):
    assert read_bomb(state).outcome == read_bomb(snake_case(state)).outcome == outcome


def test_keys_are_respelt_at_every_depth_and_values_are_not():
    state = WiresGame().get_bomb_state()

    respelt = snake_case(state)

    assert respelt["modules"][0]["wires"][0]["is_cut"] is False
    assert respelt["widgets"][0]["name"] == "SerialNumber"
    assert camel_case(respelt) == state
