import math
import shutil
from pathlib import Path

import numpy as np
import pytest

from benchmarks.verdicts import false_winners
from jevplayer_fsm.evaluation import statistics, tables
from jevplayer_fsm.evaluation.analysis import build_report, whole_report
from jevplayer_fsm.evaluation.episode import Episode, Rules
from jevplayer_fsm.evaluation.ledger import Ledger, open_ledger
from jevplayer_fsm.evaluation.page import render_page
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


def page_of(report):
    return render_page(report, "study.html", tables=tables, links=False)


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
    assert statistics.interval(met) == pytest.approx((50 - margin, 50 + margin), abs=0.5)
    assert statistics.interval(met[:1]) is None


def test_an_interval_holds_its_own_figure_when_every_achievement_is_rare():
    met = np.eye(10, dtype=bool)
    assert statistics.score(met) == pytest.approx(10)
    assert statistics.interval(met)[1] == 10
    never = np.zeros_like(met)
    assert statistics.difference_interval(met, never, statistics.score_of_shares)[1] == 10
    assert statistics.difference_interval(never, met, statistics.score_of_shares)[0] == -10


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
    assert "counted apart" in page_of(report)


def test_a_seed_that_was_played_twice_counts_once(report_of):
    [result] = report_of(episode("jev", 0, "a"), episode("jev", 0, "b")).results
    assert (result.episodes, result.success_rates) == (1, {"a": 0, "b": 100, "c": 0})


def test_a_cause_of_death_stays_text(report_of, capsys):
    report = report_of(episode("jev", 0, "a", deaths_by_cause={"<script>[red]\x1b[2J": 1}))
    print_report([], tables.for_terminal(report), [])
    assert "<script>[red] [2J" in capsys.readouterr().out
    assert "<script>" not in page_of(report)


def test_an_evaluation_in_the_first_format_still_opens(tmp_path):
    folder = shutil.copytree(Path(__file__).parents[1] / "released/study", tmp_path / "stored")
    with open_ledger(folder, Rules(world="orchard", minutes=60)) as ledger:
        [result] = build_report(ledger, ["dutiful"], range(2), 1.0).results
    assert (result.episodes, result.success_rates["basket"]) == (2, 50)
    assert (result.pace, result.score_by_step) == (None, ())
    assert "dutiful" in page_of(whole_report(Ledger(folder)))


@pytest.mark.parametrize(("gated", "better"), [(20, "jev"), (21, None)])
def test_more_than_a_fifth_by_the_script_gives_no_verdict(report_of, gated, better):
    decisions = {"model": 100 - gated, "gate": gated - 5, "fallback": 5, "only_option": 500}
    report = report_of(
        *(episode("jev", seed, "abc", decisions=decisions) for seed in range(8)),
        *(episode("random", seed, "a") for seed in range(8)),
    )
    assert report.differences[0].better == better
    assert ("No verdict on jev" in page_of(report)) == (better is None)
    assert ("--gate off" in (report.ungated_command or "")) == (better is None)


@pytest.mark.parametrize(("seeds", "better"), [(2, None), (5, None), (6, "jev")])
def test_a_clean_sweep_needs_six_seeds(report_of, seeds, better):
    report = report_of(
        *(episode("jev", seed, "abc") for seed in range(seeds)),
        *(episode("random", seed, "") for seed in range(seeds)),
    )
    [difference] = report.differences
    assert (difference.better, difference.p_value) == (better, 2 / 2**seeds)
    assert (difference.score_interval[0] > 0) == bool(better)


@pytest.mark.parametrize(("seeds", "arms"), [(2, 2), (4, 2), (8, 2), (10, 4)])
def test_equals_get_a_winner_in_at_most_a_twentieth_of_studies(seeds, arms):
    assert false_winners(seeds, arms, studies=1000) <= 0.05


def test_pace_and_survival_tell_apart_two_with_the_same_score(report_of):
    quick = {"steps": 30, "milestone_steps": dict.fromkeys("abc", 15)}
    slow = {"steps": 25, "milestone_steps": dict.fromkeys("abc", 21), "first_death_step": 25}
    report = report_of(
        episode("quick", 0, "abc", **quick),
        episode("slow", 0, "abc", deaths_by_cause={"lava": 1}, **slow),
    )
    first, second = report.results
    assert first.score_by_step == [(10, 0), (15, 100), (20, 100), (30, 100)]
    assert second.alive_by_step == [(10, 100), (15, 100), (20, 100), (30, 0)]
    [gap] = report.differences
    assert (gap.score, gap.pace, gap.survival) == (0, 50, 100)
    assert [each.cause_of_death for each in report.episodes] == [None, "lava"]
