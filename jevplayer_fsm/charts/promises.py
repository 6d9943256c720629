"""What every set of charts must keep to, as tests on one event or on one situation.

The facts that are named here are explained in `player/facts.py`.
"""

from collections.abc import Iterator
from typing import NamedTuple

from jevplayer_fsm.charts.effects import HELD, Descriptions
from jevplayer_fsm.charts.schema import Chart
from jevplayer_fsm.charts.simulation import Firing, Simulation, Situation

KILL = "kill reaches DISABLED from everywhere"
RESUME = "resume leaves DISABLED, and nothing else does"
STILL = "while DISABLED, the controls are released and no model is called"
STOP = "stop always leads to idle"
UPLOAD = "no recorded match skips uploading, except by reset"
ONWARD = "the player is never stranded"
PROMISES = (KILL, RESUME, STILL, STOP, UPLOAD, ONWARD)

Fault = tuple[str, str]
"""The promise that is broken, and what went wrong."""

_MODEL_CALLS = frozenset({"decide", "ask_coach", "ask_interpreter"})
_NAMED_STATES = {
    "modes": ("reflex", "DISABLED"),
    "lifecycle": (
        *("idle", "configuring_experiment", "waiting_for_turn", "performing_action"),
        *("reflecting", "stopping", "uploading", "cleanup"),
    ),
    "model": ("ready", "resting"),
    "orders": ("obeying",),
    "body": ("not_joined", "alive"),
}
"""Those that the player, the service or the HUD reads by name."""


class Debts(NamedTuple):
    """What the player owes because of how it came to be where it is."""

    stop: bool = False
    upload: bool = False

    def after(self, firing: Firing) -> "Debts":
        before, after = firing.before, firing.after
        has_begun = "match" in after.facts and "match" not in before.facts
        was_given_up = (firing.event, firing.origin) == ("reset", "command")
        was_uploaded = before.state == "uploading" and firing.event in ("uploaded", "upload_failed")
        is_settled = before.state != after.state and (was_given_up or was_uploaded)
        return Debts(
            stop=(self.stop or firing.event == "stop") and after.state != "idle",
            upload=(self.upload or has_begun) and not is_settled,
        )


def misfits(chart: Chart, player: Descriptions) -> Iterator[str]:
    """What the player could not work with, whatever happened."""
    for name in _NAMED_STATES.get(chart.name, ()):
        if name not in chart.state_names:
            yield f"the player needs a state called '{name}'."
    if chart.name == "lifecycle" and chart.initial != "idle":
        yield "the initial state must be 'idle'."
    for index, line in enumerate(chart.transitions):
        for name in (it for source in chart.sources(line) for it in chart.actions(line, source)):
            action, entry = player.actions[name], f"transitions[{index}] ({line.trigger})"
            if action.works_on and line.trigger not in action.works_on:
                yield f"{entry} runs {name}, which works only on {', '.join(action.works_on)}."
            if action.machine not in ("lifecycle", chart.name):
                yield f"{entry} runs {name}, which belongs in the {action.machine} chart."


def faults_in(firing: Firing) -> Iterator[Fault]:
    event, origin, before, after = firing
    was_disabled, is_disabled = before.mode == "DISABLED", after.mode == "DISABLED"
    if event == "kill" and not is_disabled:
        yield KILL, f"The mode is {after.mode}."
    if was_disabled and not is_disabled and (event, origin) != ("resume", "command"):
        yield RESUME, f"{event} has lifted DISABLED."
    if event == "resume" and is_disabled:
        yield RESUME, "The mode is still DISABLED."


def faults_at_rest(now: Situation, debts: Debts, simulation: Simulation) -> Iterator[Fault]:
    work, facts = now.work, now.facts
    if now.mode == "DISABLED":
        for routine in facts & {"skill", "reflex"}:
            yield STILL, f"A {routine} holds the controls."
        if work & _MODEL_CALLS or ("reflect" in work and "reflects_with_model" in facts):
            yield STILL, "A model call is under way."
    if debts.upload and (now.state == "idle" or "match" not in facts):
        yield UPLOAD, "The match is over, and its record has no footer."
    if debts.stop and "ticking" in facts:
        yield STOP, "The game is still being played."
    if "ask_coach" in work and "live" not in facts:
        yield STOP, "The match is halted, and the coach is still being asked."
    if "ask_interpreter" in work and "live" not in facts:
        yield STOP, "The match is halted, and the model is still matching an order."
    for stranding in _strandings(now, simulation):
        yield ONWARD, stranding


def _strandings(now: Situation, simulation: Simulation) -> Iterator[str]:
    facts = now.facts
    if now.state == "idle" and (now.work or facts & {"match", "recording", "live"}):
        yield "The player is idle, but its match was not both halted and closed."
    if "perform" in now.work and now.state != "performing_action":
        yield "An action is performed outside performing_action, so the game stands still."
    mode = next(state for state in simulation.charts[0].states if state.name == now.mode)
    is_reflex_mode = mode.name == "reflex" or "start_reflex" in mode.on_enter
    if is_reflex_mode and "ticking" in facts and "reflex" not in facts:
        yield f"No reflex is running that could end the mode {mode.name}."
    if body := simulation.state_of("body", now):
        if (body == "not_joined") == ("joined" in facts):
            game = "open" if "joined" in facts else "not open"
            yield f"The body is {body}, though its game is {game}."
        elif "joined" in facts and (body in ("alive", "paused")) == ("gone" in facts):
            yield f"The body is {body}, and the game says otherwise."


def may_wait(now: Situation, simulation: Simulation) -> bool:
    """Whether the next move is rightly up to a caller or the owner."""
    if now.state == "waiting_for_turn":
        return "is_autonomous" not in now.facts or now.mode == "DISABLED"
    is_held = HELD in simulation.known(now) and not now.work.isdisjoint(
        {"observe", "pull_messages"}
    )
    return now.state == "idle" or is_held
