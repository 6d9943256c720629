"""One quiz, from its questions to its report."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import Struct

from jevplayer_fsm.errors import InputError
from jevplayer_fsm.evaluation.arms import Arm
from jevplayer_fsm.evaluation.interruption import until_stopped
from jevplayer_fsm.evaluation.ledger import is_study
from jevplayer_fsm.evaluation.page import write_report
from jevplayer_fsm.evaluation.quiz import marking, paper, second_opinion, tables
from jevplayer_fsm.evaluation.quiz.questions import SHIPPED, QuizQuestion, read_questions
from jevplayer_fsm.evaluation.quiz.sitting import Paper, Sitting, seated, take_turns
from jevplayer_fsm.records.disk import write_whole, writing
from jevplayer_fsm.records.reader import Run

ANSWERS_FILE = "answers.jsonl"


class Quiz(Struct, frozen=True, kw_only=True):
    source: Path | None
    """A question file or a run folder. `None` is the shipped set."""
    arms: Sequence[Arm]
    most_questions: int | None = None
    cap_usd: float
    folder: Path


async def give(quiz: Quiz, stop: asyncio.Event) -> marking.Report | second_opinion.Report:
    """Ask until the last question or until `stop` is set, and write the report."""
    if quiz.source and quiz.source.is_dir():
        return await _ask_again(quiz, Run(quiz.source), stop)
    questions = paper.spread(read_questions(quiz.source or SHIPPED))[: quiz.most_questions]
    sittings = await _sit(quiz, paper.paper_of(questions), stop)
    report = marking.build_report(
        questions, sittings, source=str(quiz.source or "shipped"), folder=str(quiz.folder)
    )
    write_whole(quiz.folder / ANSWERS_FILE, _answers(questions, sittings))
    write_report(quiz.folder, report, "quiz.html", tables=tables)
    return report


async def _ask_again(quiz: Quiz, run: Run, stop: asyncio.Event) -> second_opinion.Report:
    steps = second_opinion.decisions_of(run, quiz.most_questions)
    sittings = await _sit(quiz, second_opinion.paper_of(run, steps), stop)
    report = second_opinion.build_report(
        steps, sittings, source=str(run.folder), folder=str(quiz.folder)
    )
    write_report(quiz.folder, report, "second_opinion.html", tables=tables)
    return report


async def _sit(quiz: Quiz, questions: Paper, stop: asyncio.Event) -> list[Sitting]:
    async with seated(quiz.arms, questions.seed) as sittings:
        # Before any money is spent, and only once the input is known to be good.
        if is_study(quiz.folder):
            raise InputError(f"{quiz.folder} holds a study. Name another folder.")
        with writing(quiz.folder):
            quiz.folder.mkdir(parents=True, exist_ok=True)
        await until_stopped(take_turns(sittings, questions, quiz.cap_usd), stop)
    return sittings


def _answers(questions: Sequence[QuizQuestion], sittings: Sequence[Sitting]) -> bytes:
    lines = [
        {
            "provider": sitting.arm.name,
            "seed": each.question.seed,
            "step": each.question.step,
            "kind": each.question.kind,
            "regret": round(each.regret, 6),
            "is_best": each.is_best,
            **msgspec.structs.asdict(each.reply),
        }
        for sitting in sittings
        for each in marking.marks_of(questions, sitting)
    ]
    return msgspec.json.Encoder().encode_lines(lines)
