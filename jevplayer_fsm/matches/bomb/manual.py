"""Loads the manual: one that GPTNT keeps or has prepared, or a plain folder of pages."""

import re
from collections.abc import Iterable, Sequence
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageOps

from jevplayer_fsm.errors import InputError
from jevplayer_fsm.matches.bomb import artefacts
from jevplayer_fsm.matches.bomb.artefacts import MAX_PAGES
from jevplayer_fsm.matches.bomb.experiment import Experiment
from jevplayer_fsm.matches.bomb.sight import resized
from jevplayer_fsm.settings import Settings

MAX_TEXT_BYTES = 256 * 1024

_PAGE_SUFFIXES = (".txt", ".png", ".jpg", ".jpeg")
_GPTNT_1_FOLDERS = ("text", "images/640_h")
_GPTNT_1_LEAVES_OUT = {f"page_{number}" for number in (1, 2, 4, 17, 18, 19, 20)}
"""The cover, the introductions and the needy modules, which its own player is not shown."""
_NO_MANUAL = (
    "Set `manual` in jevplayer.json to GPTNT 1's storage/manual, to GPTNT 2's "
    "output/manual_cache, or to a folder of pages (page_1.txt, page_1.png and so on)."
)


class Page(NamedTuple):
    text: str
    png: bytes | None


def load_manual(experiment: Experiment, settings: Settings) -> list[Page]:
    """Blocks on the disk. Raises `InputError`, also for a manual of other rules."""
    folder, seed = artefacts.listed_for(experiment) or (settings.manual, settings.manual_rule_seed)
    if folder is None:
        raise InputError(f"This seat includes the manual, and none is set for it. {_NO_MANUAL}")
    if cached := artefacts.cached_in(folder):
        folder, seed = artefacts.choose(cached, experiment), 1
    if _is_prepared(folder):
        seed = artefacts.read_manifest(folder).rule_seed or seed
    pages = _read_folder(folder, settings)
    if seed != (wanted := experiment.mission_spec.rule_seed):
        raise InputError(
            f"The manual in {folder} is for rule seed {seed}, and this bomb has rule seed "
            f"{wanted}. Set `manual` to GPTNT's output/manual_cache after `gptnt manual compile`. "
            "If these are pages of your own for those rules, set `manualRuleSeed`."
        )
    return pages


def diagnose(settings: Settings) -> Sequence[str]:
    try:
        folders = list(artefacts.listed().values())
        if settings.manual:
            folders += artefacts.cached_in(settings.manual) or [settings.manual]
        for folder in folders:
            _read_folder(folder, settings)
        return [] if folders else [f"An Expert needs one. {_NO_MANUAL}"]
    except InputError as error:
        return [str(error)]


def _is_prepared(folder: Path) -> bool:
    return (folder / artefacts.MANIFEST).exists() or folder in artefacts.listed().values()


def _read_folder(folder: Path, settings: Settings) -> list[Page]:
    short, long = sorted((settings.image_width, settings.image_height))
    try:
        return [_read_page(files, (short, long)) for files in _by_page(folder, _files_of(folder))]
    except OSError as error:
        raise InputError(
            f"The manual cannot be read: {error.filename}: {error.strerror}."
        ) from None


def _files_of(folder: Path) -> Iterable[Path]:
    if _is_prepared(folder):
        artefacts.verify(folder)
        return (folder / "pages").iterdir()
    if all((folder / name).is_dir() for name in _GPTNT_1_FOLDERS):
        files = (path for name in _GPTNT_1_FOLDERS for path in (folder / name).iterdir())
        return (path for path in files if path.stem not in _GPTNT_1_LEAVES_OUT)
    return folder.iterdir()


def _by_page(folder: Path, files: Iterable[Path]) -> list[list[Path]]:
    """The files that share a name make one page. Page 2 comes before page 10."""
    pages: dict[str, list[Path]] = {}
    for path in sorted(files):
        if path.suffix.lower() in _PAGE_SUFFIXES and not path.name.startswith("."):
            place = re.sub(r"\d+", lambda number: number[0].zfill(9), path.stem.casefold())
            pages.setdefault(place, []).append(path)
    if not 0 < len(pages) <= MAX_PAGES:
        raise InputError(
            f"{folder} holds {len(pages)} pages as .txt, .png or .jpg files. "
            f"A manual has from 1 to {MAX_PAGES}."
        )
    return [pages[place] for place in sorted(pages)]


def _read_page(files: list[Path], size: tuple[int, int]) -> Page:
    texts = [path for path in files if path.suffix.lower() == ".txt"]
    pictures = [path for path in files if path not in texts]
    for twins in (texts, pictures):
        if len(twins) > 1:
            raise InputError(f"{twins[0]} and {twins[1].name} are the same page. Keep one.")
    return Page(
        _read_text(texts[0]) if texts else "",
        _read_picture(pictures[0], size) if pictures else None,
    )


def _read_text(path: Path) -> str:
    if path.stat().st_size > MAX_TEXT_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_TEXT_BYTES // 1024} KiB.")
    try:
        return path.read_text(encoding="utf-8-sig").strip()
    except UnicodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def _read_picture(path: Path, size: tuple[int, int]) -> bytes:
    data = BytesIO(path.read_bytes())
    try:
        page = ImageOps.exif_transpose(Image.open(data, formats=("PNG", "JPEG"))).convert("RGBA")
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        raise InputError(f"{path} is damaged, too large, or no PNG or JPEG picture.") from None
    on_paper = Image.alpha_composite(Image.new("RGBA", page.size, "white"), page)
    file = BytesIO()  # Pillow's slower, smaller PNG pays here: a page goes with every request
    resized(on_paper.convert("RGB"), size).save(file, "PNG")
    return file.getvalue()
