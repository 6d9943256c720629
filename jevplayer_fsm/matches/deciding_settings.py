"""The settings that shape a provider's decisions, in a form that may be stored and shown.

A study keeps them, to say what was measured and to refuse episodes that would not compare.
"""

import hashlib
import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import urlsplit

import msgspec

from jevplayer_fsm.player.vocabulary import player_charts, shipped_charts
from jevplayer_fsm.settings import Settings

GATE = ("confidenceThreshold", "confidenceThresholds")
PACE = ("minDecisionIntervalMs", "maxActionAgeMs", "safeDefaultAction")
_JEV = ("endpoint", "model")
_CHAT = ("chatBaseUrl", "chatModel", "chatMaxOutputTokens", "chatExtraBody")
_READ_BY = {"heuristic": (), "random": (), "jev": _JEV, "chat": _CHAT}
_MAY_BE_A_KEY = re.compile(r"(?i)key|secret|password|auth|(^|[-_])token$")


def model_settings(settings: Settings, provider: str) -> dict[str, Any]:
    """Which model is asked, and how. Another package's provider may read any of these."""
    return _shown(settings, _READ_BY.get(provider, _JEV + _CHAT))


def deciding_settings(settings: Settings, provider: str) -> dict[str, Any]:
    """Those, and how a game treats its answers. Raises `InputError` for a bad chart."""
    charts = player_charts(settings.statecharts)
    origin = "shipped" if charts == shipped_charts() else "edited"
    return {
        **model_settings(settings, provider),
        **_shown(settings, GATE + PACE),
        "statecharts": f"{origin} {_digest(charts)}",
    }


def _shown(settings: Settings, keys: Iterable[str]) -> dict[str, Any]:
    everything = msgspec.to_builtins(settings, enc_hook=str)
    for key in ("endpoint", "chatBaseUrl"):
        everything[key] = everything[key] and _without_query(everything[key])
    return {key: _without_keys(everything[key], settings) for key in keys}


def _without_query(address: str) -> str:
    """Some gateways take their key there. The digest still shows a change."""
    url = urlsplit(address)
    return url._replace(query=url.query and _digest(url.query), fragment="").geturl()


def _without_keys(value: object, settings: Settings) -> object:
    if isinstance(value, dict):
        return {
            name: "***"
            if isinstance(inner, str) and _MAY_BE_A_KEY.search(name)
            else _without_keys(inner, settings)
            for name, inner in value.items()
        }
    if isinstance(value, list):
        return [_without_keys(inner, settings) for inner in value]
    return settings.redact(value) if isinstance(value, str) else value


def _digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value, order="sorted")).hexdigest()[:8]
