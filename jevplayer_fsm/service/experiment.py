"""Turns the body of `configure_for_experiment` into a match.

Only the keys that are named here have any effect. Endpoints, API keys, server addresses and paths
come from the player's own settings.
"""

from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from jevplayer_fsm.errors import InputError
from jevplayer_fsm.matches import build
from jevplayer_fsm.matches.survival.plan import Plan
from jevplayer_fsm.player.match import Assignment, Match
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.protocols.world import Recall
from jevplayer_fsm.service.wire import fit
from jevplayer_fsm.text import printable

_Amount = Annotated[float, Meta(ge=0, le=1e9)]
_Name = Annotated[str, Meta(max_length=100)]


class _Protocol(Struct):
    role: Literal["defuser", "expert"]


class _Experiment(Struct):
    session_id: Annotated[str, Meta(pattern=r"\A[\w-]{1,64}\Z")]  # it names a folder and a channel
    world: _Name | None = None


class _Request(Struct):
    protocol: _Protocol
    experiment_instance: _Experiment | None = None
    experiment_descriptor: _Experiment | None = None
    """GPTNT 1's name for it."""
    provenance: dict[str, Any] | None = None


class _Survival(Struct):
    seed: Annotated[int, Meta(ge=0, le=build.MAX_SEED)] | None = None
    autonomous: bool = False
    provider: _Name | None = None
    max_steps: Annotated[int, Meta(ge=1, le=10**12)] | None = None
    minutes: _Amount | None = None
    until: _Name | None = None
    realtime: bool = False
    gate: bool = True
    recall: Recall = "saved"
    speed: Annotated[float, Meta(ge=0, le=1e6)] | None = None
    spend_cap_usd: _Amount | None = None


def match_for(player: Player, body: dict[str, Any], *, runs: Path, usual_speed: float) -> Match:
    """Does no I/O. Raises `InputError`."""
    request = fit(body, _Request)
    experiment = request.experiment_instance or request.experiment_descriptor
    if experiment is None:
        raise InputError("Bad request: it needs `experiment_instance` or `experiment_descriptor`.")
    folder = build.run_folder(runs, experiment.session_id)
    if experiment.world is None or experiment.world == "bomb":
        return build.bomb_match(player, body, folder)

    instance = body.get("experiment_instance") or body["experiment_descriptor"]
    asked = fit(instance, _Survival)
    if request.protocol.role == "expert":
        seat = Assignment(
            session_id=experiment.session_id,
            world=printable(experiment.world, 40),
            provider="chat",
            folder=folder,
            role="expert",
            autonomous=asked.autonomous,
            instance=instance,
            provenance=request.provenance or {},
        )
        return build.coach_match(player, seat)

    usual_speed = 1 if asked.realtime else usual_speed
    plan = Plan(
        seed=build.fresh_seed() if asked.seed is None else asked.seed,
        max_steps=asked.max_steps,
        minutes=player.settings.episode_minutes if asked.minutes is None else asked.minutes,
        until=asked.until,
        realtime=asked.realtime,
        gate=asked.gate,
        recall=asked.recall,
        speed=usual_speed if asked.speed is None else asked.speed,
    )
    match = build.survival_match(
        player,
        plan,
        world=experiment.world,
        folder=folder,
        provider=asked.provider,
        autonomous=asked.autonomous,
        session_id=experiment.session_id,
        instance=instance,
        provenance=request.provenance,
    )
    if asked.spend_cap_usd is not None:
        match.spend.cap_usd = min(match.spend.cap_usd, asked.spend_cap_usd)
    return match
