"""One evaluation, from its folder to its report."""

import asyncio
import zlib
from collections.abc import Sequence
from contextlib import aclosing, suppress
from itertools import count
from pathlib import Path

import msgspec
from loguru import logger
from msgspec import Struct

from jevplayer_fsm.evaluation.crew import Crew
from jevplayer_fsm.evaluation.episode import Episode, Rules
from jevplayer_fsm.evaluation.ledger import Ledger, open_ledger
from jevplayer_fsm.evaluation.local import LocalCrew, local_match, lost_here
from jevplayer_fsm.evaluation.page import render_page
from jevplayer_fsm.evaluation.report import Report, build_report
from jevplayer_fsm.evaluation.runner import Runner
from jevplayer_fsm.evaluation.terminal import progress_bar
from jevplayer_fsm.records.disk import write_whole
from jevplayer_fsm.settings import Settings

REPORT_FILE = "report.json"
PAGE_FILE = "report.html"

_DECIDING_SETTINGS = (
    "model",
    "confidenceThreshold",
    "confidenceThresholds",
    "minDecisionIntervalMs",
    "maxActionAgeMs",
    "safeDefaultAction",
)


class Study(Struct, frozen=True, kw_only=True):
    rules: Rules
    providers: Sequence[str]
    seeds: range
    cap_usd: float
    jobs: int = 1
    redis_url: str | None = None
    retry: bool = False
    """Play again the episodes that fell back."""


def deciding_settings(settings: Settings) -> dict[str, object]:
    everything = msgspec.to_builtins(settings, enc_hook=str)
    return {key: everything[key] for key in _DECIDING_SETTINGS}


def usual_folder(parent: Path, study: Study) -> Path:
    """The same command finds the same folder until it is complete, and then a new one."""
    first, last = study.seeds[0], study.seeds[-1]
    mark = zlib.crc32(msgspec.json.encode([study.rules, sorted(study.providers)], order="sorted"))
    folders = (parent / f"eval-{first}-{last}-{mark:08x}-{number}" for number in count(1))
    return next(folder for folder in folders if not _is_settled(folder, study))


async def evaluate(study: Study, settings: Settings, folder: Path, stop: asyncio.Event) -> Report:
    """Play what `folder` lacks, or until `stop` is set, and write the report there."""
    crew = await _crew(study, settings, folder)
    async with aclosing(crew):
        with open_ledger(folder, study.rules) as ledger:
            await _play(study, ledger, crew, stop)
            report = build_report(ledger, study.providers, study.seeds, study.cap_usd)
            write_whole(folder / REPORT_FILE, msgspec.json.format(msgspec.json.encode(report)))
            write_whole(folder / PAGE_FILE, render_page(report).encode())
    return report


async def _crew(study: Study, settings: Settings, folder: Path) -> Crew:
    """Raises before anything is written if it is plain that the episodes cannot be played."""
    if study.redis_url:
        from jevplayer_fsm.evaluation.remote import RemoteCrew

        return await RemoteCrew.reach(study.redis_url, study.rules)
    for provider in study.providers:
        trial = Episode(session_id="trial", provider=provider, seed=study.seeds[0])
        local_match(settings, study.rules, trial, folder)
    return LocalCrew(study.jobs, settings, study.rules, folder)


async def _play(study: Study, ledger: Ledger, crew: Crew, stop: asyncio.Event) -> None:
    for episode in ledger.attempts:
        if episode.outcome == "begun" and episode.player is None:
            ledger.write(lost_here(episode, ledger.folder))
    done = {pair for pair, e in ledger.finished().items() if not (study.retry and e.fell_back)}
    # Seed by seed, so that an interrupted evaluation still compares like with like.
    pairs = [(provider, seed) for seed in study.seeds for provider in study.providers]
    wanted = [pair for pair in pairs if pair not in done]
    logger.info("{} of {} episodes to play, in {}", len(wanted), len(pairs), ledger.folder)

    with progress_bar(len(pairs) - len(wanted), len(pairs)) as on_finished:
        runner = Runner(ledger, crew, wanted, cap_usd=study.cap_usd, on_finished=on_finished)
        running, stopping = asyncio.create_task(runner.run()), asyncio.create_task(stop.wait())
        await asyncio.wait([running, stopping], return_when=asyncio.FIRST_COMPLETED)
        stopping.cancel()
        running.cancel()
        with suppress(asyncio.CancelledError):
            await running


def _is_settled(folder: Path, study: Study) -> bool:
    try:
        report = msgspec.json.decode((folder / REPORT_FILE).read_bytes(), type=Report)
    except (OSError, msgspec.DecodeError):
        return False
    to_retry = study.retry and any(result.fell_back.episodes for result in report.results)
    return report.complete and not to_retry
