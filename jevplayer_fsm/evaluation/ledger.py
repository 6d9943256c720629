"""An evaluation's folder. Each attempt is on disk before it begins, and again when it ends."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout
from loguru import logger
from msgspec.structs import replace

from jevplayer_fsm.errors import RecordError
from jevplayer_fsm.evaluation.episode import Design, Episode, Rules
from jevplayer_fsm.records.disk import sync, write_whole, writing
from jevplayer_fsm.records.reader import read_lines, read_stored

RULES_FILE = "rules.json"
DESIGN_FILE = "design.json"
EPISODES_FILE = "episodes.jsonl"

_REMEDY = "Use the same, or name another folder."


class Ledger:
    """Anyone may read one, even while it grows. `open_ledger` gives one to write."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.rules = read_stored(folder / RULES_FILE, Rules)
        self.design = stored_design(folder)
        self._path = folder / EPISODES_FILE
        self._attempts = {each.session_id: each for each in read_lines(self._path, Episode)}

    @property
    def attempts(self) -> Sequence[Episode]:
        return list(self._attempts.values())

    def finished(self) -> dict[tuple[str, int], Episode]:
        """By provider and seed, so that each counts once: the latest stands."""
        done = (each for each in self._attempts.values() if each.outcome == "finished")
        return {(each.provider, each.seed): each for each in done}

    def run_folders(self) -> dict[str, Path]:
        """By session, of the episodes played here. Studies get passed around, so none leads out."""
        here = (each for each in self._attempts.values() if each.run_folder and not each.player)
        named = {each.session_id: self.folder / (each.run_folder or "") for each in here}
        home = self.folder.resolve()
        return {key: path for key, path in named.items() if path.resolve().is_relative_to(home)}

    @property
    def committed_usd(self) -> float:
        return sum(each.spend_usd + each.held_usd for each in self._attempts.values())

    def rewrite(self) -> None:
        """So that a line that a crash cut short does not run into the next."""
        write_whole(self._path, msgspec.json.Encoder().encode_lines(self.attempts))

    def write(self, episode: Episode) -> None:
        self._attempts[episode.session_id] = episode
        with writing(self._path), self._path.open("ab") as file:
            file.write(msgspec.json.encode(episode) + b"\n")
            sync(file)


def is_study(folder: Path) -> bool:
    return (folder / RULES_FILE).is_file()


def stored_design(folder: Path) -> Design:
    """Version 0.1.0 stored none."""
    path = folder / DESIGN_FILE
    return read_stored(path, Design) if path.exists() else Design()


@contextmanager
def open_ledger(folder: Path, rules: Rules, design: Design | None = None) -> Iterator[Ledger]:
    """Begin an evaluation in `folder`, or go on with the one that is there."""
    lock = FileLock(folder / ".lock", timeout=0)
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise RecordError(f"Another evaluation is running in {folder}.") from None
    try:
        if not is_study(folder):
            _store(folder / RULES_FILE, rules)
        ledger = Ledger(folder)
        if change := _change(_terms(ledger.rules), _terms(rules)):
            raise RecordError(f"{folder} holds an evaluation with {change}. {_REMEDY}")
        if design:
            _take_design(ledger, design)
        ledger.rewrite()
        yield ledger
    finally:
        lock.release()


def changed_arm(stored: Design, asked: Design) -> str | None:
    for label, description in asked.arms.items():
        if change := _change(stored.arms.get(label, {}), description):
            return f"{label} played with {change}"
    return None


def _take_design(ledger: Ledger, design: Design) -> None:
    if change := changed_arm(ledger.design, design):
        raise RecordError(f"In {ledger.folder}, {change}. {_REMEDY}")
    played = {episode.provider for episode in ledger.attempts}
    for label in played.intersection(design.arms).difference(ledger.design.arms):
        logger.warning("The folder does not say which endpoint and charts {} had before.", label)
    ledger.design = replace(design, arms={**ledger.design.arms, **design.arms})
    _store(ledger.folder / DESIGN_FILE, ledger.design)


def _terms(rules: Rules) -> dict[str, object]:
    limits = {"max-steps": rules.max_steps, "minutes": rules.minutes, "until": rules.until}
    servers = "given" if rules.fresh_servers else "left out"
    return {"world": rules.world, "--server-command": servers, **limits, **rules.settings}


def _change(was: Mapping[str, object], now: Mapping[str, object]) -> str | None:
    changed = (name for name in was if name in now and was[name] != now[name])
    return next((f"{name} {was[name]}, not {now[name]}" for name in changed), None)


def _store(path: Path, value: Rules | Design) -> None:
    write_whole(path, msgspec.json.format(msgspec.json.encode(value)))
