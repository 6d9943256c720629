import math
import shutil
from pathlib import Path

import numpy as np
import pytest

from jevplayer_fsm.evaluation import statistics
from jevplayer_fsm.evaluation.episode import Episode, Rules
from jevplayer_fsm.evaluation.ledger import open_ledger
from jevplayer_fsm.evaluation.page import render_page
from jevplayer_fsm.evaluation.report import build_report
from jevplayer_fsm.evaluation.terminal import print_report


def episode(provider, seed, met, **facts):
    return Episode(
        session_id=f"{provider} {seed} {met}",
        provider=provider,
        seed=seed,
        outcome="finished",
        milestones=tuple(met),
        all_milestones=tuple("abc"),
        **facts,
    )


@pytest.fixture
def report_of(tmp_path):
    def report_of(*episodes):
        with open_ledger(tmp_path, Rules(world="meadow")) as ledger:
            for each in episodes:
                ledger.write(each)
        providers = list(dict.fromkeys(each.provider for each in episodes))
        return build_report(ledger, providers, range(episodes[-1].seed + 1), 1.0)

    return report_of


def test_the_score_is_the_geometric_mean_of_the_rates_offset_by_one(report_of):
    [result] = report_of(episode("jev", 0, "ab"), episode("jev", 1, "a")).results
    assert result.success_rates == {"a": 100, "b": 50, "c": 0}
    assert result.score == round(math.cbrt(101 * 51 * 1) - 1, 2)


def test_the_interval_of_a_proportion_is_the_textbook_one():
    met = (np.arange(400) < 200).reshape(-1, 1)
    margin = 1.96 * 100 * math.sqrt(0.25 / 400)
    assert statistics.score_interval(met) == pytest.approx((50 - margin, 50 + margin), abs=0.5)
    assert statistics.score_interval(met[:1]) is None


def test_pairing_finds_a_small_lead_that_the_separate_intervals_hide(report_of):
    report = report_of(
        *(episode("jev", seed, "abc" if seed < 36 else "") for seed in range(60)),
        *(episode("heuristic", seed, "abc" if seed < 30 else "") for seed in range(60)),
    )
    jev, heuristic = report.results
    [lead] = report.differences
    assert jev.score_interval[0] < heuristic.score_interval[1]
    assert (lead.score, lead.better) == (10, "jev")
    assert (lead.wins, lead.ties, lead.losses) == (6, 54, 0)


def test_an_episode_that_fell_back_adds_its_spend_and_nothing_else(report_of):
    fault = {"provider_faults": {"provider_failed": 2}, "deaths_by_cause": {"lava": 1}}
    report = report_of(
        episode("jev", 0, "a", spend_usd=0.25),
        episode("jev", 1, "abc", spend_usd=0.5, **fault),
        episode("heuristic", 0, "a"),
        episode("heuristic", 1, ""),
    )
    jev, [lead] = report.results[0], report.differences
    assert (jev.episodes, jev.success_rates["c"], jev.deaths_by_cause) == (1, 0, {})
    assert (jev.spend_usd, jev.fell_back.score) == (0.75, 100)
    assert (lead.episodes, lead.score, lead.better) == (1, 0, None)
    assert "counted apart" in render_page(report)


def test_a_seed_that_was_played_twice_counts_once(report_of):
    [result] = report_of(episode("jev", 0, "a"), episode("jev", 0, "b")).results
    assert (result.episodes, result.success_rates) == (1, {"a": 0, "b": 100, "c": 0})


def test_a_cause_of_death_stays_text(report_of, capsys):
    report = report_of(episode("jev", 0, "a", deaths_by_cause={"<script>[red]\x1b[2J": 1}))
    print_report(report)
    assert "<script>[red] [2J" in capsys.readouterr().out
    assert "<script>" not in render_page(report)


def test_an_evaluation_in_the_first_format_still_opens(tmp_path):
    folder = shutil.copytree(Path(__file__).parents[1] / "released/study", tmp_path / "stored")
    with open_ledger(folder, Rules(world="orchard", minutes=60)) as ledger:
        [result] = build_report(ledger, ["dutiful"], range(2), 1.0).results
    assert (result.episodes, result.success_rates["basket"]) == (2, 50)
