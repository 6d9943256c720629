"""What a study or a quiz compares: each arm is a name, a provider and its settings."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from jevplayer_fsm.matches.deciding_settings import GATE, deciding_settings, model_settings
from jevplayer_fsm.settings import Settings

BASELINES = ("heuristic", "random")
"""These providers cost nothing, and are always sure of their pick, so the gate never acts."""
UNGATED = " (gate off)"

Gate = Literal["on", "off", "both"]


class Arm(Struct, frozen=True, kw_only=True):
    name: str
    provider: str
    settings: Settings
    file: Path | None = None
    """Its own settings file, if `--arm` gave it."""
    gate: bool = True

    @property
    def label(self) -> str:
        """What its episodes are stored under, so that one folder can hold both kinds."""
        return self.name if self.gate else self.name + UNGATED

    @property
    def is_baseline(self) -> bool:
        return self.provider in BASELINES

    def model_description(self) -> dict[str, Any]:
        """Who is asked. It holds no key, and so may be stored and shown."""
        return {"provider": self.provider} | model_settings(self.settings, self.provider)

    def description(self, *, is_played_here: bool) -> dict[str, Any]:
        """Who is asked, and how a game treats the answers. Players on Redis have their own."""
        own = deciding_settings(self.settings, self.provider) if is_played_here else {}
        unused = () if self.gate else GATE
        shown = {key: value for key, value in own.items() if key not in unused}
        return {"provider": self.provider, "gate": "on" if self.gate else "off", **shown}


def with_gate(arms: Sequence[Arm], gate: Gate) -> list[Arm]:
    ways = {"on": [True], "off": [False], "both": [True, False]}[gate]
    return [replace(arm, gate=way) for arm in arms for way in ([True] if arm.is_baseline else ways)]
