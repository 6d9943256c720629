"""Turns a question into a choice. It fires a verdict on the answer; the mode says who chooses."""

from collections.abc import Callable, Sequence
from time import perf_counter
from typing import NamedTuple

from jevplayer_fsm.errors import InvalidAnswer
from jevplayer_fsm.matches.survival.gate import confidence, read_answer
from jevplayer_fsm.matches.survival.plan import Selector
from jevplayer_fsm.player.cooldown import provider_fault
from jevplayer_fsm.player.match import Match
from jevplayer_fsm.protocols.provider import Answer, Provider, Question
from jevplayer_fsm.protocols.world import Option
from jevplayer_fsm.records.formats import Step

_PLAYS_THE_PICK = {"goal": True, "fallback": False}
"""By mode. In a mode of the user's own, the pick is played if the model was confident."""


class Decision(NamedTuple):
    option: Option | None
    """`None` if the choice could no longer be carried out when it arrived."""
    step: Step


class Decider:
    def __init__(
        self, match: Match, provider: Provider, standby: Provider, selector: Selector, *, gate: bool
    ) -> None:
        """With no `gate`, every answer counts as confident."""
        self._match = match
        self._player = match.player
        self._provider = provider
        self._standby = standby
        self._selector = selector
        self._threshold = match.settings.confidence_threshold if gate else 0.0
        self._thresholds = match.settings.confidence_thresholds if gate else {}
        self._asked_at: float | None = None

    @property
    def call_seconds(self) -> float:
        """How long the call that is under way has taken."""
        return round(perf_counter() - self._asked_at, 1) if self._asked_at else 0.0

    async def decide(
        self, question: Question, menu_now: Callable[[], Sequence[Option]]
    ) -> Decision:
        """`menu_now` is asked after the answer, since the game may have run on meanwhile."""
        if len(question.options) == 1:
            return self._take(menu_now(), question.options[0].name, Step(decided_by="only_option"))
        if self._match.may_call() and (step := await self._ask_provider(question)):
            return self._follow_mode(step, menu_now())
        self._player.end_if_late()
        return await self._ask_standby(Question(state=question.state, options=menu_now()))

    async def _ask_provider(self, question: Question) -> Step | None:
        asked, tally = perf_counter(), self._match.tally
        try:
            answer = await self._choose(question)
            pick, probabilities = read_answer(answer, _names(question.options))
        except Exception as error:
            if isinstance(error, InvalidAnswer):
                tally.invalid_answers += error.invalid_replies or 1
            self._player.dispatch(provider_fault(error))
            return None
        self._match.cooldown.succeed()
        tally.invalid_answers += answer.invalid_replies
        return Step(
            decided_by="model",
            model_pick=pick,
            probabilities=probabilities,
            confidence=confidence(probabilities, pick),
            latency_ms=round((perf_counter() - asked) * 1000, 2),
            input_tokens=answer.input_tokens,
            output_tokens=answer.output_tokens,
            model=answer.model,
            menu_fits=answer.menu_fits,
        )

    async def _choose(self, question: Question) -> Answer:
        self._asked_at = perf_counter()
        try:
            return await self._provider.choose(question)
        finally:
            self._asked_at = None
            await self._player.catch_up()
            self._player.end_if_late()

    def _follow_mode(self, step: Step, menu: Sequence[Option]) -> Decision:
        pick = step.model_pick or ""
        step.threshold = self._thresholds.get(pick, self._threshold)
        is_confident = (step.confidence or 0) >= step.threshold
        if not is_confident:
            self._give_verdict(
                "low_confidence", self._selector(menu, step.probabilities).name, step
            )
        elif pick in _names(menu):
            self._give_verdict("model_chose", pick, step)
        else:
            return self._take(menu, pick, step)

        if _PLAYS_THE_PICK.get(self._player.state_of("modes"), is_confident):
            return self._take(menu, pick, step)
        step.decided_by, step.gated = "gate", True
        return self._take(menu, self._selector(menu, step.probabilities).name, step)

    async def _ask_standby(self, question: Question) -> Decision:
        step = Step(decided_by="fallback")
        pick, _ = read_answer(await self._standby.choose(question), _names(question.options))
        self._give_verdict("fallback_chose", pick, step)
        return self._take(question.options, pick, step)

    def _give_verdict(self, verdict: str, action: str, step: Step) -> None:
        self._player.fire(verdict, action=action, pick=step.model_pick, confidence=step.confidence)

    def _take(self, menu: Sequence[Option], name: str, step: Step) -> Decision:
        step.chosen_action = name
        return Decision(next((option for option in menu if option.name == name), None), step)


def _names(menu: Sequence[Option]) -> list[str]:
    return [option.name for option in menu]
