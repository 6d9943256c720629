"""The report as one HTML page, with no script and no outside asset."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from jevplayer_fsm.evaluation import statistics, tables
from jevplayer_fsm.evaluation.report import Report


def render_page(report: Report) -> str:
    templates = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    ends = [
        end for each in report.differences for end in (each.score, *(each.score_interval or ()))
    ]
    counts = [count for each in report.results for count in each.deaths_by_cause.values()]
    return templates.get_template("page.html").render(
        report=report,
        tables=tables,
        resamples=statistics.RESAMPLES,
        widest_difference=(max(map(abs, ends), default=0) // 10 + 1) * 10,
        most_deaths=max(counts, default=1),
    )
