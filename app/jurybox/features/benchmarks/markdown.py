"""A report as Markdown, with its columns lined up so that it also reads well in a terminal."""

import html
import re
from collections.abc import Iterator, Sequence

from jurybox.core.rule_comparison import BASELINE, BenchmarkReport, RuleScore
from jurybox.core.rule_comparison.findings import amount, percent, points, span
from jurybox.core.rule_comparison.report import GradeScore, SamplesCurve
from jurybox.core.voting.names import counted
from jurybox.features.benchmarks.twins import Twins, as_twins

_MARKUP = re.compile(r"[\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=[wW]{3})\.")
_MOST_VOTERS_NAMED = 20
_CURVE_ROWS = (1, 2, 3, 5, 10, 20, 40, 80, 160)


def render_markdown(report: BenchmarkReport) -> str:
    """Return a benchmark's report as a Markdown document."""
    return "\n\n".join(_blocks(report)) + "\n"


def _blocks(report: BenchmarkReport) -> Iterator[str]:
    """Yield the document's heading, summary, tables and lists, in order."""
    label = "" if report["nature"] == "recorded" else f" ({report['nature']})"
    yield f"# Benchmark of {_escape(report['source'])}{label}"
    if reading := report.get("reading"):
        yield _escape(reading)
    yield _escape(report["summary"])
    if report["results"]:
        yield _rules_table(report)
    if grades := report.get("grades"):
        headings = "Rule, on grades", "RMSE", "95% interval", "Lower than the mean's by", "Paired 95% interval"
        yield _table(headings, [_grade_cells(score) for score in grades["results"]])
    if curve := report["samples"]:
        yield _curve_table(curve)
    yield "\n".join(f"- {note}" for note in _notes(report))
    if report["not_applicable"]:
        yield "Not applicable:"
        yield "\n".join(f"- `{entry['rule']}`: {_escape(entry['reason'])}" for entry in report["not_applicable"])


def _rules_table(report: BenchmarkReport) -> str:
    """Return the table of each rule's accuracy, with a last row for always giving the commonest label."""
    headings = "Rule", "Accuracy %", "95% interval", "Against plurality", "Paired 95% interval", "Tie %", "No winner %"
    rows = [_rule_cells(twins) for twins in as_twins(report["results"])]
    if commonest := report.get("commonest_label"):
        figures = percent(commonest["accuracy"]), " to ".join(map(percent, commonest["interval"]))
        rows.append([f"Always {_escape(commonest['label'])}", *figures, "", "", "", ""])
    return _table(headings, rows)


def _grade_cells(score: GradeScore) -> list[str]:
    """Return the cells of one rule's row in the table of grades."""
    comparison = ["baseline", ""]
    if gain := score["gain"]:
        delta = f"**{amount(gain['delta'])}**" if gain["standing"] == "ahead" else amount(gain["delta"])
        comparison = [delta, " to ".join(map(amount, gain["delta_interval"]))]
    return [f"`{score['rule']}`", amount(score["rmse"]), " to ".join(map(amount, score["interval"] or ())), *comparison]


def _rule_cells(twins: Twins) -> list[str]:
    """Return the cells of one row in the table of rules, which stands for every rule that scored the same."""
    result, others = twins
    delta, interval = result["delta"], result["delta_interval"]
    if result["rule"] == BASELINE:
        comparison = ["baseline", ""]
    elif delta is None or interval is None:
        comparison = ["", ""]
    else:
        comparison = [f"**{points(delta)}**" if result["standing"] == "ahead" else points(delta), span(interval)]
    return [
        f"`{result['rule']}`" + (f" and {len(others)} more" if others else ""),
        percent(result["accuracy"]),
        " to ".join(map(percent, result["interval"])),
        *comparison,
        percent(result["tie_rate"]),
        percent(result["no_winner_rate"]),
    ]


def _curve_table(curve: SamplesCurve) -> str:
    """Return the table of plurality's accuracy at a few numbers of samples, including the knee and the last."""
    shown = {*_CURVE_ROWS, curve["knee"], len(curve["points"])}
    rows = [
        [
            f"{point['samples']}{' (knee)' if point['samples'] == curve['knee'] else ''}",
            percent(point["accuracy"]),
            " to ".join(map(percent, point["interval"])),
        ]
        for point in curve["points"]
        if point["samples"] in shown
    ]
    return _table(("Samples", "Plurality's accuracy %", "95% interval"), rows)


def _notes(report: BenchmarkReport) -> Iterator[str]:
    """Yield the notes under the tables: how to read them, and what is needed to repeat the measurement."""
    if report["results"]:
        yield "A k-way tie that holds the gold answer scores 1/k, and no winner 0. Bold is clearly ahead of plurality."
    for result, others in as_twins(report["results"]):
        if others:
            yield f"The same as `{result['rule']}`: {', '.join(f'`{other}`' for other in others)}."
    scores: list[RuleScore | GradeScore] = [*report["results"]]
    if grades := report.get("grades"):
        yield "RMSE is the root mean squared error. `mean_outcome` always gives the criterion's mean, with no judge."
        scores += grades["results"]
    if learned := dict.fromkeys(f"`{score['rule']}`" for score in scores if score["learned"]):
        yield f"Learned in {report['folds']} folds, each scored by a fit on the others: {', '.join(learned)}."
    if judges := report["best_judges"]:
        yield f"The best judge{', by fold' if len(judges) > 1 else ''}: {_list_names(judges)}."
    yield from map(_escape, report["notes"])
    if voters := report["voters"]:
        yield f"{counted(len(voters), 'voter')}: {_list_names(voters)}."
    yield f"{counted(report['rows'], 'row')}, from data with the SHA-256 `{report['data_sha256']}`."
    resampling = f"{resamples:,} bootstrap resamples, seed" if (resamples := report.get("resamples")) else "Seed"
    yield f"{resampling} {report['seed']}; jurybox {report['version']}, {report['created_at']}."


def _list_names(names: Sequence[str]) -> str:
    """List the first few names, escaped, and say how many more there are."""
    rest = len(names) - _MOST_VOTERS_NAMED
    return ", ".join(map(_escape, names[:_MOST_VOTERS_NAMED])) + (f" and {rest:,} more" if rest > 0 else "")


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Lay out a Markdown table with its columns lined up. The first column is set left, and the others right."""
    first, *others = (max(map(len, column)) for column in zip(headings, *rows, strict=True))
    ruler = ["-" * first, *("-" * (width - 1) + ":" for width in others)]
    lines = ([row[0].ljust(first), *map(str.rjust, row[1:], others)] for row in (headings, ruler, *rows))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _escape(text: str) -> str:
    """Escape a user's text for use within a line, so that it can be no markup, link, formula or terminal command."""
    visible = "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)
    return html.escape(_MARKUP.sub(r"\\\g<0>", visible), quote=False)
