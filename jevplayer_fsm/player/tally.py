"""Counts a match's decisions as they are recorded."""

from collections import Counter, deque

from jevplayer_fsm.records.formats import Step

ROLLING_CALLS = 100


class Tally:
    def __init__(self) -> None:
        self.steps = 0
        self.decisions = {"model": 0, "gate": 0, "fallback": 0, "only_option": 0}
        self.provider_faults: Counter[str] = Counter()
        """By the name of the event."""
        self.invalid_answers = 0
        """Replies that named no option."""
        self.models: Counter[str] = Counter()
        """The answers of each, by the name that its server gave."""
        self.last = Step()
        self._latencies: deque[float] = deque(maxlen=ROLLING_CALLS)

    def add(self, step: Step) -> None:
        self.steps += 1
        if step.decided_by:
            self.decisions[step.decided_by] += 1
            self.last = step
        if step.model:
            self.models[step.model] += 1
        if step.latency_ms is not None:
            self._latencies.append(step.latency_ms)

    @property
    def gated_share(self) -> float:
        """Of the answers that the model gave, the share that was under the threshold."""
        answers = self.decisions["model"] + self.decisions["gate"]
        return round(self.decisions["gate"] / answers, 4) if answers else 0.0

    def latency_ms(self, percent: int) -> float | None:
        ranked = sorted(self._latencies)
        return ranked[len(ranked) * percent // 100] if ranked else None
