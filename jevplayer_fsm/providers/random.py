"""The baseline: any option on the menu."""

from random import Random

from jevplayer_fsm.protocols.provider import Answer, Provider, ProviderContext, Question


class RandomProvider(Provider):
    """It is sure of its pick. Otherwise the gate would play in its place."""

    def __init__(self, context: ProviderContext) -> None:
        self._random = Random(f"random provider {context.seed}")

    async def choose(self, question: Question) -> Answer:
        return Answer(probabilities={self._random.choice(question.options).name: 1.0})
