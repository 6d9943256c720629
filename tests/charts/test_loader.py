from itertools import pairwise

import pytest

from jevplayer_fsm.charts.loader import SHIPPED, load_charts
from jevplayer_fsm.errors import ChartError
from jevplayer_fsm.player.vocabulary import VOCABULARY

MODES = (SHIPPED / "modes.yaml").read_text()


def load(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "modes.yaml"
    path.write_text(text, encoding=encoding)
    return load_charts(VOCABULARY, path)


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        (
            "dest: DISABLED",
            "dest: DISABELD",
            r"\(kill\): unknown dest state 'DISABELD'.*'DISABLED'",
        ),
        ("source: reflex", "source: reflx", "unknown source state 'reflx'.*'reflex'"),
        ("initial: goal", "initial: gaol", "initial: unknown state 'gaol'"),
        ("trigger: kill", "trigger: kil", "unknown event 'kil'.*'kill'"),
        ("conditions:", "condition:", r"transitions\[\d+\]: unknown key 'condition'.*'conditions'"),
        ("[model_available]", "[model_ready]", "unknown guard 'model_ready'"),
        ("[start_reflex]", "[os.system]", "state 'reflex': unknown action 'os.system'"),
        ("name: modes", "name: moods", "unknown chart 'moods'"),
        ("name: modes", "name: modes\nformat_version: 2", "needs a newer JevPlayer"),
        ("states:", "states:\n  - name: goal", "state 'goal' is defined twice"),
        ("states:", "states:\n  - name: limbo", "state 'limbo' is unreachable"),
        ("dest: DISABLED", "dest: DISABLED, dest: goal", r"line \d+: the key 'dest' appears twice"),
        ('source: "*"', "source: *", r"line \d+"),
        ('source: "*"', "source: []", "source names no state"),
        ("name: modes", "name:\xa0modes", "no-break spaces"),
        pytest.param(MODES, "", "it is empty", id="empty"),
        ("initial: goal", "initial: !!python/name:os.system ''", "constructor for the tag"),
    ],
)
def test_a_mistake_fails_on_load_and_names_the_entry(tmp_path, right, wrong, message):
    assert right in MODES
    with pytest.raises(ChartError, match=f"modes.yaml: .*{message}"):
        load(tmp_path, MODES.replace(right, wrong, 1))


def test_a_state_with_no_way_out_is_a_dead_end(tmp_path):
    chart = """
        name: modes
        initial: goal
        states: [{name: goal}, {name: DISABLED}]
        transitions:
          - {trigger: kill, source: "*", dest: DISABLED}
    """
    with pytest.raises(ChartError, match="'DISABLED' is a dead end"):
        load(tmp_path, chart)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_chart_saved_on_windows_is_the_same_chart(tmp_path, encoding):
    assert load(tmp_path, MODES.replace("\n", "\r\n"), encoding) == load_charts(VOCABULARY)


def test_two_files_cannot_be_the_same_chart(tmp_path):
    for name in ("modes.yaml", "lifecycle.yaml"):
        (tmp_path / name).write_text(MODES)
    with pytest.raises(ChartError, match="are both the modes chart"):
        load_charts(VOCABULARY, tmp_path)


def test_a_folder_replaces_only_the_charts_that_it_holds(tmp_path):
    (tmp_path / "modes.yaml").write_text(MODES.replace("initial: goal", "initial: DISABLED"))
    charts = load_charts(VOCABULARY, tmp_path)
    assert charts.modes.initial == "DISABLED"
    assert charts.lifecycle == load_charts(VOCABULARY).lifecycle


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("#" * 300_000, "larger than the limit"),
        ("[" * 5000, "nested more than"),
        (
            "a0: &a0 [x, x]\n"
            + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40)),
            "more than 50000 values",
        ),
    ],
    ids=["size", "depth", "aliases"],
)
def test_a_file_past_the_limits_is_refused(tmp_path, text, message):
    with pytest.raises(ChartError, match=message):
        load(tmp_path, text)


def test_the_lifecycle_has_every_edge_of_the_player_service_diagram():
    lifecycle = load_charts(VOCABULARY).lifecycle
    edges = {(s, line.dest) for line in lifecycle.transitions for s in lifecycle.sources(line)}
    paths = [
        "idle configuring_experiment waiting_for_turn pulling_messages preparing_agent_input",
        "waiting_for_turn waiting_for_observation pulling_messages",
        "preparing_agent_input waiting_for_action performing_action waiting_for_turn",
        "waiting_for_turn reflecting uploading cleanup idle",
    ]
    for states in map(str.split, paths):
        assert set(pairwise(states)) <= edges
