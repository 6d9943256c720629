"""Which questions are asked, in what order, and what a provider is shown of each."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from jevplayer_fsm.evaluation.quiz.asking import as_asked
from jevplayer_fsm.evaluation.quiz.questions import KINDS, QuizQuestion
from jevplayer_fsm.evaluation.quiz.sitting import Paper
from jevplayer_fsm.protocols.provider import Question
from jevplayer_fsm.records.formats import MenuEntry


def spread(questions: Sequence[QuizQuestion]) -> list[QuizQuestion]:
    """An order in which any first part has the kinds in proportion, and many games."""
    shuffled = sorted(questions, key=lambda question: (question.seed, question.step))
    Random("order of questions").shuffle(shuffled)
    places: list[tuple[float, QuizQuestion]] = []
    for kind in KINDS:
        seen: Counter[int] = Counter()
        rounds = []
        for question in (each for each in shuffled if each.kind == kind):
            rounds.append((seen[question.seed], question))
            seen[question.seed] += 1
        rounds.sort(key=lambda pair: pair[0])
        places += [((rank + 0.5) / len(rounds), each) for rank, (_, each) in enumerate(rounds)]
    return [question for _, question in sorted(places, key=lambda pair: pair[0])]


def paper_of(questions: Sequence[QuizQuestion]) -> Paper:
    return Paper(len(questions), lambda: map(_without_values, questions))


def _without_values(question: QuizQuestion) -> Question:
    # Sorted first, so that neither the values nor the file's order can reach the order asked.
    options = sorted(question.options, key=lambda option: option.name)
    Random(f"order of options {question.seed} {question.step}").shuffle(options)
    menu = [MenuEntry(o.name, o.need, o.gain, o.cost, o.rating) for o in options]
    return as_asked(question.state, menu, [option.limit_seconds for option in options])
