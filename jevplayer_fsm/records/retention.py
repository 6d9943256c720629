"""Keeps a folder of runs within a size, by deleting the oldest. In any doubt, a folder is kept."""

import re
import shutil
from contextlib import suppress
from pathlib import Path

from loguru import logger

from jevplayer_fsm.errors import RecordError
from jevplayer_fsm.records.formats import EVENTS_FILE, FOOTER_FILE, STEPS_FILE
from jevplayer_fsm.records.reader import Run, is_closed

MEGABYTE = 10**6

_OUR_FOLDER = re.compile(r"(?P<began>\d{8}-\d{6})-[\w-]{1,8}-[0-9a-f]{4}")
_OUR_FILE = re.compile(
    "|".join(map(re.escape, (EVENTS_FILE, STEPS_FILE, FOOTER_FILE)))
    + r"|(pictures|manual)(/\d+(-frame\d+|-mask)?\.png)?|experiment-[^/]+\.parquet"
)


def prune(parent: Path, max_mb: float | None) -> list[Path]:
    """Blocks on the disk. Returns the runs that were deleted. The newest is always kept."""
    if not max_mb:
        return []
    sizes = _finished_runs(parent)
    excess = sum(sizes.values()) - max_mb * MEGABYTE
    deleted = []
    for folder in list(sizes)[:-1]:
        if excess > 0 and _delete(folder):
            excess -= sizes[folder]
            deleted.append(folder)
    if deleted:
        logger.info("Deleted the oldest runs in {} for maxRunsMb: {}", parent, len(deleted))
    return deleted


def size_of(folder: Path) -> int:
    """In bytes. Blocks on the disk."""
    return sum(path.lstat().st_size for path in folder.rglob("*") if path.is_file())


def _finished_runs(parent: Path) -> dict[Path, int]:
    """Their sizes, oldest first. A run that someone has renamed or added to is theirs."""
    found = []
    for folder in parent.glob("*"):
        with suppress(OSError, RecordError):  # it is no run, or another player is deleting it
            if (name := _OUR_FOLDER.fullmatch(folder.name)) and _holds_only_a_run(folder):
                ended = (folder / FOOTER_FILE).stat().st_mtime
                found.append((name["began"], ended, folder, size_of(folder)))
    return {folder: size for _, _, folder, size in sorted(found)}


def _holds_only_a_run(folder: Path) -> bool:
    if folder.is_symlink():
        return False
    footer = Run(folder).footer()
    return bool(footer and "jevplayer_version" in footer.provenance) and all(
        _OUR_FILE.fullmatch(path.relative_to(folder).as_posix()) and not path.is_symlink()
        for path in folder.rglob("*")
    )


def _delete(folder: Path) -> bool:
    try:
        if not is_closed(Run(folder)):  # its player may still be exporting it
            return False
        shutil.rmtree(folder)
    except (OSError, RecordError) as error:
        if folder.exists():
            logger.warning("Cannot delete the old run {}: {}", folder, error)
    return not folder.exists()
