"""Builds the sections on each judge: how right it is, whom it votes with, and what it leans towards."""

from collections.abc import Iterator, Mapping, Sequence

from jurybox.core.items import PANEL
from jurybox.core.jury.report.shapes import Grader, Judge, LabelUse
from jurybox.core.record.fairness import FEWEST_OUTCOMES
from jurybox.core.voting.names import counted
from jurybox.view.elements import (
    COUNT,
    DECIMAL,
    PERCENT,
    PERCENTAGE_POINTS,
    SIGNED_DECIMAL,
    WHOLE_PERCENT,
    Column,
    Link,
    Number,
    Section,
    Sentences,
    Table,
    Tabs,
    Unit,
    names,
    numbers,
)
from jurybox.view.parts import Likeness, ReportParts, has_choices

# Each row is a column's heading, its field in the report, its unit and its meaning.
_RECORD = (
    ("Ballots", "ballots", COUNT, "The ballots that the judge cast."),
    ("Failed", "failed", COUNT, "The elections in which the judge was asked, but gave no ballot."),
    (
        "Estimated",
        "estimated_accuracy",
        PERCENT,
        "A guess at the judge's accuracy, from its agreement with the others (the Dawid-Skene method).",
    ),
    ("Agreement", "agreement", PERCENT, "How often the judge votes as the other judges do. This is not an accuracy."),
    (
        "Contribution",
        "contribution",
        PERCENTAGE_POINTS,
        "How far the vote's accuracy would fall without this judge, in percentage points.",
    ),
)
_LEANINGS = (
    ("First slot", "first_slot_rate", PERCENT, "How often the judge picks what is shown first. 50% is even-handed."),
    ("Flips", "flip_rate", PERCENT, "How often its verdict changes with the order."),
    (
        "When steady",
        "consistent_accuracy",
        PERCENT,
        "The judge's accuracy on the pairs that it judged alike in both orders.",
    ),
    ("Cycles", "cycle_rate", PERCENT, "How often the judge prefers A to B, B to C, and C to A."),
    (
        "Picks longer",
        "longer_rate",
        PERCENT,
        "How often the judge picks the longer answer. That answer may really be the better.",
    ),
    (
        "Length bias",
        "length_bias",
        PERCENTAGE_POINTS,
        "How much too often the judge picks the longer answer, in percentage points.",
    ),
    (
        "Own work",
        "self_preference",
        PERCENTAGE_POINTS,
        "How much too often the judge picks its own work, in percentage points.",
    ),
)
_MEASURES: dict[Likeness, tuple[str, Unit, str]] = {
    "agreement": ("Agreement", WHOLE_PERCENT, "How often two judges vote alike."),
    "kappa": ("Kappa", DECIMAL, "Agreement beyond chance, by Cohen's kappa."),
    "error_correlation": ("Errors", DECIMAL, "The correlation between two judges' errors."),
}


def pager(parts: ReportParts) -> Iterator[Section]:
    """Yield a section that says which of the judges are shown, if there are too many to show at once."""
    window = parts.judges if parts.judges.total >= parts.graders.total else parts.graders
    if window.pages > 1:
        yield Section("judges", "The judges shown below", [window])


def accuracy(parts: ReportParts) -> Iterator[Section]:
    """Yield each judge's accuracy, beside that of their plurality and that of always giving the commonest label."""
    report, judges = parts.report, parts.judges.rows
    if all(judge["accuracy"] is None for judge in judges):
        return
    baselines = {
        "All, by plurality": numbers([report], "plurality_accuracy", PERCENT)[0]._replace(
            link=parts.items_link(wrong=PANEL)
        )
    }
    if report["commonest_label_accuracy"] is not None:
        baselines["Commonest label"] = Number(report["commonest_label_accuracy"], PERCENT)
    column = Column(
        "Accuracy",
        [*_linked_to_mistakes(numbers(judges, "accuracy", PERCENT), judges, parts), *baselines.values()],
        series="first",
    )
    table = Table(_names(judges, *baselines), [column], "intervals", report["plurality_accuracy"], len(baselines))
    basis = "the labelled items" if report["unexplained"] > report["fair"] < FEWEST_OUTCOMES else "the fair outcomes"
    caption = f"How often each judge is right, measured on {basis}."
    yield Section("accuracy", "Accuracy", [table], caption)


def likeness(parts: ReportParts) -> Iterator[Section]:
    """Yield a heat map of how alike each two judges are, by the measure that the reader has chosen."""
    if parts.judges.total < 2 or not has_choices(parts.report):
        return
    measure, voters = parts.options.likeness, [judge["voter"] for judge in parts.judges.rows]
    label, unit, meaning = _MEASURES[measure]
    cells = {}
    for pair in parts.report["pairs"]:
        if pair["a"] in voters and pair["b"] in voters and pair[measure] is not None:
            met = counted(pair["labelled"] if measure == "error_correlation" else pair["elections"], "election")
            tooltip = f"{pair['a']} and {pair['b']}: {unit.write(pair[measure])} in {met}"
            cells[pair["a"], pair["b"]] = cells[pair["b"], pair["a"]] = Number(pair[measure], unit, tooltip=tooltip)
    table = _heat_map(voters, cells, unit, parts.judges.start + 1)
    tabs = Tabs({name: Link(query={"pairs": key}) for key, (name, _, _) in _MEASURES.items()}, label)
    blocks = [tabs, table if cells else Sentences(["No two of these judges have this figure yet."])]
    yield Section("pairs", "Who votes alike", blocks, meaning)


def likeness_of_grades(parts: ReportParts) -> Iterator[Section]:
    """Yield a heat map of the correlation between each two judges' grades."""
    report, voters = parts.report["grades"], [judge["voter"] for judge in parts.graders.rows]
    cells = {}
    for pair in report["pairs"] if report else ():
        a, b, correlation = pair["a"], pair["b"], pair["correlation"]
        if a in voters and b in voters and correlation is not None:
            tooltip = f"{a} and {b}: {DECIMAL.write(correlation)} in {counted(pair['elections'], 'election')}"
            cells[a, b] = cells[b, a] = Number(correlation, DECIMAL, tooltip=tooltip)
    if cells:
        table = _heat_map(voters, cells, DECIMAL, parts.graders.start + 1)
        yield Section("grade-pairs", "Who grades alike", [table], "The correlation between two judges' grades.")


def records(parts: ReportParts) -> Iterator[Section]:
    """Yield a table of how each judge has voted, and one of its leanings in pairwise elections."""
    # Dawid-Skene's guess can be far too high where judges err together, so a measured accuracy takes its place.
    judges = [
        {**judge, "estimated_accuracy": None} if judge["labelled"] >= FEWEST_OUTCOMES else judge
        for judge in parts.judges.rows
    ]
    for anchor, heading, fields in ("records", "Judges", _RECORD), ("leanings", "Leanings", _LEANINGS):
        columns = [Column(name, numbers(judges, key, unit), meaning) for name, key, unit, meaning in fields]
        if (table := Table(_names(parts.judges.rows), columns)).columns and has_choices(parts.report):
            yield Section(anchor, heading, [table])


def label_use(parts: ReportParts) -> Iterator[Section]:
    """Yield how often each judge gives each label, with its recall and precision where there are outcomes."""
    shares, judges = parts.report["label_shares"], [judge for judge in parts.judges.rows if judge["labels"]]
    if not shares or not judges:
        return
    caption, totals = "How often each judge gives each label.", {"All ballots": "votes"}
    if parts.report["commonest_label_accuracy"] is not None:
        totals["Fair outcomes"] = "outcomes"
        caption += (
            " Recall is how often the judge gives the label to the items that deserve it. Precision is how often the "
            "judge is right when it gives the label."
        )
    columns = []
    for label, share in shares.items():
        uses = [_label_cell((judge["labels"] or {}).get(label)) for judge in judges]
        columns.append(
            Column(label, uses + [cell for key in totals.values() for cell in numbers([share], key, PERCENT)])
        )
    table = Table(_names(judges, *totals), columns, "stacked bars", summary_rows=len(totals))
    yield Section("labels", "How each label is used", [table], caption)


def grades(parts: ReportParts) -> Iterator[Section]:
    """Yield how far each judge's grades lie above the other judges' and above the outcomes."""
    if not (judges := parts.graders.rows):
        return
    columns = [
        Column(
            "Leniency",
            numbers(judges, "leniency", SIGNED_DECIMAL),
            "How many points higher the judge grades than the other judges do.",
            "second",
        ),
        Column(
            "Bias",
            numbers(judges, "bias", SIGNED_DECIMAL),
            "How many points higher the judge grades than the outcomes.",
            "first",
        ),
        Column("RMSE", _linked_to_mistakes(numbers(judges, "rmse", DECIMAL), judges, parts), is_minor=True),
        Column("Correlation", numbers(judges, "correlation", DECIMAL), is_minor=True),
        Column("Mean grade", numbers(judges, "mean", DECIMAL), is_minor=True),
        Column("Ballots", numbers(judges, "ballots", COUNT), is_minor=True),
    ]
    caption = "A lenient judge has positive figures, and a harsh judge has negative ones."
    yield Section("grades", "Harsh and lenient judges", [Table(_names(judges), columns, "intervals", 0)], caption)


def _heat_map(voters: Sequence[str], cells: Mapping[tuple[str, str], Number], unit: Unit, first_ordinal: int) -> Table:
    """Return a square table of these judges, with the cells that some of their pairs have."""
    columns = [Column(a, [cells.get((a, b), Number(None, unit)) for b in voters]) for a in voters]
    return Table(names("Judge", voters), columns, "heat map", first_ordinal=first_ordinal)


def _linked_to_mistakes(cells: Sequence[Number], judges: Sequence[Judge | Grader], parts: ReportParts) -> list[Number]:
    """Return each judge's cell with a link to the items that the judge got wrong."""
    links = (parts.items_link(wrong=judge["voter"]) for judge in judges)
    return [cell._replace(link=link) for cell, link in zip(cells, links, strict=True)]


def _names(judges: Sequence[Judge | Grader], *summary_rows: str) -> Column:
    """Return the first column of a table of judges: their names, and then those of any rows that sum them up."""
    return names("Judge", [*(judge["voter"] for judge in judges), *summary_rows])


def _label_cell(use: LabelUse | None) -> Number:
    """Return the cell for one judge's use of one label: its share, noted with the recall and precision that it has."""
    if use is None:
        return Number(None, PERCENT)
    rates = {"recall": use["recall"], "precision": use["precision"]}
    note = ", ".join(f"{word} {rate:.0%}" for word, rate in rates.items() if rate is not None)
    return Number(use["rate"], PERCENT, note=note)
