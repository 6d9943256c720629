"""A report as JSON, and as one HTML page with no script and no outside asset."""

import math
from pathlib import Path

import msgspec
from jinja2 import Environment, PackageLoader, StrictUndefined
from msgspec import Struct

from jevplayer_fsm.evaluation import cells, statistics
from jevplayer_fsm.records.disk import write_whole

REPORT_FILE = "report.json"
PAGE_FILE = "report.html"


def render_page(report: Struct, template: str, **names: object) -> str:
    """`names` are what else the template uses."""
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {"log": math.log, "who_answered": cells.who_answered}
    return templates.get_template(template).render(report=report, statistics=statistics, **names)


def write_report(folder: Path, report: Struct, template: str, **names: object) -> None:
    write_whole(folder / REPORT_FILE, msgspec.json.format(msgspec.json.encode(report)))
    write_whole(folder / PAGE_FILE, render_page(report, template, **names).encode())
