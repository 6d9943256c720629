"""A short soak, and proof that each of its checks can fail."""

from types import SimpleNamespace

import pytest

from tests.redis_server import needs_real_redis
from tests.soak import checks, faults
from tests.soak.campaign import Soak
from tests.soak.served import Order
from tests.support import PATIENCE

pytestmark = needs_real_redis


async def breaches(soak):
    return {check: lines for check, lines in (await soak.run()).items() if lines}


@pytest.mark.slow
async def test_every_fault_strikes_and_no_promise_is_broken(tmp_path):
    soak = Soak(tmp_path, matches=len(faults.FAULTS), seats=4, seed=1)
    assert await breaches(soak) == {}
    assert soak.played == soak.matches
    assert set(soak.struck) == {fault.__name__ for fault in faults.FAULTS}
    assert all(checks.evidence(soak).values())


@pytest.mark.parametrize(
    ("world", "check", "words"),
    [
        ("Freezing", "hang", ["No answer to"]),
        ("Unclosable", "stranded_state", ["It stays in"]),
        ("Restless", "action_after_kill", ["after kill", "after stop"]),
        ("Spendthrift", "overrun_cap", ["with a cap of $0.000000"]),
        ("Indiscreet", "leaked_key", ["the output of", "the traffic on Redis", "notes.txt"]),
        ("Forgetful", "broken_record", ["reads as valid, but events are missing"]),
        ("Clumsy", "unforeseen_error", ["ZeroDivisionError"]),
    ],
)
async def test_a_defect_is_caught(tmp_path, world, check, words):
    plan = {"autonomous": False, "max_steps": 3, "spend_cap_usd": 0}
    soak = Soak(tmp_path, 1, seats=1, worlds=(world,), faults=(faults.kill_switch,), plan=plan)
    soak.model_timeout_ms = PATIENCE * 1000
    soak.seconds_to_answer = 0.5 if check == "hang" else PATIENCE
    soak.seconds_to_finish = 0.5 if check == "stranded_state" else PATIENCE
    found = "\n".join((await breaches(soak))[check])
    assert [word for word in words if word not in found] == []


@pytest.mark.slow
async def test_a_lost_kill_is_caught(tmp_path, monkeypatch):
    monkeypatch.setattr(faults, "RETURN_SECONDS", 1)
    soak = Soak(tmp_path, 1, seats=1, worlds=("Defiant",), faults=(faults.frozen_player,))
    soak.plan = {"autonomous": False, "max_steps": 1000}
    soak.seconds_to_finish = 0
    assert "after a freeze" in (await breaches(soak))["lost_kill"][0]


@pytest.mark.parametrize(
    ("resume", "calls", "is_breach"),
    [
        (Order("resume", 5, 6), [3, 4], True),
        (Order("resume", 5, 6), [1, 3, 6], False),  # one was on its way
        (Order("resume", 0, 0.5), [3, 4], True),
        (Order("resume", 0, 3), [3, 4], False),  # it may have come after the kill
    ],
)
def test_calls_count_only_while_a_kill_surely_stands(resume, calls, is_breach):
    orders = [Order("kill", 1, 2, acknowledged=True), resume]
    served = SimpleNamespace(uuid="p", moves=[], orders=orders)
    soak = SimpleNamespace(players=[served], model=SimpleNamespace(calls={"p": calls}))
    assert any(checks.action_after_kill(soak)) == is_breach
