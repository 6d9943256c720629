"""Writes rows as Parquet or CSV."""

import csv
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import get_args

import pyarrow
import pyarrow.parquet
from msgspec import Struct
from msgspec.structs import asdict, astuple, fields

from jevplayer_fsm.records.disk import writing

_BATCH = 10_000
_ARROW_TYPES = {str: "string", int: "int64", float: "float64", bool: "bool"}
_FORMULA_STARTS = ("=", "+", "-", "@")


def write_table(path: Path, kind: type[Struct], rows: Iterable[Struct]) -> None:
    """In the format that the name ends with. An earlier file stays until the new one is whole."""
    draft = path.with_name(f"{path.name}.part")
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            (_write_csv if path.suffix.lower() == ".csv" else _write_parquet)(
                draft, kind, iter(rows)
            )
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def _write_parquet(path: Path, kind: type[Struct], rows: Iterator[Struct]) -> None:
    types = {field.name: (get_args(field.type) or [field.type])[0] for field in fields(kind)}
    schema = pyarrow.schema({name: _ARROW_TYPES[each] for name, each in types.items()})
    with pyarrow.parquet.ParquetWriter(path, schema) as writer:
        while batch := [asdict(row) for row in islice(rows, _BATCH)]:
            writer.write_table(pyarrow.Table.from_pylist(batch, schema))


def _write_csv(path: Path, kind: type[Struct], rows: Iterator[Struct]) -> None:
    # Excel takes a file for UTF-8 only if it begins with a byte order mark.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(kind.__struct_fields__)
        writer.writerows(map(_inert, astuple(row)) for row in rows)


def _inert(value: object) -> object:
    """A spreadsheet would run such text as a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS)
    return f"'{value}" if is_formula else value
