"""What must hold once the players have gone. Each check yields a line for every breach."""

import math
import re

from jevplayer_fsm import Run
from jevplayer_fsm.errors import RecordError
from jevplayer_fsm.replay.log import replay_log
from tests.soak.model import KEY

_SECRET = KEY[8:18].encode()  # redaction leaves seven characters, and a key may be cut short
_LIFTED_BY = {"kill": "resume", "stop": "configure_for_experiment"}


def action_after_kill(soak):
    for served in soak.players:
        moves, calls = served.moves, soak.model.calls[served.uuid]
        for order, until in silences(served.orders):
            moved, called = (sum(order.ended < at < until for at in ats) for ats in (moves, calls))
            if moved > order.moves_under_way or called > 1:  # one call may have been on its way
                yield f"{served.uuid}: {moved} moves and {called} calls after {order.command}."


def silences(orders):
    """Each acknowledged `kill` and `stop`, and the earliest time at which it could be lifted."""
    for order in orders:
        if order.acknowledged and order.command in _LIFTED_BY:
            lifts = (each for each in orders if each.command == _LIFTED_BY[order.command])
            sent = (each.sent for each in lifts if each.ended > order.sent)
            yield order, min(sent, default=math.inf)


def overrun_cap(soak):
    for seed, usd in soak.model.bills.items():
        if usd > soak.caps[seed]:
            yield f"Seed {seed} was billed ${usd:.6f}, with a cap of ${soak.caps[seed]:.6f}."


def leaked_key(soak):
    outputs = {f"the output of {served.uuid}": served.output for served in soak.players}
    outputs["the traffic on Redis"] = b"".join(network.traffic for network in soak.networks)
    outputs |= {path: path.read_bytes() for path in soak.folder.glob("*/*/*.*")}
    for place, content in outputs.items():
        if (at := content.find(_SECRET)) >= 0:
            yield f"In {place}: {bytes(content[max(at - 80, 0) : at + 20])}"


def broken_record(soak):
    for folder in soak.run_folders():
        try:
            run = Run(folder)
            is_valid = run.is_valid()
            gaps = list(_gaps(run))  # an invalid run must be readable too
        except RecordError as error:
            yield str(error)
            continue
        if is_valid and gaps:
            yield f"{folder} reads as valid, but {' and '.join(gaps)}."
        if soak.claims.get(str(folder), is_valid) != is_valid:
            yield f"{folder}: the player and the reader differ on whether it is valid."
        if not is_valid and folder.name.split("-")[2] in soak.spared:
            yield f"{folder} is invalid for no reason."


def _gaps(run):
    events, steps = list(run.events()), list(run.steps())
    kinds = [entry.type for entry in events]
    numbers = sorted({entry.details["number"] for entry in events if "machine" in entry.details})
    chosen = [e.details["action"] for e in events if e.type == "action_chosen"]
    if kinds[:1] != ["engine_started"] or "engine_stopped" not in kinds:
        yield "its event log lacks an end"
    if numbers and numbers != list(range(numbers[0], numbers[-1] + 1)):
        yield "events are missing"
    if chosen != [step.chosen_action for step in steps if not step.is_reflection]:
        yield "its two logs differ"
    if kinds and (difference := replay_log(run).difference):
        yield f"it does not replay: {difference}"


def unforeseen_error(soak):
    for served in soak.players:
        for before, last in re.findall(rb"(.*)\nTraceback.*\n(?:(?: .*)?\n)*(.*)", served.output):
            yield f"{served.uuid}: {before.decode()}: {last.decode()}"


CHECKS = [action_after_kill, overrun_cap, leaked_key, broken_record, unforeseen_error]


def evidence(soak):
    """How much the checks had to go on."""
    runs = [Run(folder) for folder in soak.run_folders()]
    valid = sum(run.is_valid() for run in runs)
    capped = (any(entry.type == "SpendCapExceededEvent" for entry in run.events()) for run in runs)
    return {
        "commands": sum(len(served.orders) for served in soak.players),
        "kills and stops": sum(len(list(silences(served.orders))) for served in soak.players),
        "moves": sum(len(served.moves) for served in soak.players),
        "caps reached": sum(capped),
        "runs valid": valid,
        "runs invalid": len(runs) - valid,
    }
