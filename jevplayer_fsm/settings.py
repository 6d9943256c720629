"""The settings, under the names that `jevplayer.json` uses. docs/settings.md explains each."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

TYPESAFE_ENDPOINT = "https://api.typesafe.ai/v1/systemone"

_Share = Annotated[float, Meta(ge=0, le=1)]
_Amount = Annotated[float, Meta(ge=0, le=1e9)]
_Count = Annotated[int, Meta(ge=0, le=10**9)]
_Positive = Annotated[int, Meta(gt=0, le=10**9)]
_Box = tuple[int, int, int, int, int, int]
_FunctionKey = Literal["F1", "F2", "F3", "F4", "F5", "F6", "F7", "F8", "F9", "F10", "F11", "F12"]


class UnsetPrice(float):
    """Reads as 0, but does not mean free, as a 0 that the user gave does."""


class Secret:
    """An API key. Whatever prints it gets the redacted form."""

    def __init__(self, value: str = "") -> None:
        self._value = value
        # A placeholder such as "x" or "none" is no secret, and would match ordinary words.
        parts = dict.fromkeys([value.strip('"\\'), *re.findall(r"[\w-]+", value)])
        self.telling_parts = [part for part in parts if len(part) >= 8]
        """The key, and its stretches that no escaping would change."""

    def reveal(self) -> str:
        return self._value

    def __bool__(self) -> bool:
        return bool(self._value)

    def __repr__(self) -> str:
        # Of a short key, the 11 characters that are shown would be too large a part.
        if len(self._value) < 20:
            return "***" if self._value else ""
        # It takes the key's place inside JSON too, where a quote or a backslash would do harm.
        return re.sub(r"[^\w-]", "*", f"{self._value[:7]}***{self._value[-4:]}")


class Settings(Struct, frozen=True, kw_only=True, rename="camel"):
    """Read these with `load_settings`, which checks them. The constructor does not."""

    # Deciding
    provider: str = "auto"
    api_key: Secret = field(default_factory=Secret)
    endpoint: str = TYPESAFE_ENDPOINT
    model: str = "jev-latest"
    request_timeout_ms: _Positive = 1500
    input_usd_per_million: _Amount = 0.042
    confidence_threshold: _Share = 0.65
    confidence_thresholds: dict[str, _Share] = field(default_factory=dict)
    spend_cap_usd: _Amount = 1.0
    min_decision_interval_ms: _Count = 500
    max_action_age_ms: _Positive = 20_000
    safe_default_action: str = "explore"

    # The match
    episode_minutes: _Amount = 60
    statecharts: Path | None = None
    log_replay: bool = False
    replay_log_path: Path = Path("decision_log.jsonl")
    stand_down_seconds: _Amount = 0
    max_runs_mb: _Amount = 0

    # Minecraft
    body: Literal["mineflayer", "baritone"] = "mineflayer"
    game_folder: Path | None = None
    server: str = "127.0.0.1:25565"
    minecraft_version: str | None = None
    username: str = "JevPlayer"
    auth: Literal["offline", "microsoft"] = "offline"
    owners: tuple[str, ...] = ()
    allow_multiplayer: bool = False
    fair_mode: bool = True
    smooth_look: bool = True
    allow_sprint: bool = True
    protected_boxes: Annotated[tuple[_Box, ...], Meta(max_length=1000)] = ()
    banned_actions: tuple[str, ...] = ()
    banned_blocks: tuple[str, ...] = ()

    # The chat model, for the chat provider, bomb matches and the coach
    chat_base_url: str | None = None
    chat_model: str | None = None
    chat_api_key: Secret = field(default_factory=Secret)
    chat_timeout_ms: _Positive = 120_000
    chat_input_usd_per_million: _Amount = UnsetPrice()
    chat_output_usd_per_million: _Amount = UnsetPrice()
    chat_max_output_tokens: _Positive = 1000
    chat_input_tokens_limit: _Positive | None = None
    chat_tokens_per_image: _Count = 0
    chat_max_images: _Count | None = None
    chat_extra_body: dict[str, Any] = field(default_factory=dict)

    # The bomb game
    manual: Path | None = None
    manual_rule_seed: _Count = 1
    interaction_location_method: Literal["set-of-marks", "coordinates"] = "set-of-marks"
    thinking_method: Literal["inner-monologue", "thinking-out-loud"] = "thinking-out-loud"
    image_width: Annotated[int, Meta(ge=64, le=4096)] = 640
    image_height: Annotated[int, Meta(ge=64, le=4096)] = 480

    # The HUD
    hud_enabled: bool = True
    hud_debug_page: bool = False
    overlay_coordinates: bool = True
    hud_refresh_rate_ms: Annotated[int, Meta(ge=200, le=60_000)] = 200
    hotkey_kill_switch: _FunctionKey = "F9"
    hotkey_toggle_hud: _FunctionKey = "F8"
    global_hotkeys: bool = False
    web_host: str = "127.0.0.1"
    web_port: Annotated[int, Meta(ge=0, le=65535)] = 8765
    log_level: Literal["TRACE", "DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"

    def redact(self, text: str) -> str:
        """Mask the keys in text that came from elsewhere, such as a server's error."""
        for key in (self.api_key, self.chat_api_key):
            for part in key.telling_parts:
                text = text.replace(part, repr(key))
        return text
