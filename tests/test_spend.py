import pytest

from jevplayer_fsm.errors import SpendCapReached
from jevplayer_fsm.spend import Spend


def test_calls_in_flight_count_against_the_cap_until_they_are_billed():
    spend = Spend(cap_usd=1.0)
    with spend.reserve(0.75) as bill:
        with pytest.raises(SpendCapReached), spend.reserve(0.5):
            pass
        bill.usd = 0.25
    with spend.reserve(0.75):
        pass
    assert (spend.usd, spend.calls) == (0.25, 2)


def test_a_call_that_fails_keeps_its_bill():
    spend = Spend(cap_usd=1.0)
    with pytest.raises(TimeoutError), spend.reserve(0.5) as bill:
        bill.usd = 0.125
        raise TimeoutError
    assert spend.usd == 0.125
