import json
import re
from pathlib import Path

import msgspec
import pytest

from jevplayer_fsm import InputError, Settings, load_settings
from jevplayer_fsm.settings import UnsetPrice

KEY = "sk-live_0123456789abcdefghij"
DOCUMENTED = {
    "apiKey": "",
    "endpoint": "https://api.typesafe.ai/v1/systemone",
    "mockMode": False,
    "confidenceThreshold": 0.5,
    "fairMode": True,
    "allowMultiplayer": False,
    "spendCapUsd": 2.0,
    "debugOverlay": False,
    "cinematicCamera": False,
    "hudRefreshRateMs": 200,
    "logReplay": False,
    "replayLogPath": "decision_log.jsonl",
}
AS_CODED = {
    "apiKeyEnvVar": "TYPESAFE_AI_API_KEY",
    "apiKey": "",
    "provider": "mock",
    "model": "jev-latest",
    "baseUrl": "https://api.typesafe.ai/v1",
    "minDecisionIntervalMs": 500,
    "maxActionAgeMs": 20000,
    "requestTimeoutMs": 1500,
    "maxSpendUsd": 0.5,
    "confidenceThresholds": {"fight": 0.6},
    "safeDefaultAction": "explore",
    "fairMode": True,
    "allowMultiplayer": False,
    "episodeMinutes": 60,
    "hotkeyKillSwitch": "F8",
    "hotkeyToggleHud": "F9",
    "hudEnabled": True,
    "hudDebugPage": False,
    "logLevel": "INFO",
}


@pytest.fixture
def load(tmp_path):
    def load(content, environ=None, flags=None, encoding="utf-8"):
        path = tmp_path / "jevplayer.json"
        text = content if isinstance(content, str) else json.dumps(content, indent=2)
        path.write_text(text, encoding=encoding, newline="\r\n")
        return load_settings(path, environ=environ or {}, flags=flags)

    return load


def test_the_defaults_are_the_specs(load):
    settings = load({})
    assert (settings.confidence_threshold, settings.spend_cap_usd) == (0.65, 1.0)
    assert (settings.hotkey_kill_switch, settings.hotkey_toggle_hud) == ("F9", "F8")
    assert settings.fair_mode and settings.smooth_look and settings.allow_sprint
    assert not settings.allow_multiplayer


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_originals_documented_keys_load_however_saved(load, encoding):
    settings = load(DOCUMENTED, encoding=encoding)
    assert (settings.provider, settings.confidence_threshold) == ("auto", 0.5)
    assert (settings.spend_cap_usd, settings.hud_enabled, settings.smooth_look) == (2, False, False)


def test_the_keys_that_the_originals_code_reads_load(load):
    settings = load(AS_CODED)
    assert (settings.provider, settings.spend_cap_usd) == ("heuristic", 0.5)
    assert settings.endpoint == "https://api.typesafe.ai/v1/systemone"
    assert (settings.hotkey_kill_switch, settings.confidence_thresholds) == ("F8", {"fight": 0.6})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"spendCap": 1}, "unknown setting 'spendCap'. The nearest is 'spendCapUsd'"),
        ({"APIKEY": "x"}, "The nearest is 'apiKey'"),
        ({"confidenceThreshold": 65}, "bad value 65 for 'confidenceThreshold'.*<= 1"),
        ({"spendCapUsd": "1.00"}, "bad value '1.00' for 'spendCapUsd'"),
        ({"fairMode": "false"}, "'fairMode'"),
        ('{"spendCapUsd": NaN}', "'spendCapUsd'"),
        ('{"spendCapUsd": Infinity}', "'spendCapUsd'"),
        ({"endpoint": "api.typesafe.ai"}, "'endpoint'.*https://"),
        ({"spendCapUsd": 1, "maxSpendUsd": 2}, "'spendCapUsd' and 'maxSpendUsd' mean the same"),
        ({"hotkeyKillSwitch": "F8"}, "both F8"),
        ('{"fairMode": true, "fairMode": false}', "'fairMode' appears twice"),
        ('{\n"fairMode": true,\n}', "line [23]"),
        ("[]", "one JSON object"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_a_mistake_is_refused_by_name(load, content, message):
    with pytest.raises(InputError, match=message):
        load(content)


def test_a_file_in_a_legacy_encoding_is_told_so(load):
    with pytest.raises(InputError, match="Save it as UTF-8"):
        load('{"username": "José"}', encoding="cp1252")


def test_a_named_file_must_exist(tmp_path):
    with pytest.raises(InputError, match=r"absent\.json: No such file"):
        load_settings(tmp_path / "absent.json")


def test_the_environment_beats_the_file_and_flags_beat_both(load):
    file, environ = {"episodeMinutes": 1}, {"JEVPLAYER_EPISODE_MINUTES": "2"}
    assert load(file, environ, {"episodeMinutes": None}).episode_minutes == 2
    assert load(file, environ, {"episodeMinutes": 3}).episode_minutes == 3
    assert load({"mockMode": True}, flags={"provider": "random"}).provider == "random"


def test_a_path_is_relative_to_the_settings_file(load, tmp_path):
    assert load({"statecharts": "mine"}).statecharts == tmp_path / "mine"


def test_keys_have_their_own_order(load):
    environ = {"TYPESAFE_API_KEY": "third", "TYPESAFE_AI_API_KEY": "second\n"}
    assert load({"apiKey": "first"}, environ).api_key.reveal() == "first"
    assert load({"apiKey": ""}, environ).api_key.reveal() == "second"
    assert load({}, {"TYPESAFE_API_KEY": "third"}).api_key.reveal() == "third"


@pytest.mark.parametrize(
    ("content", "key"),
    [
        ({"endpoint": "http://127.0.0.1:8080/v1/systemone"}, "typesafe"),
        ({"endpoint": "https://gateway.example/v1/systemone"}, ""),
        ({"endpoint": "https://api.typesafe.ai.example/v1/systemone"}, ""),
        ({"endpoint": "http://api.typesafe.ai/v1/systemone"}, ""),
        ({"baseUrl": "https://gateway.example", "apiKeyEnvVar": "MINE"}, "mine"),
        ({**AS_CODED, "provider": "openrouter"}, "openrouter"),
    ],
)
def test_a_key_from_the_environment_goes_only_to_its_own_host(load, content, key):
    environ = {
        "TYPESAFE_AI_API_KEY": "typesafe",
        "OPENROUTER_API_KEY": "openrouter",
        "MINE": "mine",
    }
    assert load(content, environ).api_key.reveal() == key


@pytest.mark.parametrize("mock_mode", [False, True])
def test_openrouters_key_does_not_follow_a_later_provider_to_typesafe(load, mock_mode):
    content = {"provider": "openrouter", "apiKey": KEY, "mockMode": mock_mode}
    settings = load(content, flags={"provider": "jev"})
    assert settings.endpoint == "https://openrouter.ai/api/v1/systemone"


@pytest.mark.parametrize("address", ["http://127.0.0.1/a\x01b", "http://my host/v1"])
def test_an_address_that_cannot_be_called_is_refused(load, address):
    with pytest.raises(InputError, match="'endpoint': an address cannot hold spaces"):
        load({"endpoint": address})


def test_the_key_prints_only_redacted(load):
    settings = load({"apiKey": KEY, "chatApiKey": "short-key"})
    assert f"{settings.api_key}" == "sk-live***ghij"
    assert KEY not in repr(settings) and "short" not in repr(settings)
    assert settings.redact(f"bad key {KEY}!") == "bad key sk-live***ghij!"


@pytest.mark.parametrize(
    "content", [{"apiKey": f"{KEY} {KEY}"}, {"apiKey": [KEY]}, {"endpoint": f"https://u:{KEY}@x"}]
)
def test_a_refusal_does_not_quote_the_key(load, content):
    with pytest.raises(InputError) as refusal:
        load(content)
    assert KEY not in str(refusal.value)


def test_the_docs_give_every_setting_with_its_default():
    page = (Path(__file__).parent.parent / "docs" / "settings.md").read_text()
    documented = dict(re.findall(r"^\| `(\w+)` \| `?([^|`]*)`? ?\|.*\|$", page, re.MULTILINE))
    defaults = msgspec.to_builtins(
        Settings(), enc_hook=lambda value: None if isinstance(value, UnsetPrice) else str(value)
    )
    defaults = json.loads(json.dumps(defaults))
    assert documented.keys() == defaults.keys()
    for key, default in defaults.items():
        shown = documented[key].strip()
        assert (shown if isinstance(default, str) else json.loads(shown or "null")) == default, key


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "it is empty"),
        ('{"fairMode": true,}', "trailing commas"),
        ('// mine\n{"fairMode": true}', "no comments"),
        ('{"username": "Jev\\nPlayer"}', "one word"),
        ('{"owners": ["Alex, Sam"]}', "one word"),
    ],
)
def test_a_slip_of_the_hand_is_named(tmp_path, text, cause):
    (tmp_path / "settings.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_settings(tmp_path / "settings.json")


def test_spaces_around_an_owner_do_not_lock_the_owner_out():
    assert load_settings(flags={"owners": [" Alex "]}).owners == ("Alex",)
