"""The question file: one JSON object a line. docs/quiz.md describes it.

A field may be added, with a default. Any other change needs a new version and a migration.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct

from jevplayer_fsm.errors import InputError
from jevplayer_fsm.records.disk import write_whole
from jevplayer_fsm.text import printable

FORMAT_VERSION = 1
SHIPPED = Path(__file__).with_name("crafter.jsonl")

MAX_FILE_BYTES = 32 * 2**20
MAX_QUESTION_BYTES = 64 * 2**10
MAX_QUESTIONS = 10_000
MAX_OPTIONS = 64

Kind = Literal["danger", "needs", "progress"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_Number = Annotated[float, Meta(ge=-1e9, le=1e9)]
_Size = Annotated[float, Meta(ge=0, le=1e9)]


class ValuedOption(Struct, frozen=True, kw_only=True):
    """An `Option` without its skill, and with what came of choosing it."""

    name: Annotated[str, Meta(min_length=1, max_length=200)]
    need: Literal["danger", "health", "food", "shelter", "milestone", "spare"]
    gain: str
    cost: str
    rating: _Number
    limit_seconds: _Size = 0.0
    value: _Number
    """The mean result of the games played on from here. Higher is better."""
    standard_error: _Size


class QuizQuestion(Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    world: str = "crafter"
    kind: Kind
    seed: int
    """Of the game that it comes from. Questions that share one are not independent."""
    step: int
    """The game step at which it was asked."""
    state: Mapping[str, Any]
    options: Annotated[Sequence[ValuedOption], Meta(min_length=2, max_length=MAX_OPTIONS)]
    """In any order: they are shuffled when the question is asked."""

    def __post_init__(self) -> None:
        if len({option.name for option in self.options}) < len(self.options):
            raise ValueError("two options have the same name")


class _Version(Struct):
    format_version: int = FORMAT_VERSION


def read_questions(path: Path) -> list[QuizQuestion]:
    """Raises `InputError`, which names the line at fault."""
    lines = [(number, line) for number, line in enumerate(_lines(path), 1) if line.strip()]
    if not 0 < len(lines) <= MAX_QUESTIONS:
        raise InputError(f"{path} has {len(lines)} lines. A quiz has 1 to {MAX_QUESTIONS}.")
    return [_decode(line, f"{path}, line {number}") for number, line in lines]


def write_questions(path: Path, questions: Iterable[QuizQuestion]) -> None:
    """Raises `InputError` for a question that could not be read back."""
    lines = [msgspec.json.encode(question) for question in questions]
    for number, line in enumerate(lines, 1):
        _decode(line.decode(), f"Question {number}")
    write_whole(path, b"".join(line + b"\n" for line in lines))


def _lines(path: Path) -> list[str]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path} is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB.")
        return path.read_text(encoding="utf-8-sig").split("\n")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    except UnicodeError:
        raise InputError(f"{path}: this is not UTF-8 text. Save it as UTF-8.") from None


def _decode(line: str, place: str) -> QuizQuestion:
    if len(line.encode()) > MAX_QUESTION_BYTES:
        raise InputError(f"{place}: a question may take {MAX_QUESTION_BYTES // 2**10} KiB at most.")
    try:
        if (version := msgspec.json.decode(line, type=_Version).format_version) > FORMAT_VERSION:
            raise InputError(f"{place}: format {version} needs a newer JevPlayer.")
        return msgspec.json.decode(line, type=QuizQuestion)
    except msgspec.ValidationError as error:
        raise InputError(f"{place}: {printable(str(error))}.") from None
    except (msgspec.DecodeError, RecursionError):
        raise InputError(f"{place}: each question is one JSON object on one line.") from None
