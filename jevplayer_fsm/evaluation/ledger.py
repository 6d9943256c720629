"""An evaluation's folder. Each attempt is on disk before it begins, and again when it ends."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from jevplayer_fsm.errors import RecordError
from jevplayer_fsm.evaluation.episode import Episode, Rules
from jevplayer_fsm.records.disk import sync, write_whole, writing
from jevplayer_fsm.records.reader import read_lines, read_stored

RULES_FILE = "rules.json"
EPISODES_FILE = "episodes.jsonl"


class Ledger:
    def __init__(self, folder: Path, rules: Rules) -> None:
        self.folder = folder
        self.rules = rules
        self._path = folder / EPISODES_FILE
        self._attempts = {each.session_id: each for each in read_lines(self._path, Episode)}
        # Rewritten, so that a line that a crash cut short does not run into the next.
        write_whole(self._path, msgspec.json.Encoder().encode_lines(self.attempts))

    @property
    def attempts(self) -> Sequence[Episode]:
        return list(self._attempts.values())

    def finished(self) -> dict[tuple[str, int], Episode]:
        """By provider and seed, so that each counts once: the latest stands."""
        done = (each for each in self._attempts.values() if each.outcome == "finished")
        return {(each.provider, each.seed): each for each in done}

    @property
    def committed_usd(self) -> float:
        return sum(each.spend_usd + each.held_usd for each in self._attempts.values())

    def write(self, episode: Episode) -> None:
        self._attempts[episode.session_id] = episode
        with writing(self._path), self._path.open("ab") as file:
            file.write(msgspec.json.encode(episode) + b"\n")
            sync(file)


@contextmanager
def open_ledger(folder: Path, rules: Rules) -> Iterator[Ledger]:
    """Begin an evaluation in `folder`, or go on with the one that is there."""
    lock = FileLock(folder / ".lock", timeout=0)
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise RecordError(f"Another evaluation is running in {folder}.") from None
    try:
        if (folder / RULES_FILE).exists():
            _check_same(read_stored(folder / RULES_FILE, Rules), rules, folder)
        else:
            write_whole(folder / RULES_FILE, msgspec.json.format(msgspec.json.encode(rules)))
        yield Ledger(folder, rules)
    finally:
        lock.release()


def _check_same(stored: Rules, asked: Rules, folder: Path) -> None:
    was, now = (
        {"world": r.world, "max-steps": r.max_steps, "minutes": r.minutes, "until": r.until}
        | dict(r.settings)
        for r in (stored, asked)
    )
    for name in was:
        if name in now and was[name] != now[name]:
            raise RecordError(
                f"{folder} holds an evaluation with {name} {was[name]}, not {now[name]}. "
                "Use the same, or name another folder."
            )
