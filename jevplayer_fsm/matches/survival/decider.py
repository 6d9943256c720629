"""Turns a question into a choice: the provider's, the gate's or the stand-by's."""

from collections.abc import Callable, Sequence
from time import perf_counter
from typing import NamedTuple

from jevplayer_fsm.charts.machines import Event
from jevplayer_fsm.matches.survival.gate import confidence, read_answer, select_by_need
from jevplayer_fsm.player.cooldown import provider_fault
from jevplayer_fsm.player.match import Match
from jevplayer_fsm.protocols.provider import Answer, Provider, Question
from jevplayer_fsm.protocols.world import Option
from jevplayer_fsm.records.formats import Step


class Decision(NamedTuple):
    option: Option | None
    """`None` if the pick could no longer be carried out when it arrived."""
    step: Step


class Decider:
    def __init__(self, match: Match, provider: Provider, standby: Provider) -> None:
        self._match = match
        self._provider = provider
        self._standby = standby

    async def decide(
        self, question: Question, menu_now: Callable[[], Sequence[Option]]
    ) -> Decision:
        """`menu_now` is asked after the answer, since the game may have run on meanwhile."""
        if len(question.options) == 1:
            return self._take(menu_now(), question.options[0].name, Step(decided_by="only_option"))
        if self._match.cooldown.is_over and (step := await self._ask_provider(question)):
            return self._through_gate(step, menu_now())

        question = Question(state=question.state, options=menu_now())
        pick, _ = read_answer(await self._standby.choose(question), _names(question.options))
        return self._take(question.options, pick, Step(decided_by="fallback"), "fallback_chose")

    async def _ask_provider(self, question: Question) -> Step | None:
        asked = perf_counter()
        try:
            answer = await self._choose(question)
            pick, probabilities = read_answer(answer, _names(question.options))
        except Exception as error:
            self._match.player.dispatch(provider_fault(error))
            return None
        self._match.cooldown.succeed()
        return Step(
            decided_by="model",
            model_pick=pick,
            probabilities=probabilities,
            confidence=confidence(probabilities),
            latency_ms=round((perf_counter() - asked) * 1000, 2),
            input_tokens=answer.input_tokens,
            output_tokens=answer.output_tokens,
            model=answer.model,
            menu_fits=answer.menu_fits,
        )

    async def _choose(self, question: Question) -> Answer:
        try:
            return await self._provider.choose(question)
        finally:
            self._match.player.work.end_if_late()

    def _through_gate(self, step: Step, menu: Sequence[Option]) -> Decision:
        settings, pick = self._match.settings, step.model_pick or ""
        threshold = settings.confidence_thresholds.get(pick, settings.confidence_threshold)
        if (step.confidence or 0) >= threshold:
            return self._take(menu, pick, step, "model_chose")
        step.decided_by, step.gated = "gate", True
        return self._take(
            menu, select_by_need(menu, step.probabilities).name, step, "low_confidence"
        )

    def _take(
        self, menu: Sequence[Option], name: str, step: Step, verdict: str | None = None
    ) -> Decision:
        option = next((option for option in menu if option.name == name), None)
        step.chosen_action = name
        if option and verdict:
            details = {"action": name, "pick": step.model_pick, "confidence": step.confidence}
            self._match.player.dispatch(Event(verdict, details))
        return Decision(option, step)


def _names(menu: Sequence[Option]) -> list[str]:
    return [option.name for option in menu]
