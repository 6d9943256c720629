"""Works out the report from the episodes."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from statistics import fmean, median
from typing import Any

from msgspec import Struct

from jevplayer_fsm.evaluation import curves, statistics
from jevplayer_fsm.evaluation.arms import UNGATED
from jevplayer_fsm.evaluation.commands import command_line
from jevplayer_fsm.evaluation.episode import Episode
from jevplayer_fsm.evaluation.ledger import Ledger
from jevplayer_fsm.evaluation.report import Difference, FellBack, ListedEpisode, Report, Result


class _Scale(Struct):
    """What all arms are measured on."""

    milestones: list[str]
    steps: list[int]

    def outcomes(self, episodes: Sequence[Episode]) -> statistics.Outcomes:
        return statistics.outcomes([each.milestones for each in episodes], self.milestones)

    def rates(self, percentages: Any) -> dict[str, float]:
        return dict(zip(self.milestones, percentages.round(2).tolist(), strict=True))

    def curve(self, values: Any) -> list[tuple[int, float]]:
        return list(zip(self.steps, values.round(2).tolist(), strict=True))


def build_report(ledger: Ledger, labels: Sequence[str], seeds: range, cap_usd: float) -> Report:
    finished = ledger.finished()
    names = _names(labels)
    played = {
        names[label]: [finished[label, seed] for seed in seeds if (label, seed) in finished]
        for label in labels
    }
    episodes = [each for some in played.values() for each in some]
    scale = _Scale(
        list(dict.fromkeys(name for each in finished.values() for name in each.all_milestones)),
        curves.checkpoints(max((each.steps for each in episodes), default=0)),
    )
    results = [
        _result(name, label, played[name], ledger, seeds, scale) for label, name in names.items()
    ]
    pairs = (_difference(a, b, played, scale) for a, b in combinations(played, 2))
    differences = [pair for pair in pairs if pair]
    _give_verdicts(differences, scripted={each.provider for each in results if each.is_scripted})
    to_ungate = any(
        r.is_scripted and r.gate and r.provider + UNGATED not in played for r in results
    )
    ungated = f"{ledger.design.command} {command_line('--gate', 'off', '--out', ledger.folder)}"
    return Report(
        complete=not any(result.unplayed for result in results),
        ungated_command=ungated if to_ungate else None,
        world=ledger.rules.world,
        seeds=(seeds[0], seeds[-1]),
        milestones=scale.milestones,
        results=results,
        differences=differences,
        episodes=[_listed(name, each, ledger) for name, some in played.items() for each in some],
        spend_usd=sum(each.spend_usd for each in ledger.attempts),
        held_usd=sum(each.held_usd for each in ledger.attempts),
        spend_cap_usd=cap_usd,
        folder=str(ledger.folder),
    )


def whole_report(ledger: Ledger) -> Report:
    """Of all that a folder holds, whichever commands put it there."""
    design, attempts = ledger.design, ledger.attempts
    labels = list(dict.fromkeys([*design.arms, *(each.provider for each in attempts)]))
    seeds = [*(design.seeds or ()), *(each.seed for each in attempts)] or [0]
    return build_report(ledger, labels, range(min(seeds), max(seeds) + 1), design.spend_cap_usd)


def _names(labels: Sequence[str]) -> dict[str, str]:
    """An arm goes by its plain name, unless it is there both with the gate and without."""
    plain = {label: label.removesuffix(UNGATED) for label in labels}
    return {label: label if name in labels else name for label, name in plain.items()}


def _result(
    name: str, label: str, played: list[Episode], ledger: Ledger, seeds: range, scale: _Scale
) -> Result:
    own = [each for each in played if each.counts]
    apart = [each for each in played if each.fell_back and not each.head_start]
    attempts = [each for each in ledger.attempts if each.provider == label and each.seed in seeds]
    decisions = _total(each.decisions for each in own)
    return Result(
        provider=name,
        gate=not label.endswith(UNGATED),
        settings=ledger.design.arms.get(label, ledger.rules.settings),
        models=dict(_total(each.models for each in own).most_common()),
        episodes=len(own),
        **_achievement(own, scale),
        **_survival(own, scale),
        **_times(own, scale),
        deaths_by_cause=dict(_total(each.deaths_by_cause for each in own).most_common()),
        gated_share=round(decisions["gate"] / max(decisions["gate"] + decisions["model"], 1), 4),
        script_share=_script_share(decisions),
        invalid_answers=sum(each.invalid_answers for each in own),
        calls=sum(each.calls for each in attempts),
        spend_usd=sum(each.spend_usd for each in attempts),
        fell_back=FellBack(
            episodes=len(apart),
            seeds=[each.seed for each in apart],
            score=_achievement(apart, scale).get("score"),
            causes=dict(Counter(kind for each in apart for kind in each.provider_faults)),
        ),
        set_apart={each.seed: each.head_start for each in played if each.head_start},
        unplayed=len(seeds) - len(played),
    )


def _achievement(episodes: list[Episode], scale: _Scale) -> dict[str, Any]:
    if not (episodes and scale.milestones):
        return {}
    met = scale.outcomes(episodes)
    fields: dict[str, Any] = {
        "score": round(statistics.score(met), 2),
        "score_interval": statistics.interval(met),
        "success_rates": scale.rates(statistics.success_rates(met)),
    }
    if _are_timed(episodes):
        timed, pace = (
            curves.met_by(episodes, scale.milestones, scale.steps),
            curves.pace(scale.steps),
        )
        fields["pace"] = round(float(pace(timed.mean(axis=0))), 2)
        fields["pace_interval"] = statistics.interval(timed, pace)
        fields["score_by_step"] = scale.curve(curves.scores(timed.mean(axis=0), scale.steps))
    return fields


def _survival(episodes: list[Episode], scale: _Scale) -> dict[str, Any]:
    if not episodes:
        return {}
    alive = scale.curve(100 * curves.alive_at(episodes, scale.steps).mean(axis=0))
    mean_steps = round(sum(each.steps for each in episodes) / len(episodes), 1)
    return {"survival": alive[-1][1], "alive_by_step": alive, "mean_steps": mean_steps}


def _times(episodes: list[Episode], scale: _Scale) -> dict[str, Any]:
    if not episodes or any(each.stalled_seconds is None for each in episodes):
        return {}
    met = [each.milestone_seconds or {} for each in episodes]
    medians = {name: median(it.get(name, math.inf) for it in met) for name in scale.milestones}
    return {
        "milestone_seconds": {
            name: round(seconds, 1) if seconds < math.inf else None
            for name, seconds in medians.items()
        },
        "stalled_seconds": round(fmean(each.stalled_seconds or 0 for each in episodes), 1),
        "longest_stall_seconds": max(each.longest_stall_seconds or 0 for each in episodes),
    }


def _difference(
    first: str, second: str, played: Mapping[str, list[Episode]], scale: _Scale
) -> Difference | None:
    by_seed = [{e.seed: e for e in played[name] if e.counts} for name in (first, second)]
    shared = sorted(by_seed[0].keys() & by_seed[1].keys())
    if not (shared and scale.milestones):
        return None
    sides = [[side[seed] for seed in shared] for side in by_seed]
    ours, theirs = map(scale.outcomes, sides)
    alive = [curves.alive_at(side, scale.steps[-1:]) for side in sides]
    gaps = _gap("score", [ours, theirs], statistics.score_of_shares)
    gaps |= _gap("survival", alive, curves.survival)
    if all(map(_are_timed, sides)):
        timed = [curves.met_by(side, scale.milestones, scale.steps) for side in sides]
        gaps |= _gap("pace", timed, curves.pace(scale.steps))
    leads = ours.sum(axis=1) - theirs.sum(axis=1)
    return Difference(
        provider=first,
        baseline=second,
        episodes=len(shared),
        **gaps,
        p_value=statistics.p_value(ours, theirs, statistics.score_of_shares),
        success_rates=scale.rates(
            statistics.success_rates(ours) - statistics.success_rates(theirs)
        ),
        wins=int((leads > 0).sum()),
        ties=int((leads == 0).sum()),
        losses=int((leads < 0).sum()),
    )


def _gap(name: str, sides: list[statistics.Rows], figure: statistics.Figure) -> dict[str, Any]:
    ours, theirs = sides
    return {
        name: round(float(figure(ours.mean(axis=0)) - figure(theirs.mean(axis=0))), 2),
        f"{name}_interval": statistics.difference_interval(ours, theirs, figure),
    }


def _give_verdicts(differences: list[Difference], scripted: set[str]) -> None:
    fair = [each for each in differences if not scripted & {each.provider, each.baseline}]
    for each, is_real in zip(fair, statistics.significant([d.p_value for d in fair]), strict=True):
        if is_real:
            each.better = each.provider if each.score > 0 else each.baseline


def _listed(name: str, episode: Episode, ledger: Ledger) -> ListedEpisode:
    """The folder of an episode on Redis is on the machine of its player."""
    folder = episode.run_folder
    if folder and not episode.player:
        folder = str(ledger.folder / folder)
    return ListedEpisode(
        provider=name,
        seed=episode.seed,
        session_id=episode.session_id,
        counted=episode.counts,
        set_apart=episode.head_start,
        ended_by=episode.ended_by,
        steps=episode.steps,
        milestones=episode.milestones,
        milestone_seconds=episode.milestone_seconds,
        stalled_seconds=episode.stalled_seconds,
        cause_of_death=", ".join(episode.deaths_by_cause) or None,
        script_share=_script_share(Counter(episode.decisions)),
        spend_usd=episode.spend_usd,
        player=episode.player,
        run_folder=folder,
        view=folder and command_line("jevplayer", "view", folder),
    )


def _script_share(decisions: Counter[str]) -> float:
    scripted = decisions["gate"] + decisions["fallback"]
    return round(scripted / max(scripted + decisions["model"], 1), 4)


def _are_timed(episodes: list[Episode]) -> bool:
    return all(each.milestone_steps is not None for each in episodes)


def _total(counts: Iterable[Mapping[str, int]]) -> Counter[str]:
    return sum(map(Counter, counts), Counter[str]())
