"""GPTNT's configure request, in either of its two shapes. Unknown keys are ignored."""

from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from jevplayer_fsm.documents import convert
from jevplayer_fsm.errors import InputError

MAX_FRAMES = 16

Id = Annotated[str, Meta(pattern=r"^[\w-]{1,64}\Z")]
"""It becomes part of a channel's name."""


class PlayerProtocol(Struct, frozen=True, kw_only=True):
    """What a seat may do."""

    role: Literal["defuser", "expert"]
    communication_style: Literal["sync", "async"]
    is_playing_alone: bool
    include_manual: bool
    allow_magic_actions: bool = False
    allow_lottery_actions: bool = False


class Mission(Struct, frozen=True, rename="camel"):
    seed: int = 0
    components: tuple[str, ...] = ()
    rule_seed: int = 1


class _DefuserProtocol(Struct, frozen=True):
    communication_style: str = "sync"
    is_playing_alone: bool = False
    include_manual: bool = False


class Experiment(Struct, frozen=True, kw_only=True):
    """Only the ids are needed to play. The rest finds the manual and names the record."""

    session_id: Id
    game_uuid: Id | None = None
    start_time: Annotated[datetime, Meta(tz=True)] | None = None
    mission_spec: Mission = field(default_factory=Mission)
    manual_profile: dict[str, Any] | None = None
    mission_set: str = ""
    attempt: int = 1
    suite_name: str = ""
    suite_revision: int = 0
    defuser_protocol: _DefuserProtocol = field(default_factory=_DefuserProtocol)
    defuser_name: str = ""
    expert_name: str | None = None


class BombRequest(Struct, frozen=True, kw_only=True):
    version: Literal[1, 2]
    """GPTNT's, as the shape of its request shows."""
    protocol: PlayerProtocol
    experiment: Experiment
    instance: Mapping[str, Any]
    """The experiment as it was sent, for the footer."""
    provenance: Mapping[str, Any]

    @property
    def attempt_name(self) -> str:
        experiment = self.experiment
        mission, protocol = experiment.mission_spec, experiment.defuser_protocol
        extras = "+solo" * protocol.is_playing_alone + "+manual" * protocol.include_manual
        parts = [
            f"{experiment.suite_name}[rev{experiment.suite_revision}]",
            experiment.mission_set,
            protocol.communication_style,
            "-".join(sorted(set(mission.components))),
            str(mission.seed),
            *([str(mission.rule_seed)] if self.version == 2 else []),
            f"(defuser={experiment.defuser_name}{extras}--expert={experiment.expert_name})",
            f"attempt{experiment.attempt}",
        ]
        return "_".join(parts)


class _Request(Struct):
    protocol: PlayerProtocol
    experiment_descriptor: dict[str, Any] | None = None
    experiment_instance: dict[str, Any] | None = None
    provenance: dict[str, Any] | None = None


def read_request(body: Mapping[str, Any]) -> BombRequest:
    """Raises `InputError`."""
    try:
        request = convert(body, _Request, keys=frozenset())
    except InputError as error:
        raise InputError(f"{error}. An experiment with no `world` is a bomb match.") from None
    instance = request.experiment_instance or request.experiment_descriptor
    if not instance:
        raise InputError("The request has neither experiment_instance nor experiment_descriptor.")
    nested = instance.get("experiment_spec")
    flat = {**nested, **instance} if isinstance(nested, dict) else instance
    protocol, experiment = request.protocol, convert(flat, Experiment, keys=frozenset())
    if protocol.role == "defuser" and experiment.game_uuid is None:
        raise InputError("A Defuser needs the experiment's game_uuid.")
    if protocol.role == "expert" and protocol.is_playing_alone:
        raise InputError("An Expert cannot play alone.")
    return BombRequest(
        version=2 if request.experiment_instance else 1,
        protocol=protocol,
        experiment=experiment,
        instance=instance,
        provenance=request.provenance or {},
    )
