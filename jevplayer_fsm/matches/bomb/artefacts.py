"""GPTNT 2's prepared manuals: a folder each, named by the checksum of what it was made from."""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from jevplayer_fsm.documents import convert, read_json
from jevplayer_fsm.errors import InputError
from jevplayer_fsm.matches.bomb.experiment import Experiment

VARIABLE = "GPTNT_MANUAL_ARTIFACTS"
MANIFEST = "manifest.json"
MAX_PAGES = 200


class _File(Struct, forbid_unknown_fields=True):
    path: str
    sha256: str


class Manifest(Struct, forbid_unknown_fields=True):
    artifact: str
    inputs: list[dict[str, Any]]
    renderer: dict[str, Any]
    page_count: int
    files: list[_File]
    rule_seed: int | None = None
    """The first releases of GPTNT 2 leave it out, as they know only the usual rules."""


def listed() -> dict[str, Path]:
    """The map that GPTNT hands to the players that it starts."""
    try:
        folders = msgspec.json.decode(os.environ.get(VARIABLE) or "{}", type=dict[str, str])
    except msgspec.DecodeError as error:
        raise InputError(f"{VARIABLE} must map keys to folders: {error}.") from None
    return {key: Path(folder) for key, folder in folders.items()}


def listed_for(experiment: Experiment) -> tuple[Path, int] | None:
    """The folder, and the rule seed that its key stands for."""
    profile, seed = experiment.manual_profile, experiment.mission_spec.rule_seed
    for subject, keyed_seed in (({"profile": profile, "rule_seed": seed}, seed), (profile, 1)):
        text = json.dumps(subject, sort_keys=True)
        if folder := listed().get(hashlib.blake2b(text.encode(), digest_size=16).hexdigest()):
            return folder, keyed_seed
    return None


def cached_in(folder: Path) -> list[Path]:
    """The artefacts in GPTNT's `manual_cache`, or in the `artifacts` folder within it."""
    found = [*folder.glob(f"*/{MANIFEST}"), *folder.glob(f"artifacts/*/{MANIFEST}")]
    return sorted(path.parent for path in found)


def choose(folders: list[Path], experiment: Experiment) -> Path:
    """The one that was made from the experiment's documents, for its rule seed."""
    seed, cache = experiment.mission_spec.rule_seed, folders[0].parent
    fitting = [
        folder
        for folder in folders
        if ((manifest := read_manifest(folder)).rule_seed or 1) == seed
        and _has_documents(manifest, experiment.manual_profile)
    ]
    if not fitting:
        raise InputError(
            f"No manual in {cache} has this experiment's documents for rule seed {seed}. "
            "Run `gptnt manual compile` for its suite."
        )
    if len(fitting) > 1:
        raise InputError(
            f"{fitting[0]} and {fitting[1].name} both fit this experiment. "
            "Set `manual` to one, or delete the other."
        )
    return fitting[0]


def _has_documents(manifest: Manifest, profile: Mapping[str, Any] | None) -> bool:
    """Its inputs are the front matter, if any, and then the profile's documents in order."""
    documents = profile and profile.get("documents")
    if not (profile and isinstance(documents, list)):
        return True
    front = len(manifest.inputs) - len(documents)
    if front < 0 or bool(front) != bool(profile.get("include_frontmatter")):
        return False
    return all(
        isinstance(asked, dict) and asked.get(key) in (None, made.get(key))
        for asked, made in zip(documents, manifest.inputs[front:], strict=True)
        for key in ("source", "id", "language", "document")
    )


def read_manifest(folder: Path) -> Manifest:
    try:
        keys = frozenset(Manifest.__struct_fields__)
        return convert(read_json(folder / MANIFEST), Manifest, keys=keys)
    except InputError as error:
        raise _invalid(folder, str(error).rstrip(".")) from None


def verify(folder: Path) -> None:
    """Raises `InputError` unless its name, its file list and its checksums are right."""
    manifest = read_manifest(folder)
    recipe: dict[str, object] = {"inputs": manifest.inputs, "renderer": manifest.renderer}
    if manifest.rule_seed is not None:
        recipe["rule_seed"] = manifest.rule_seed
    # The manifest does not say whether text beyond ASCII was escaped before it was hashed.
    spellings = [
        json.dumps(recipe, sort_keys=True, separators=(",", ":"), ensure_ascii=escaped)
        for escaped in (True, False)
    ]
    digests = [hashlib.sha256(text.encode(errors="replace")).hexdigest() for text in spellings]
    if manifest.artifact not in digests or manifest.artifact != folder.resolve().name:
        raise _invalid(folder, "its name is not the checksum of what it was made from")
    if not 0 < manifest.page_count <= MAX_PAGES:
        raise _invalid(folder, f"page_count must be from 1 to {MAX_PAGES}")
    _verify_files(folder, manifest)


def _verify_files(folder: Path, manifest: Manifest) -> None:
    numbers = range(1, manifest.page_count + 1)
    due = {"handbook.pdf", *(f"pages/{n:04}.{kind}" for n in numbers for kind in ("txt", "png"))}
    checksums = {file.path: file.sha256 for file in manifest.files}
    present = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
    for names, problem in (
        (due ^ checksums.keys(), "is wrongly listed or left out in the manifest"),
        (due - present, "is missing"),
        (present - due - {MANIFEST}, "does not belong there"),
    ):
        if names:
            raise _invalid(folder, f"{min(names)} {problem}")
    for name, checksum in checksums.items():
        with (folder / name).open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != checksum:
                raise _invalid(folder, f"{name} does not match its checksum")


def _invalid(folder: Path, problem: str) -> InputError:
    return InputError(f"The prepared manual in {folder} is invalid: {problem}.")
