"""The images of a run folder. They are encoded and written behind the pass."""

import asyncio
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from loguru import logger
from PIL import Image

from jevplayer_fsm.matches.bomb.sight import MarkedView, png


class PictureWriter:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._writing: set[asyncio.Task[None]] = set()
        self._fault: str | None = None

    def keep(self, images: Mapping[str, bytes | Image.Image]) -> None:
        """`images` is by path within the run folder."""
        task = asyncio.create_task(asyncio.to_thread(self._write, images))
        self._writing.add(task)
        task.add_done_callback(self._writing.discard)

    def keep_view(self, step: int, sight: MarkedView) -> dict[str, Any]:
        """Returns the paths, as the step's details give them."""
        stem = f"pictures/{step:05}"
        *earlier, marked = sight.shown
        unmarked: list[bytes | Image.Image] = [*earlier, sight.unmarked]
        frames = {f"{stem}-frame{n:02}.png": image for n, image in enumerate(unmarked, 1)}
        mask = {f"{stem}-mask.png": sight.mask} if sight.mask else {}
        self.keep({f"{stem}.png": marked, **frames, **mask})
        return {"picture": f"{stem}.png", "frames": list(frames), "mask": next(iter(mask), None)}

    async def written(self, *, but_for: int = 0) -> None:
        """Wait until at most `but_for` lots are still on their way to the disk."""
        while len(self._writing) > but_for:
            await asyncio.wait(self._writing, return_when=asyncio.FIRST_COMPLETED)

    def _write(self, images: Mapping[str, bytes | Image.Image]) -> None:
        try:
            for name, image in images.items():
                path = self._folder / name
                path.parent.mkdir(exist_ok=True)
                draft = path.with_suffix(".tmp")  # a crash must not leave half an image
                draft.write_bytes(image if isinstance(image, bytes) else png(image))
                draft.replace(path)
        except OSError as error:
            if error.strerror != self._fault:
                logger.error("Cannot keep images in {}: {}.", self._folder, error.strerror)
            self._fault = error.strerror
