"""JevPlayer's public names. Whatever is not listed here, or in docs/, may change."""

from jevplayer_fsm.config import load_settings
from jevplayer_fsm.errors import (
    InputError,
    InvalidAnswer,
    JevPlayerError,
    ProviderError,
    ProviderRefused,
    ProviderUnavailable,
    SkillFailed,
    WorldError,
)
from jevplayer_fsm.player.status import Status
from jevplayer_fsm.protocols.provider import Answer, Provider, ProviderContext, Question
from jevplayer_fsm.protocols.world import (
    WAITING,
    Condition,
    Need,
    Option,
    Reflex,
    Skill,
    Snapshot,
    Tile,
    Traits,
    View,
    World,
    WorldContext,
)
from jevplayer_fsm.records.reader import Run
from jevplayer_fsm.settings import Settings

__all__ = [
    "WAITING",
    "Answer",
    "Condition",
    "InputError",
    "InvalidAnswer",
    "JevPlayerError",
    "Need",
    "Option",
    "Provider",
    "ProviderContext",
    "ProviderError",
    "ProviderRefused",
    "ProviderUnavailable",
    "Question",
    "Reflex",
    "Run",
    "Settings",
    "Skill",
    "SkillFailed",
    "Snapshot",
    "Status",
    "Tile",
    "Traits",
    "View",
    "World",
    "WorldContext",
    "WorldError",
    "load_settings",
]
