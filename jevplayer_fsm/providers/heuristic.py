"""Plays by the world's own ratings. The original calls this `MockProvider`."""

from typing import cast

from jevplayer_fsm.protocols.provider import Answer, Provider, ProviderContext, Question
from jevplayer_fsm.protocols.world import Need, Option


class HeuristicProvider(Provider):
    """It cannot read, but it heeds advice that is just an option's name, unless in danger."""

    def __init__(self, context: ProviderContext) -> None:
        pass

    async def choose(self, question: Question) -> Answer:
        advice = cast(list[str], question.state.get("advice", [""]))
        advised = "_".join(advice[-1].lower().split())

        def merit(option: Option) -> tuple[float, str]:
            return option.rating, option.name

        best = max(question.options, key=merit)
        if best.need > Need.HEALTH and any(option.name == advised for option in question.options):
            return Answer(probabilities={advised: 1.0})
        return Answer(probabilities={best.name: 1.0})
