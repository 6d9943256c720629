"""One evaluation, from its folder to its report."""

import asyncio
import zlib
from collections.abc import Sequence
from contextlib import aclosing
from itertools import count
from pathlib import Path

import msgspec
from loguru import logger
from msgspec import Struct

from jevplayer_fsm.evaluation import tables
from jevplayer_fsm.evaluation.analysis import build_report
from jevplayer_fsm.evaluation.arms import Arm
from jevplayer_fsm.evaluation.episode import Design, Episode, Rules
from jevplayer_fsm.evaluation.interruption import until_stopped
from jevplayer_fsm.evaluation.ledger import Ledger, changed_arm, open_ledger, stored_design
from jevplayer_fsm.evaluation.local import LocalPool, Setup, local_match, lost_here
from jevplayer_fsm.evaluation.page import REPORT_FILE, write_report
from jevplayer_fsm.evaluation.report import FellBack, Report
from jevplayer_fsm.evaluation.runner import Runner
from jevplayer_fsm.evaluation.terminal import progress_bar
from jevplayer_fsm.evaluation.workers import Pool
from jevplayer_fsm.matches.deciding_settings import GATE, PACE
from jevplayer_fsm.settings import Settings


class Study(Struct, frozen=True, kw_only=True):
    rules: Rules
    arms: Sequence[Arm]
    seeds: range
    cap_usd: float
    command: str
    jobs: int = 1
    redis_url: str | None = None
    retry: bool = False
    """Play again the episodes that are counted apart."""
    server_command: str | None = None

    @property
    def labels(self) -> list[str]:
        return [arm.label for arm in self.arms]

    def design(self) -> Design:
        here = not self.redis_url
        return Design(
            arms={arm.label: arm.description(is_played_here=here) for arm in self.arms},
            seeds=(self.seeds[0], self.seeds[-1]),
            spend_cap_usd=self.cap_usd,
            command=self.command,
        )


def shared_settings(settings: Settings) -> dict[str, object]:
    everything = msgspec.to_builtins(settings, enc_hook=str)
    return {key: everything[key] for key in ("model", *GATE, *PACE)}


def usual_folder(parent: Path, study: Study) -> Path:
    """The same command finds the same folder until it is complete, and then a new one."""
    first, last, design = study.seeds[0], study.seeds[-1], study.design()
    mark = zlib.crc32(msgspec.json.encode([study.rules, sorted(study.labels)], order="sorted"))
    folders = (parent / f"eval-{first}-{last}-{mark:08x}-{number}" for number in count(1))
    unsettled = (folder for folder in folders if not _is_settled(folder, study))
    return next(folder for folder in unsettled if not changed_arm(stored_design(folder), design))


async def evaluate(study: Study, folder: Path, stop: asyncio.Event) -> Report:
    """Play what `folder` lacks, or until `stop` is set, and write the report there."""
    pool = await _pool(study, folder)
    async with aclosing(pool):
        with open_ledger(folder, study.rules, study.design()) as ledger:
            await _play(study, ledger, pool, stop)
            report = build_report(ledger, study.labels, study.seeds, study.cap_usd)
            write_report(folder, report, "study.html", tables=tables, links=False)
    return report


async def _pool(study: Study, folder: Path) -> Pool:
    """Raises before anything is written if it is plain that the episodes cannot be played."""
    if study.redis_url:
        from jevplayer_fsm.evaluation.remote import RemotePool

        return await RemotePool.reach(study.redis_url, study.rules)
    for arm in study.arms:
        trial = Episode(session_id="trial", provider=arm.label, seed=study.seeds[0])
        local_match(arm, study.rules, trial, folder)
    arms = {arm.label: arm for arm in study.arms}
    return LocalPool(study.jobs, Setup(arms, study.rules, folder, study.server_command))


async def _play(study: Study, ledger: Ledger, pool: Pool, stop: asyncio.Event) -> None:
    for episode in ledger.attempts:
        if episode.outcome == "begun" and episode.player is None:
            ledger.write(lost_here(episode, ledger.folder))
    done = {pair for pair, e in ledger.finished().items() if e.counts or not study.retry}
    # Seed by seed, so that an interrupted evaluation still compares like with like.
    pairs = [(label, seed) for seed in study.seeds for label in study.labels]
    wanted = [pair for pair in pairs if pair not in done]
    logger.info("{} of {} episodes to play, in {}", len(wanted), len(pairs), ledger.folder)

    with progress_bar(len(pairs) - len(wanted), len(pairs)) as advance:

        def tell(episode: Episode) -> None:
            met = f"{len(episode.milestones)} of {len(episode.all_milestones)}"
            advance(f"{episode.provider}, seed {episode.seed}: {met}")

        free = [arm.label for arm in study.arms if arm.is_baseline]
        runner = Runner(ledger, pool, wanted, free=free, cap_usd=study.cap_usd, on_finished=tell)
        await until_stopped(runner.run(), stop)


class _StoredResult(Struct):
    fell_back: FellBack
    set_apart: dict[int, str] = {}


class _StoredReport(Struct):
    """The part that every version has written."""

    complete: bool
    results: list[_StoredResult]


def _is_settled(folder: Path, study: Study) -> bool:
    try:
        report = msgspec.json.decode((folder / REPORT_FILE).read_bytes(), type=_StoredReport)
    except (OSError, msgspec.DecodeError):
        return False
    to_retry = study.retry and any(it.fell_back.episodes or it.set_apart for it in report.results)
    return report.complete and not to_retry
