import pytest

from jevplayer_fsm.charts.machines import Event, Machines
from jevplayer_fsm.player.vocabulary import VOCABULARY, shipped_charts


class Rig:
    """The shipped charts, with guards that pass and actions that only note that they ran."""

    def __init__(self, initial=None, **overrides):
        self.ran, self.records = [], []
        guards = {name: overrides.get(name, lambda _: True) for name in VOCABULARY.guards}
        actions = {
            name: overrides.get(name, lambda _, name=name: self.ran.append(name))
            for name in VOCABULARY.actions
        }
        self.machines = Machines(shipped_charts(), guards=guards, actions=actions, initial=initial)
        self.machines.listeners.append(self.records.append)

    def fire(self, name):
        return self.machines.fire(Event(name))


def explode(_):
    raise RuntimeError("boom")


@pytest.mark.parametrize("event", ["forward_pass", "to_uploading", "nonsense"])
def test_a_refused_event_changes_nothing_and_is_recorded(event):
    rig = Rig()
    [record] = rig.fire(event)
    assert not record.taken
    assert (record.machine, record.source, record.dest) == ("lifecycle", "idle", "idle")
    assert (rig.ran, rig.records) == ([], [record])


def test_a_refusal_by_a_guard_records_what_the_guard_saw():
    rig = Rig({"modes": "DISABLED", "lifecycle": "waiting_for_turn"})
    [record] = rig.fire("forward_pass")
    assert not record.taken
    assert record.guards["in_DISABLED"] is True


def test_one_event_moves_both_machines():
    rig = Rig({"lifecycle": "waiting_for_action"})
    modes, lifecycle = rig.fire("kill")
    assert (modes.dest, lifecycle.dest) == ("DISABLED", "waiting_for_turn")
    assert modes.number == lifecycle.number


def test_an_event_fired_by_an_action_waits_its_turn():
    rig = Rig(rest_model=lambda _: rig.fire("kill"))
    rig.fire("provider_failed")
    assert [record.dest for record in rig.records] == ["fallback", "DISABLED"]


@pytest.mark.parametrize("error", [RuntimeError, KeyboardInterrupt])
def test_an_action_that_raises_does_not_lose_a_queued_kill(error):
    def fire_then_raise(_):
        rig.fire("nonsense")
        rig.fire("kill")
        raise error

    rig = Rig(start_reflex=fire_then_raise)
    if error is KeyboardInterrupt:
        with pytest.raises(KeyboardInterrupt):
            rig.fire("danger")
    else:
        rig.fire("danger")
    assert rig.machines.mode == "DISABLED"
    assert rig.fire("resume")[0].taken


def test_kill_gets_through_its_own_action_raising_and_the_record_says_so():
    rig = Rig(release_controls=explode)
    [record] = rig.fire("kill")
    assert (record.dest, record.errors) == ("DISABLED", ["release_controls: RuntimeError: boom"])


def test_a_guard_that_raises_does_not_pass():
    rig = Rig({"modes": "reflex"}, model_available=explode)
    assert rig.fire("danger_passed")[0].dest == "fallback"


def test_a_guard_may_return_any_truthy_value():
    rig = Rig({"modes": "reflex"}, model_available=lambda _: 3)
    assert rig.fire("danger_passed")[0].dest == "goal"


def test_a_listener_that_raises_does_not_silence_the_others():
    rig = Rig()
    rig.machines.listeners.insert(0, explode)
    assert rig.fire("kill") == rig.records
