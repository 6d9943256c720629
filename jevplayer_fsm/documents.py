"""Reads the small files that people write: settings, charts and scenarios."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import yaml

from jevplayer_fsm.errors import InputError
from jevplayer_fsm.text import unknown

MAX_BYTES = 256 * 1024
MAX_YAML_DEPTH = 20
MAX_YAML_VALUES = 50_000

T = TypeVar("T")


def read_json(path: Path) -> object:
    with _reading(path) as data:
        return json.loads(data, object_pairs_hook=_without_repeats)


def read_yaml(path: Path) -> object:
    with _reading(path) as data:
        _check_extent(data)
        return yaml.load(data, _StrictLoader)


def convert(document: object, kind: type[T], *, keys: frozenset[str]) -> T:
    """Fit a document to a struct. A misspelt key is answered with the nearest of `keys`."""
    try:
        return msgspec.convert(document, kind)
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at ")
        if misspelt := re.fullmatch(r"Object contains unknown field `(.*)`", problem, re.DOTALL):
            problem = unknown("key", misspelt[1], keys)
        place = place.replace("`$.", "").replace("`", "")
        raise InputError(f"{place}: {problem}" if place else problem) from None


@contextmanager
def _reading(path: Path) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise ValueError(f"it is larger than the limit of {MAX_BYTES // 1024} KiB")
        yield data
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    except (UnicodeError, yaml.reader.ReaderError):
        raise InputError(f"{path}: this is not Unicode text. Save it as UTF-8.") from None
    except RecursionError:
        raise InputError(f"{path}: it is nested too deeply.") from None
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        # YAML reads one as a letter, and it cannot be seen.
        hint = " The file has no-break spaces: use plain ones." * ("\xa0".encode() in data)
        raise InputError(f"{path}: {line}{error.problem}.{hint}") from None
    except json.JSONDecodeError as error:
        problem = f"{error}. JSON allows no comments, trailing commas or single quotes"
        raise InputError(f"{path}: {problem if error.doc.strip() else 'it is empty'}.") from None
    except ValueError as error:
        raise InputError(f"{path}: {error}.") from None


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    mapping: dict[str, object] = {}
    for key, value in pairs:
        if key in mapping:
            raise ValueError(f"the key {key!r} appears twice")
        mapping[key] = value
    return mapping


def _check_extent(data: bytes) -> None:
    """Refuse nesting, or aliases, that would take long to expand."""
    values = 0
    sizes: dict[str | None, int] = {}
    open_collections: list[tuple[str | None, int]] = []
    for event in yaml.parse(data, yaml.SafeLoader):
        values += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, values))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = open_collections.pop()
            sizes[anchor] = values - before
        if len(open_collections) > MAX_YAML_DEPTH:
            raise ValueError(f"it is nested more than {MAX_YAML_DEPTH} deep")
        if values > MAX_YAML_VALUES:
            raise ValueError(f"it holds more than {MAX_YAML_VALUES} values")


class _StrictLoader(yaml.SafeLoader):
    """Refuses a repeated key, where PyYAML would keep the last and lose, say, a guard."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        try:
            _without_repeats([(str(key.value), None) for key, _ in node.value])
        except ValueError as error:
            raise ValueError(f"line {node.start_mark.line + 1}: {error}") from None
        return super().construct_mapping(node, deep)
