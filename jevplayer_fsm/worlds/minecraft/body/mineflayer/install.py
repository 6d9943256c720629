"""Finds Node, and puts the sidecar's locked packages into the user's cache on first use."""

import asyncio
import hashlib
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from loguru import logger
from platformdirs import user_cache_path

from jevplayer_fsm.errors import WorldError

SIDECAR = Path(__file__).parent / "sidecar"

_OLDEST_NODE = 20
_GET_NODE = "Install Node.js 22 or newer, with npm, from https://nodejs.org, and put it on PATH."
_PROGRESS_SECONDS = 5


def node_problem() -> str | None:
    node = shutil.which("node")
    if not node or not (shutil.which("npm") or installed_packages()):
        return f"Minecraft needs Node.js and npm, which were not found. {_GET_NODE}"
    version = subprocess.run([node, "--version"], capture_output=True, text=True).stdout.strip()
    major = version.removeprefix("v").partition(".")[0]
    if not major.isdigit() or int(major) < _OLDEST_NODE:
        return f"Node.js {version or 'on PATH'} cannot run the Minecraft sidecar. {_GET_NODE}"
    return None


def installed_packages() -> Path | None:
    """The `node_modules` to use. A checkout's own comes first, as it does for Node."""
    folders = (SIDECAR / "node_modules", _cache() / "node_modules")
    return next((folder for folder in folders if folder.is_dir()), None)


async def ensure_packages() -> Path:
    if problem := await asyncio.to_thread(node_problem):
        raise WorldError(problem)
    if packages := installed_packages():
        return packages
    cache = _cache()
    logger.info("Installing the Minecraft sidecar into {} (once, about 500 MB)", cache)
    try:
        cache.mkdir(parents=True, exist_ok=True)
        # Built aside and then renamed, so that an interrupted install is never taken for whole.
        with tempfile.TemporaryDirectory(dir=cache) as folder:
            await _npm_ci(Path(folder))
            if not installed_packages():  # another player may have been quicker
                Path(folder, "node_modules").rename(cache / "node_modules")
    except OSError as error:
        raise WorldError(f"Cannot install the Minecraft sidecar into {cache}: {error}") from error
    logger.info("The Minecraft sidecar is installed")
    return cache / "node_modules"


def _cache() -> Path:
    lock = hashlib.sha256((SIDECAR / "package-lock.json").read_bytes()).hexdigest()
    return user_cache_path("jevplayer") / f"sidecar-{lock[:12]}"


async def _npm_ci(folder: Path) -> None:
    for name in ("package.json", "package-lock.json"):
        shutil.copy(SIDECAR / name, folder)
    npm = await asyncio.create_subprocess_exec(
        shutil.which("npm") or "npm",
        *("ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"),
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
    finished = asyncio.ensure_future(npm.communicate())
    locked = json.loads((folder / "package-lock.json").read_bytes())["packages"]
    wanted = [path for path, package in locked.items() if path and not package.get("dev")]
    try:
        while not (await asyncio.wait([finished], timeout=_PROGRESS_SECONDS))[0]:
            count = sum((folder / path / "package.json").exists() for path in wanted)
            logger.info("Installing the Minecraft sidecar: {} of {} packages", count, len(wanted))
    finally:
        if npm.returncode is None:
            npm.kill()
        _, errors = await finished
    if npm.returncode:
        raise WorldError(
            "npm could not install the Minecraft sidecar. Check that it can reach its registry, "
            f"then try again. It said: {errors.decode(errors='replace')[:600].strip()}"
        )


if __name__ == "__main__":  # for images and CI, which install ahead of the first match
    print(asyncio.run(ensure_packages()))
