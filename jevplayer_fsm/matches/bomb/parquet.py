"""Turns a run folder, finished or crashed, into the Parquet file that GPTNT's tools read."""

import base64
import hashlib
import os
import re
import sys
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from loguru import logger

from jevplayer_fsm.errors import InputError, RecordError
from jevplayer_fsm.matches.bomb.record import SEATED, MatchSetup, StepDetails
from jevplayer_fsm.matches.bomb.state import camel_case, snake_case
from jevplayer_fsm.matches.bomb.unplayed import why_unplayed
from jevplayer_fsm.player.match import VERSION
from jevplayer_fsm.records.formats import Step
from jevplayer_fsm.records.reader import Run, read_picture

OUTPUTS_VARIABLE = "EXPERIMENT_RECORDER_OUTPUTS"
ROWS_PER_GROUP = 16
MAX_NAME_BYTES = 255
MAX_PATH_LENGTH = 259 if sys.platform == "win32" else 4095

_DRAFT = ".tmp"

# Version 1 leaves provenance to the player: the release whose format this is, and who wrote it.
_OWN_PROVENANCE = {"gptnt_version": f"1.1.1+jevplayer.{VERSION}", "git_sha": None}

_Details = TypeVar("_Details", MatchSetup, StepDetails)


def diagnose() -> Sequence[str]:
    if find_spec("zstandard"):
        return []
    return ["GPTNT's Parquet file needs an extra: pip install 'jevplayer-fsm[gptnt]'."]


def export_run(folder: Path, destination: Path | None = None) -> Path | None:
    """Blocks on the disk. Returns the file, or `None` for a run with no steps."""
    for problem in diagnose():
        raise InputError(problem)
    record = _Record(Run(folder))
    if not record.steps:
        return None
    if not (destination or os.environ.get(OUTPUTS_VARIABLE)):
        logger.info("GPTNT's record is in the run folder, as {} is not set.", OUTPUTS_VARIABLE)
    if record.unplayed:
        logger.warning("{} GPTNT will count the match as failed, not lost.", record.unplayed)
    destination = destination or Path(os.environ.get(OUTPUTS_VARIABLE) or folder)
    room = min(MAX_NAME_BYTES, MAX_PATH_LENGTH - len(f"{destination.absolute()}/")) - len(_DRAFT)
    path = destination / record.file_name(room)
    draft = path.with_name(path.name + _DRAFT)
    try:
        destination.mkdir(parents=True, exist_ok=True)
        _write(draft, record)
        draft.replace(path)
    except OSError as error:
        raise RecordError(f"Cannot write {path}: {error.strerror or error}.") from None
    return path


def _write(path: Path, record: "_Record") -> None:
    import pyarrow as arrow
    from pyarrow.parquet import ParquetWriter

    text, blob = arrow.large_string(), arrow.large_binary()
    columns = {
        "step": arrow.int32(),
        "timestamp": arrow.float64(),
        **dict.fromkeys(("role", "session_id", "player_uuid", "player_name"), text),
        **dict.fromkeys(("output", "raw_output", "thoughts"), text),
        **dict.fromkeys(("input_messages", "new_messages"), blob),
        "bomb_state": text,
        **dict.fromkeys(("observation", "usage"), blob),
        "num_prompt_truncations": arrow.int32(),
        "error_type": arrow.large_list(text),
        "is_reflection": arrow.bool_(),
    }
    schema, rows = arrow.schema(columns, record.metadata()), record.rows()
    plain = [name for name, kind in columns.items() if kind != blob]
    with (
        path.open("wb") as file,
        ParquetWriter(
            file, schema, compression="none", use_dictionary=plain, write_statistics=plain
        ) as writer,
    ):
        while group := list(islice(rows, ROWS_PER_GROUP)):
            writer.write_table(arrow.Table.from_pylist(group, schema))


class _Record:
    """A run folder in GPTNT's terms."""

    def __init__(self, run: Run) -> None:
        self._folder = run.folder
        seated = next((entry for entry in run.events() if entry.type == SEATED), None)
        if seated is None:
            raise RecordError(f"{run.folder} holds no bomb match, so GPTNT has no record of it.")
        self._setup = self._typed(seated.details, MatchSetup)
        self.steps = [(step, self._typed(step.details, StepDetails)) for step in run.steps()]
        footer = run.footer()
        turns = [details for step, details in self.steps if not step.is_reflection]
        self.unplayed = why_unplayed(
            footer.final_state if footer else {},
            answered_last_turn=bool(turns) and turns[-1].raw_output is not None,
        )
        # A crash is GPTNT's only word for a match that does not count, and is to be run again.
        self._is_hard_crash = bool(self.unplayed) or not run.is_valid()
        final = footer and footer.final_state.get("final_bomb_state")
        if final and self.steps and self._setup.role == "defuser":
            self.steps[-1][1].bomb_state = camel_case(final)

    def file_name(self, room: int) -> str:
        """GPTNT's own name for it, cut to `room` bytes if need be. Its readers go by the footer."""
        # The name is made of what came over Redis, and must stay the name of one file.
        attempt = re.sub(r"[^\w\[\]()=+.,@ -]", "-", self._setup.attempt_name)
        stem = f"{attempt}-{re.sub(r'[^0-9a-f-]', '', self._setup.player_uuid)}".encode()
        room -= len("experiment-.parquet")
        if len(stem) > room:  # the end of the name is what tells one attempt from the next
            digest = hashlib.blake2b(stem, digest_size=8).hexdigest().encode()
            stem = stem[: max(room - len(digest) - 1, 0)] + b"-" + digest
        return f"experiment-{stem.decode(errors='ignore')}.parquet"

    def metadata(self) -> dict[str, str]:
        setup, is_first_version = self._setup, self._setup.gptnt_version == 1
        states = [details.bomb_state for _, details in self.steps if details.bomb_state]
        footer = {
            **(_OWN_PROVENANCE if is_first_version else setup.provenance),
            "descriptor" if is_first_version else "instance": setup.instance,
            "final_bomb_state": snake_case(states[-1]) if states else None,
            "is_hard_crash": self._is_hard_crash,
            "role": setup.role,
        }
        return {
            "footer": _json(footer),
            "format_version": "2" if is_first_version else "3",
            "session_id": setup.session_id,
            "player_uuid": setup.player_uuid,
        }

    def rows(self) -> Iterator[dict[str, object]]:
        setup = self._setup
        for index, (step, details) in enumerate(self.steps):
            usage = {"input_tokens": step.input_tokens, "output_tokens": step.output_tokens}
            yield {
                "step": step.step,
                "timestamp": details.timestamp,
                "role": setup.role,
                "session_id": setup.session_id,
                "player_uuid": setup.player_uuid,
                "player_name": setup.player_name,
                "output": _json(details.output),
                "raw_output": details.raw_output,
                "thoughts": details.thoughts,
                # The manual is stored once. A later row's history is the rows before it.
                "input_messages": _blob([] if index else [self._pinned(step)]),
                "new_messages": _blob(_exchange(step, details)),
                "bomb_state": details.bomb_state and _json(camel_case(details.bomb_state)),
                "observation": _blob(self._observation(details)),
                "usage": _blob({**usage, "requests": int(details.raw_output is not None)}),
                "num_prompt_truncations": details.dropped_turns,
                "error_type": list(details.error_type) or None,
                "is_reflection": step.is_reflection,
            }

    def _pinned(self, step: Step) -> dict[str, object]:
        manual: list[object] = []
        for page in self._setup.manual:
            manual.append(page.text)
            if data := self._image(page.picture):
                manual.append({"kind": "binary", "media_type": "image/png", "data": data})
        parts = [_part("system-prompt", self._setup.instructions, step)]
        parts += [_part("user-prompt", manual, step)] if manual else []
        return {"kind": "request", "parts": parts}

    def _observation(self, details: StepDetails) -> dict[str, object] | None:
        if not (marked := self._image(details.picture)):
            return None
        frames = list(filter(None, map(self._image, details.frames)))
        return {"frames": frames, "segm_mask": self._image(details.mask), "som_image": marked}

    def _image(self, name: str | None) -> str | None:
        picture = read_picture(self._folder, name)
        return base64.b64encode(picture).decode() if picture else None

    def _typed(self, details: Any, kind: type[_Details]) -> _Details:
        try:
            return msgspec.convert(details, kind)
        except msgspec.ValidationError as error:
            raise RecordError(f"{self._folder} is damaged: {error}.") from None


def _exchange(step: Step, details: StepDetails) -> list[dict[str, object]]:
    """As pydantic-ai's messages. The pictures are in the observation."""
    if details.raw_output is None:
        return []
    return [
        {"kind": "request", "parts": [_part("user-prompt", details.prompt, step)]},
        {
            "kind": "response",
            "parts": [{"part_kind": "text", "content": details.raw_output}],
            "model_name": step.model,
            "timestamp": _time_of(step),
        },
    ]


def _part(kind: str, content: object, step: Step) -> dict[str, object]:
    return {"part_kind": kind, "content": content, "timestamp": _time_of(step)}


def _time_of(step: Step) -> str:
    return datetime.fromtimestamp(step.timestamp_ms / 1000, UTC).isoformat()


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _blob(value: object) -> bytes:
    import zstandard

    return zstandard.compress(msgspec.msgpack.encode(value), level=1)
