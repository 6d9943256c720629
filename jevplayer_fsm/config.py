"""Gathers the settings from `jevplayer.json`, the environment and flags, and checks them.

The original JevPlayer documents one set of keys and reads another. Both are understood here.
"""

import ipaddress
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import msgspec

from jevplayer_fsm.documents import read_json
from jevplayer_fsm.errors import SettingsError
from jevplayer_fsm.settings import TYPESAFE_ENDPOINT, Secret, Settings
from jevplayer_fsm.text import printable, unknown

DEFAULT_FILE = Path("jevplayer.json")

_FIELDS = {field.encode_name: field for field in msgspec.structs.fields(Settings)}
_SYNONYMS = {
    "maxSpendUsd": "spendCapUsd",
    "debugOverlay": "hudEnabled",
    "cinematicCamera": "smoothLook",
    "baseUrl": "endpoint",
}
_TYPES: dict[str, Any] = {
    **{key: field.type for key, field in _FIELDS.items()},
    **{key: _FIELDS[meaning].type for key, meaning in _SYNONYMS.items()},
    "mockMode": bool,
    "apiKeyEnvVar": str,
}
_ADDRESSES = ("endpoint", "baseUrl", "chatBaseUrl")
_LISTS = ("owners", "bannedActions", "bannedBlocks")
_VARIABLES = {f"JEVPLAYER_{field.name.upper()}": key for key, field in _FIELDS.items()}

_PROVIDER_SYNONYMS = {"mock": "heuristic", "typesafe": "jev", "openrouter": "jev"}
_OPENROUTER_ENDPOINT = "https://openrouter.ai/api/v1/systemone"
_VIA_OPENROUTER = "viaOpenRouter"
"""Outlasts a later `--provider jev`, which must not send OpenRouter's key to TypeSafe."""
_TYPESAFE_KEY_VARIABLES = ("TYPESAFE_AI_API_KEY", "TYPESAFE_API_KEY")
_OF_AN_ENDPOINT = ("apiKey", "apiKeyEnvVar", "inputUsdPerMillion")
_OF_A_CHAT_SERVER = ("chatApiKey", "chatInputUsdPerMillion", "chatOutputUsdPerMillion")
_OWN_REQUEST_FIELDS = {"model", "messages", "stream", "n", "best_of"}
_TOKEN_LIMIT_FIELDS = {"max_tokens", "max_completion_tokens", "n_predict"}

_AROUND_A_KEY = " \t\r\n\"'`<>,;\\\xa0\xab\xbb\u2018\u2019\u201c\u201d\u201e\u200b\ufeff"
"""Quotes of every kind, and what else is copied with a key from a shell, a web page or a chat."""
_BEFORE_A_KEY = re.compile(
    r"(?i)^((authorization:\s*)?bearer\s+|(export\s+|set\s+|\$env:)?\w+_api_key\s*=)"
)


def load_settings(
    path: Path | str | None = None,
    *,
    environ: Mapping[str, str] = os.environ,
    flags: Mapping[str, object] | None = None,
    arm: Path | None = None,
) -> Settings:
    """Read the file (by default `jevplayer.json`, if there is one), the environment, then `flags`.

    `flags` uses the file's keys, and its `None` values are ignored. `arm` is a second file, which
    overrides the first and the environment. Raises `InputError`.
    """
    from_file = _from_file(Path(path or DEFAULT_FILE)) if path or DEFAULT_FILE.exists() else {}
    values = from_file | _from_environment(environ)
    if file_key := from_file.get("apiKey"):
        values["apiKey"] = file_key
    if arm:
        values = _overridden(values, _from_file(arm))
    given = {key: value for key, value in (flags or {}).items() if value is not None}
    values |= _checked(given, "options")

    values["endpoint"] = _endpoint(values)
    values.pop(_VIA_OPENROUTER, None)
    named_variable = values.pop("apiKeyEnvVar", "")
    if not values.get("apiKey"):
        values["apiKey"] = _key_for(values["endpoint"], named_variable, environ)

    settings = Settings(**{_FIELDS[key].name: value for key, value in values.items()})
    if settings.hotkey_kill_switch == settings.hotkey_toggle_hud:
        raise SettingsError(
            f"hotkeyKillSwitch and hotkeyToggleHud are both {settings.hotkey_kill_switch}."
        )
    return settings


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def _endpoint(values: Mapping[str, Any]) -> str:
    endpoint: str = values.get("endpoint", TYPESAFE_ENDPOINT)
    is_rerouted = values.get(_VIA_OPENROUTER) and endpoint == TYPESAFE_ENDPOINT
    return _OPENROUTER_ENDPOINT if is_rerouted else endpoint


def _overridden(usual: dict[str, Any], arm: dict[str, Any]) -> dict[str, Any]:
    """An arm that goes to another server takes along neither the usual one's key nor its prices."""
    left_behind: list[str] = []
    if _is_elsewhere(_endpoint(usual), _endpoint(usual | arm)):
        left_behind += _OF_AN_ENDPOINT
    if _is_elsewhere(usual.get("chatBaseUrl"), arm.get("chatBaseUrl")):
        left_behind += _OF_A_CHAT_SERVER
    return {key: value for key, value in usual.items() if key not in left_behind} | arm


def _is_elsewhere(address: str | None, other: str | None) -> bool:
    return bool(address and other and urlsplit(address)[:2] != urlsplit(other)[:2])


def _from_file(path: Path) -> dict[str, Any]:
    document = read_json(path)
    if not isinstance(document, dict):
        raise SettingsError(f"{path}: the settings must be one JSON object, in braces.")
    return {
        key: path.parent / value.expanduser() if isinstance(value, Path) else value
        for key, value in _checked(document, str(path)).items()
    }


def _from_environment(environ: Mapping[str, str]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    if root := environ.get("TYPESAFE_BASE_URL", "").strip():
        values |= _checked({"baseUrl": root}, "TYPESAFE_BASE_URL")
    if model := environ.get("TYPESAFE_DEFAULT_MODEL", "").strip():
        values["model"] = model
    for variable, key in _VARIABLES.items():
        if text := environ.get(variable, "").strip():
            value = [name.strip() for name in text.split(",")] if key in _LISTS else text
            values |= _checked({key: value}, variable, strict=False)
    return values


def _checked(given: Mapping[str, object], source: str, *, strict: bool = True) -> dict[str, Any]:
    """Typed values under the names that `Settings` uses."""
    values: dict[str, Any] = {}
    for key, raw in given.items():
        if key not in _TYPES:
            raise SettingsError(f"{source}: {unknown('setting', key, _TYPES)}")
        try:
            value = _convert(key, raw, strict=strict)
        except (msgspec.DecodeError, ValueError, RecursionError) as error:
            is_private = _TYPES[key] is Secret or key in _ADDRESSES  # these may hold a password
            shown = "" if is_private else f" {printable(repr(raw), 60)}"
            raise SettingsError(f"{source}: bad value{shown} for '{key}': {error}.") from None
        meaning = _SYNONYMS.get(key, key)
        if values.setdefault(meaning, value) != value:
            twins = " and ".join(f"'{k}'" for k in given if _SYNONYMS.get(k, k) == meaning)
            raise SettingsError(f"{source}: {twins} mean the same, but differ. Keep one.")
    if provider := values.get("provider"):
        values["provider"] = _PROVIDER_SYNONYMS.get(provider, provider)
    if provider == "openrouter":
        values[_VIA_OPENROUTER] = True
    if values.pop("mockMode", False):
        values["provider"] = "heuristic"
    return values


def _convert(key: str, raw: object, *, strict: bool) -> Any:
    if key == "logLevel" and isinstance(raw, str):
        raw = {"WARN": "WARNING"}.get(raw.upper(), raw.upper())  # as the Java original spells it
    if (
        key in ("chatExtraBody", "confidenceThresholds", "protectedBoxes")
        and isinstance(raw, str)
        and not strict
    ):
        raw = msgspec.json.decode(raw)  # a variable holds these as JSON
    value = msgspec.convert(raw, _TYPES[key], strict=strict, dec_hook=_from_text)
    if key == "chatExtraBody":
        return _extra_fields(value)
    if key in ("username", "owners"):
        return _player_name(value) if key == "username" else tuple(map(_player_name, value))
    if key in ("endpoint", "baseUrl") or (key == "chatBaseUrl" and value):
        value = _web_address(value)
    return f"{value.removesuffix('/v1')}/v1/systemone" if key == "baseUrl" else value


def _from_text(kind: type, raw: object) -> object:
    if not isinstance(raw, str):
        raise ValueError("expected text in quotes")
    return _secret(raw) if kind is Secret else kind(raw)


def _secret(text: str) -> Secret:
    key = _BEFORE_A_KEY.sub("", text.strip().strip(_AROUND_A_KEY)).strip(_AROUND_A_KEY)
    # httpx would refuse such a header with the whole key in its message.
    if not re.fullmatch(r"[!-~]*", key):
        raise ValueError("a key cannot hold spaces, line breaks or characters beyond ASCII")
    return Secret(key)


def _player_name(text: str) -> str:
    if not (text.strip().isprintable() and len(text.split()) == 1):
        raise ValueError("a player's name is one word")
    return text.strip()


def _extra_fields(fields: dict[str, Any]) -> dict[str, Any]:
    """The spend cap relies on knowing what is sent, and how much can come back."""
    for name in fields:
        if name in _TOKEN_LIMIT_FIELDS:
            raise ValueError(f"set chatMaxOutputTokens in place of '{name}'")
        if name in _OWN_REQUEST_FIELDS:
            raise ValueError(f"'{name}' cannot be changed")
    return fields


def _web_address(text: str) -> str:
    url = urlsplit(text.strip())
    if url.scheme not in ("http", "https") or not url.hostname or url.port == 0:
        raise ValueError("expected a full address that starts with https:// or http://")
    if not re.fullmatch(r"[^\x00-\x20\x7f]+", url.geturl()):
        raise ValueError("an address cannot hold spaces or control characters")
    if url.username or url.password:
        raise ValueError("the key belongs in its own setting, not in the address")
    return url.geturl().rstrip("/")


def _key_for(endpoint: str, named_variable: str, environ: Mapping[str, str]) -> Secret:
    """The key that the environment holds for this endpoint. Each key is bound to its own host."""
    url = urlsplit(endpoint)
    variables = [] if named_variable in ("", *_TYPESAFE_KEY_VARIABLES) else [named_variable]
    typesafe_urls = (TYPESAFE_ENDPOINT, environ.get("TYPESAFE_BASE_URL", "").strip())
    if is_loopback(url.hostname) or url[:2] in [urlsplit(own)[:2] for own in typesafe_urls]:
        variables += _TYPESAFE_KEY_VARIABLES
    elif url[:2] == urlsplit(_OPENROUTER_ENDPOINT)[:2]:
        variables.append("OPENROUTER_API_KEY")
    for variable in variables:
        try:
            if key := _secret(environ.get(variable, "")):
                return key
        except ValueError as error:
            raise SettingsError(f"{variable}: {error}.") from None
    return Secret()
