import pytest

from jevplayer_fsm import meter
from jevplayer_fsm.meter import Meter, Timings


def test_percentiles_are_exact_to_two_percent():
    timings = Timings()
    for ms in range(1, 1001):
        timings.add(ms)
    expected = {"mean": 500.5, "p99": 990, "p999": 999, "max": 1000}
    assert timings.summary() == pytest.approx(expected, rel=0.02)


def test_an_inner_account_stops_the_outer_one(monkeypatch):
    monkeypatch.setattr(meter, "perf_counter", iter([0, 1, 11, 13]).__next__)
    clocks = Meter()
    with clocks.overhead, clocks.search:
        pass
    clocks.end_tick()
    assert (clocks.overhead.timings.total_ms, clocks.search.timings.total_ms) == (3000, 10_000)
