"""Loads the manual: GPTNT's prepared artefact, or a plain folder of pages."""

import hashlib
import json
import os
import re
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct
from PIL import Image, ImageOps

from jevplayer_fsm.documents import convert, read_json
from jevplayer_fsm.errors import InputError
from jevplayer_fsm.matches.bomb.experiment import Experiment
from jevplayer_fsm.matches.bomb.sight import resized
from jevplayer_fsm.settings import Settings

ARTEFACTS_VARIABLE = "GPTNT_MANUAL_ARTIFACTS"
MAX_PAGES = 200
MAX_TEXT_BYTES = 256 * 1024

_MANIFEST = "manifest.json"
_PAGE_SUFFIXES = (".txt", ".png", ".jpg", ".jpeg")
_NO_MANUAL = (
    "Set `manual` in jevplayer.json to a folder of pages (page_1.txt, page_1.png and so on), or "
    f"set {ARTEFACTS_VARIABLE} as GPTNT does."
)


class Page(NamedTuple):
    text: str
    png: bytes | None


class _File(Struct, forbid_unknown_fields=True):
    path: str
    sha256: str


class _Manifest(Struct, forbid_unknown_fields=True):
    artifact: str
    inputs: list[dict[str, Any]]
    renderer: dict[str, Any]
    page_count: int
    files: list[_File]


def load_manual(experiment: Experiment, settings: Settings) -> list[Page]:
    """Blocks on the disk. Raises `InputError`."""
    folder = _prepared_for(experiment) or settings.manual
    if folder is None:
        raise InputError(f"This seat includes the manual, and none is set for it. {_NO_MANUAL}")
    return _read_folder(folder, settings)


def diagnose(settings: Settings) -> Sequence[str]:
    try:
        for folder in [*_artefacts().values(), *filter(None, [settings.manual])]:
            _read_folder(folder, settings)
        return [] if _artefacts() or settings.manual else [f"An Expert needs one. {_NO_MANUAL}"]
    except InputError as error:
        return [str(error)]


def _artefacts() -> dict[str, Path]:
    try:
        folders = msgspec.json.decode(
            os.environ.get(ARTEFACTS_VARIABLE) or "{}", type=dict[str, str]
        )
    except msgspec.DecodeError as error:
        raise InputError(f"{ARTEFACTS_VARIABLE} must map keys to folders: {error}.") from None
    return {key: Path(folder) for key, folder in folders.items()}


def _prepared_for(experiment: Experiment) -> Path | None:
    profile, artefacts = experiment.manual_profile, _artefacts()
    # Earlier releases of GPTNT leave the rule seed out of the key.
    for subject in ({"profile": profile, "rule_seed": experiment.mission_spec.rule_seed}, profile):
        text = json.dumps(subject, sort_keys=True)
        if folder := artefacts.get(hashlib.blake2b(text.encode(), digest_size=16).hexdigest()):
            return folder
    return None


def _read_folder(folder: Path, settings: Settings) -> list[Page]:
    short, long = sorted((settings.image_width, settings.image_height))
    try:
        if (folder / _MANIFEST).exists() or folder in _artefacts().values():
            _verify(folder)
            folder /= "pages"
        return [_read_page(files, (short, long)) for files in _page_files(folder)]
    except OSError as error:
        raise InputError(
            f"The manual cannot be read: {error.filename}: {error.strerror}."
        ) from None


def _verify(folder: Path) -> None:
    def invalid(problem: str) -> InputError:
        return InputError(f"The prepared manual in {folder} is invalid: {problem}.")

    try:
        keys = frozenset(_Manifest.__struct_fields__)
        manifest = convert(read_json(folder / _MANIFEST), _Manifest, keys=keys)
    except InputError as error:
        raise invalid(str(error).rstrip(".")) from None
    recipe = {"inputs": manifest.inputs, "renderer": manifest.renderer}
    # The manifest does not say whether text beyond ASCII was escaped before it was hashed.
    spellings = [
        json.dumps(recipe, sort_keys=True, separators=(",", ":"), ensure_ascii=escaped)
        for escaped in (True, False)
    ]
    digests = [hashlib.sha256(text.encode(errors="replace")).hexdigest() for text in spellings]
    if manifest.artifact not in digests or manifest.artifact != folder.resolve().name:
        raise invalid("its name is not the checksum of its inputs and renderer")
    if not 0 < manifest.page_count <= MAX_PAGES:
        raise invalid(f"page_count must be from 1 to {MAX_PAGES}")

    numbers = range(1, manifest.page_count + 1)
    due = {"handbook.pdf", *(f"pages/{n:04}.{kind}" for n in numbers for kind in ("txt", "png"))}
    checksums = {file.path: file.sha256 for file in manifest.files}
    present = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
    for names, problem in (
        (due ^ checksums.keys(), "is wrongly listed or left out in the manifest"),
        (due - present, "is missing"),
        (present - due - {_MANIFEST}, "does not belong there"),
    ):
        if names:
            raise invalid(f"{min(names)} {problem}")
    for name, checksum in checksums.items():
        with (folder / name).open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != checksum:
                raise invalid(f"{name} does not match its checksum")


def _page_files(folder: Path) -> list[list[Path]]:
    """The files that share a name make one page. Page 2 comes before page 10."""
    pages: dict[str, list[Path]] = {}
    for path in sorted(folder.iterdir()):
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
