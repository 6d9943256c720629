"""What the episodes show. As JSON, this is what `eval --json` prints."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations

from msgspec import Struct

from jevplayer_fsm.evaluation import statistics
from jevplayer_fsm.evaluation.episode import FORMAT_VERSION, Episode
from jevplayer_fsm.evaluation.ledger import Ledger


class FellBack(Struct, kw_only=True):
    """Episodes in which the heuristic had to stand in. No other figure includes their results."""

    episodes: int
    seeds: list[int]
    score: float | None
    causes: Mapping[str, int]
    """The number of episodes with each kind of fault."""


class Result(Struct, kw_only=True):
    provider: str
    episodes: int
    score: float | None
    score_interval: tuple[float, float] | None
    success_rates: Mapping[str, float]
    mean_steps: float | None
    deaths_by_cause: Mapping[str, int]
    gated_share: float
    calls: int
    spend_usd: float
    """This and `calls` cover every attempt, whether it counts or not."""
    fell_back: FellBack
    unplayed: int


class Difference(Struct, kw_only=True):
    """`provider` less `baseline`, over the seeds that count for both."""

    provider: str
    baseline: str
    episodes: int
    score: float
    score_interval: tuple[float, float] | None
    success_rates: Mapping[str, float]
    wins: int
    """Seeds on which `provider` met more milestones."""
    ties: int
    losses: int

    @property
    def better(self) -> str | None:
        """`None` if the interval allows either."""
        low, high = self.score_interval or (0, 0)
        return self.provider if low > 0 else self.baseline if high < 0 else None


class Report(Struct, kw_only=True):
    format_version: int = FORMAT_VERSION
    complete: bool
    world: str
    seeds: tuple[int, int]
    milestones: Sequence[str]
    results: list[Result]
    differences: list[Difference]
    spend_usd: float
    held_usd: float
    """What lost episodes may have spent unseen. It counts against the cap."""
    spend_cap_usd: float
    folder: str


def build_report(ledger: Ledger, providers: Sequence[str], seeds: range, cap_usd: float) -> Report:
    finished = ledger.finished()
    played = {
        provider: [finished[provider, seed] for seed in seeds if (provider, seed) in finished]
        for provider in providers
    }
    milestones = list(dict.fromkeys(n for each in finished.values() for n in each.all_milestones))
    results = [_result(p, played[p], ledger, seeds, milestones) for p in providers]
    pairs = (_difference(played[a], played[b], milestones) for a, b in combinations(providers, 2))
    return Report(
        complete=not any(result.unplayed for result in results),
        world=ledger.rules.world,
        seeds=(seeds[0], seeds[-1]),
        milestones=milestones,
        results=results,
        differences=[pair for pair in pairs if pair],
        spend_usd=sum(each.spend_usd for each in ledger.attempts),
        held_usd=sum(each.held_usd for each in ledger.attempts),
        spend_cap_usd=cap_usd,
        folder=str(ledger.folder),
    )


def _result(
    provider: str, played: list[Episode], ledger: Ledger, seeds: range, milestones: list[str]
) -> Result:
    own = [each for each in played if not each.fell_back]
    apart = [each for each in played if each.fell_back]
    attempts = [a for a in ledger.attempts if a.provider == provider and a.seed in seeds]
    met = _outcomes(own, milestones)
    decisions = sum((Counter(each.decisions) for each in own), Counter[str]())
    deaths = sum((Counter(each.deaths_by_cause) for each in own), Counter[str]())
    return Result(
        provider=provider,
        episodes=len(own),
        score=_score(own, milestones),
        score_interval=statistics.score_interval(met) if milestones else None,
        success_rates=_rates(own, milestones),
        mean_steps=round(sum(each.steps for each in own) / len(own), 1) if own else None,
        deaths_by_cause=dict(deaths.most_common()),
        gated_share=round(decisions["gate"] / max(decisions["gate"] + decisions["model"], 1), 4),
        calls=sum(each.calls for each in attempts),
        spend_usd=sum(each.spend_usd for each in attempts),
        fell_back=FellBack(
            episodes=len(apart),
            seeds=[each.seed for each in apart],
            score=_score(apart, milestones),
            causes=dict(Counter(kind for each in apart for kind in each.provider_faults)),
        ),
        unplayed=len(seeds) - len(played),
    )


def _difference(
    first: list[Episode], second: list[Episode], milestones: list[str]
) -> Difference | None:
    left, right = ({e.seed: e for e in side if not e.fell_back} for side in (first, second))
    shared = sorted(left.keys() & right.keys())
    if not (shared and milestones):
        return None
    ours, theirs = (_outcomes([side[s] for s in shared], milestones) for side in (left, right))
    gaps = statistics.success_rates(ours) - statistics.success_rates(theirs)
    leads = ours.sum(axis=1) - theirs.sum(axis=1)
    return Difference(
        provider=first[0].provider,
        baseline=second[0].provider,
        episodes=len(shared),
        score=round(statistics.score(ours) - statistics.score(theirs), 2),
        score_interval=statistics.difference_interval(ours, theirs),
        success_rates=dict(zip(milestones, gaps.round(2).tolist(), strict=True)),
        wins=int((leads > 0).sum()),
        ties=int((leads == 0).sum()),
        losses=int((leads < 0).sum()),
    )


def _outcomes(episodes: list[Episode], milestones: list[str]) -> statistics.Outcomes:
    return statistics.outcomes([each.milestones for each in episodes], milestones)


def _score(episodes: list[Episode], milestones: list[str]) -> float | None:
    if not (episodes and milestones):
        return None
    return round(statistics.score(_outcomes(episodes, milestones)), 2)


def _rates(episodes: list[Episode], milestones: list[str]) -> dict[str, float]:
    if not episodes:
        return {}
    rates = statistics.success_rates(_outcomes(episodes, milestones))
    return dict(zip(milestones, rates.round(2).tolist(), strict=True))
