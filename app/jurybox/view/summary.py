"""Builds the sections on the panel as a whole: its headline figures, what is wrong with it, and what to do next."""

from collections.abc import Iterator, Sequence

from jurybox.core.drift import describe, was_restarted
from jurybox.core.items import PANEL
from jurybox.core.jury.report.shapes import GradesReport, Report
from jurybox.core.voting.names import counted
from jurybox.view.elements import (
    COUNT,
    DECIMAL,
    PERCENT,
    Block,
    Button,
    Figure,
    FigureRow,
    Link,
    Number,
    Section,
    Sentences,
)
from jurybox.view.parts import ReportParts, has_choices


def describe_size(report: Report) -> str:
    """Return a sentence that counts the panel's judges, items and outcomes."""
    graders = report["grades"]["judges"] if report["grades"] else []
    judges = {judge["voter"] for judge in report["judges"]} | {judge["voter"] for judge in graders}
    fair = f", {report['fair']:,} of them fair" if report["fair"] < report["labelled"] else ""
    counts = f"{counted(len(judges), 'judge')}, {counted(report['elections'], 'item')}"
    return f"{counts}, {report['labelled']:,} labelled{fair}."


def no_elections(parts: ReportParts) -> Iterator[Section]:
    """Yield a section that says why the report is empty, if it is."""
    if not parts.report["elections"]:
        why = (
            "If you filtered by topic, check its spelling. Recounts, and polls that may close early, "
            "stay out of a panel's record."
        )
        yield Section("empty", "No election counts here", caption=why, tone="empty")


def changed_judges(parts: ReportParts) -> Iterator[Section]:
    """Yield an alarm that says how each drifting judge has changed, with a button that restarts its record."""
    drift = parts.report["drift"]
    voters = sorted({change["voter"] for change in drift})
    blocks: list[Block] = []
    for voter in voters:
        changes = [change for change in drift if change["voter"] == voter]
        blocks.append(Sentences([describe(change) for change in changes]))
        times = [change["since"] for change in changes if change["since"] and not was_restarted(change)]
        if since := min(times, default=None):
            blocks.append(Button("Restart from then", Link("/restarts", {"voter": voter, "since": since})))
    if voters:
        heading = f"{_list_first(voters, 3)} {'have' if voters[1:] else 'has'} changed"
        advice = (
            "Weights and certificates that were learned before may no longer hold. If the change is "
            "permanent, restart the judge's record, label a new sample, and fit again."
        )
        yield Section("drift", heading, blocks, advice, tone="alarm")


def headline_figures(parts: ReportParts) -> Iterator[Section]:
    """Yield the figures of all the judges together: one row for choices, and one for grades."""
    report = parts.report
    rows = [FigureRow(list(_figures_of_choices(parts)))] if has_choices(report) else []
    if report["grades"]:
        rows.append(FigureRow(list(_figures_of_grades(report["grades"], parts))))
    if rows:
        yield Section("figures", "The judges together", rows)


def warnings(parts: ReportParts) -> Iterator[Section]:
    """Yield the report's warnings, except those about drift, which has a section of its own."""
    about_drift = set(map(describe, parts.report["drift"]))
    others = [warning for warning in parts.report["warnings"] if warning not in about_drift]
    if others and parts.report["elections"]:
        yield Section("warnings", "Warnings", [Sentences(others)], tone="warnings")


def next_steps(parts: ReportParts) -> Iterator[Section]:
    """Yield the steps to take next. The section is there even with none, since a server adds its forms to it."""
    if parts.report["elections"]:
        steps = parts.report["next_steps"]
        yield Section("next", "What to do next", [Sentences(steps)] if steps else [])


def _figures_of_choices(parts: ReportParts) -> Iterator[Figure]:
    """Yield the headline figures that apply to choices. Accuracy is always there, to say what outcomes would add."""
    report, mistakes = parts.report, parts.items_link(wrong=PANEL)
    if report["effective_size"] is not None:
        size = Number(report["effective_size"], DECIMAL, report["effective_size_interval"])
        explanation = "The number of independent judges that would give as much information as these do."
        if round(report["effective_size"], 2) > len(report["judges"]):
            explanation += " It is more than the number of judges, because they rarely get the same item wrong."
        yield Figure("Effective size", size, explanation)
    accuracy = Number(report["plurality_accuracy"], PERCENT, report["plurality_accuracy_interval"], link=mistakes)
    explanation = "How often the judges are right when they decide by a plain vote. A two-way tie counts as half right."
    if accuracy.value is None:
        explanation = (
            f"To measure it, have a person label {'a random sample of the' if report['labelled'] else 'some'} items."
        )
    elif (constant := report["commonest_label_accuracy"]) is not None:
        explanation += f" For comparison, always giving the commonest label would be right {constant:.1%} of the time."
    yield Figure("Accuracy of plurality", accuracy, explanation)
    if report["unanimous"]:
        blunders = parts.items_link(wrong=PANEL, disputed="false")
        wrong = Number(report["wrong_when_unanimous"], PERCENT, report["wrong_when_unanimous_interval"], link=blunders)
        yield Figure(
            "Wrong when unanimous", wrong, f"This is measured on {counted(report['unanimous'], 'unanimous item')}."
        )
    if report["agreement"] is not None:
        alpha = DECIMAL.write(report["alpha"]) or "undefined"
        explanation = f"How often two ballots agree. Krippendorff's alpha is {alpha}."
        if correlation := DECIMAL.write(report["error_correlation"]):
            explanation += f" The correlation between the judges' mistakes is {correlation}."
        yield Figure(
            "Agreement", Number(report["agreement"], PERCENT, link=parts.items_link(disputed="true")), explanation
        )


def _figures_of_grades(grades: GradesReport, parts: ReportParts) -> Iterator[Figure]:
    """Yield the headline figures that apply to grades. The error is always there, to say what outcomes would add."""
    criteria = f" on {_list_first(grades['criteria'], 2)}" if grades["criteria"] else ""
    explanation = f"The judges graded these{criteria}. A person graded {grades['labelled']:,} of them."
    yield Figure("Graded items", Number(grades["elections"], COUNT), explanation)
    explanation = (
        "To measure it, have a person grade a random sample of the items."
        if grades["rmse"] is None
        else "The typical gap between the judges' mean grade and a person's grade (the root mean squared error)."
    )
    yield Figure(
        "Typical error per item", Number(grades["rmse"], DECIMAL, link=parts.items_link(wrong=PANEL)), explanation
    )
    if grades["effective_size"] is not None:
        correlation = DECIMAL.write(grades["error_correlation"])
        explanation = (
            "The number of independent judges that would give as much information as these do. After each judge's "
            f"bias is subtracted, the correlation between their errors is {correlation}."
        )
        yield Figure("Effective size on grades", Number(grades["effective_size"], DECIMAL), explanation)
    if grades["alpha"] is not None:
        ordinal = (
            ""
            if grades["ordinal_alpha"] is None
            else f" If the grades are treated as ranks, alpha is {grades['ordinal_alpha']:z.2f}."
        )
        yield Figure(
            "Agreement on grades",
            Number(grades["alpha"], DECIMAL, link=parts.items_link(disputed="true")),
            f"This is Krippendorff's alpha, where 1 is perfect agreement and 0 is chance.{ordinal}",
        )


def _list_first(names: Sequence[str], most: int) -> str:
    """Return the first `most` names in a phrase that counts the rest, such as "a, b and 3 more"."""
    *others, last = [*names[:most], f"{len(names) - most:,} more"] if len(names) > most else names
    return f"{', '.join(others)} and {last}" if others else last
