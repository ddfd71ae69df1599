"""The sections on the systems that were judged: their estimates, their differences and their ratings."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Literal

from jurybox.core.estimates.shapes import Figures, NamedEstimate, SystemFigures
from jurybox.view.elements import (
    COUNT,
    DECIMAL,
    PERCENT,
    PERCENTAGE_POINTS,
    SIGNED_DECIMAL,
    Block,
    Column,
    Number,
    Section,
    Sentences,
    Table,
    Unit,
    names,
    numbers,
)
from jurybox.view.parts import ReportParts

_MOST_UNFOLDED = 2
"""With more estimates by system than this, one table sums them up, and their own tables are folded."""
_MOST_ROWS = 10_000
"""The most rows that a section's tables of systems hold between them, which bounds the size of a page."""


def differences(parts: ReportParts) -> Iterator[Section]:
    """Yield each system's difference from the system `versus`, if the reader has named one."""
    if (versus := parts.options.versus) is None:
        return
    tables: list[Block] = []
    for estimate in parts.estimates:
        rows = [row for row in _best_first(estimate) if row["system"] != versus and row.get("difference_interval")]
        cells = numbers(rows, "difference", SIGNED_DECIMAL if estimate["label"] is None else PERCENTAGE_POINTS)
        ends = [cell.interval for cell in cells if cell.interval]
        verdicts = names("It is", ("higher" if low > 0 else "lower" if high < 0 else "unclear" for low, high in ends))
        needed = [Number(row.get("outcomes_needed") or None, COUNT) for row in rows]
        to_settle = Column("To settle it", needed, "About how many more outcomes a `compare` sample would need.")
        columns = [Column("Difference", cells, series="first"), verdicts, to_settle]
        if rows:
            systems = names(_subject(estimate), (row["system"] for row in rows))
            tables.append(Table(systems, columns, "intervals", reference=0))
    caption = f"Each system's estimate, less that of {versus}. Shares differ in percentage points."
    blocks = tables or [Sentences(["A difference takes an estimate for both systems."])]
    yield Section("versus", f"Versus {versus}", blocks, caption)


def estimates(parts: ReportParts) -> Iterator[Section]:
    """Yield a section for the estimates of labels' shares, and another for those of mean grades."""
    if shares := [each for each in parts.estimates if each["label"] is not None]:
        caption = f"The share of items that earn a label. {_describe_correction(shares)}"
        yield Section("shares", "How good the judged work is", list(_estimate_blocks(shares, PERCENT, parts)), caption)
    if means := [each for each in parts.estimates if each["label"] is None]:
        caption = f"Mean grades. {_describe_correction(means)}"
        yield Section("means", "How good the graded work is", list(_estimate_blocks(means, DECIMAL, parts)), caption)


def leaderboard(parts: ReportParts) -> Iterator[Section]:
    """Yield the systems' ratings from pairwise elections: the judges' ratings, and beside them the outcomes'."""
    if not parts.leaderboard or not (rows := parts.leaderboard["systems"]):
        return
    by_outcomes = numbers((row["by_outcomes"] or {} for row in rows), "rating", COUNT, "interval")
    columns = [
        names("Rank", (" to ".join(map(str, sorted(set(row["rank_interval"])))) for row in rows)),
        Column("Judges", numbers(rows, "rating", COUNT, "interval"), "The rating by the judges' votes.", "second"),
        Column("Outcomes", by_outcomes, "The rating by fair outcomes alone.", "first"),
        Column("Comparisons", numbers(rows, "comparisons", COUNT), is_minor=True),
    ]
    table = Table(names("System", (row["system"] for row in rows)), columns, "intervals", first_ordinal=1)
    caption = "Bradley-Terry ratings, ranked by the judges' votes. A lead of 400 points is odds of ten to one."
    yield Section("leaderboard", "Leaderboard", [table, Sentences(parts.leaderboard["notes"])], caption)


def _describe_correction(estimates: Sequence[NamedEstimate]) -> str:
    """Return a sentence that says whether outcomes have corrected any of these estimates for the judges' bias."""
    if any(row["interval"] for each in estimates for row in (each["overall"], *each["systems"])):
        return "Outcomes correct what the judges say, and the interval holds however wrong they are."
    return "With too few fair outcomes to correct it, this has all of the judges' bias."


def _estimate_blocks(estimates: Sequence[NamedEstimate], unit: Unit, parts: ReportParts) -> Iterator[Block]:
    """Yield the table of overall estimates, their notes, and then their tables by system."""
    overall = _figure_columns([each["overall"] for each in estimates], unit)
    yield Table(names("", map(_subject, estimates)), overall, "intervals")
    yield Sentences([note for note in _notes(estimates) if note not in parts.report["warnings"]])
    by_system = [each for each in estimates if len(each["systems"]) > 1]
    most, is_folded = _MOST_ROWS // len(estimates), len(by_system) > _MOST_UNFOLDED
    if is_folded:
        yield _side_by_side(by_system, unit, most)
    for estimate in by_system:
        rows = _best_first(estimate)
        baseline = next((row["estimate"] for row in rows if row["system"] == parts.options.versus), None)
        systems = names("System", (row["system"] for row in rows[:most]))
        table = Table(systems, _figure_columns(rows[:most], unit), "intervals", baseline)
        yield Section(
            "", f"By system: {_subject(estimate)}", [table], _say_if_cut(len(rows), most), is_folded=is_folded
        )


def _figure_columns(rows: Sequence[Figures], unit: Unit) -> list[Column]:
    """Return the columns of a table of estimates: the corrected figure, the judges' own, and what they rest on."""
    outcomes = []
    for row in rows:
        worth = row["outcomes_worth"] or 0
        note = f"worth {worth:,}" if row["fair"] < min(worth, row["items"]) else ""
        outcomes.append(Number(row["fair"] or None, COUNT, note=note))
    return [
        Column("Estimate", numbers(rows, "estimate", unit, "interval"), "Corrected by the outcomes.", "first"),
        Column("Judges", numbers(rows, "judged", unit), "What the judges alone say.", "second"),
        Column("Fair outcomes", outcomes, is_minor=True),
        Column("Items", numbers(rows, "items", COUNT), is_minor=True),
    ]


def _side_by_side(estimates: Sequence[NamedEstimate], unit: Unit, most: int) -> Section:
    """Return a table with a column for each estimate and a row for each system, in order of the system's mean place."""
    places = defaultdict(list)
    for estimate in estimates:
        for place, row in enumerate(_best_first(estimate)):
            places[row["system"]].append(place)
    systems = sorted(places, key=lambda system: fmean(places[system]))[:most]
    columns = []
    for estimate in estimates:
        key = _comparable_figure(estimate)
        values = {row["system"]: row[key] for row in estimate["systems"]}
        heading = ": ".join(filter(None, (estimate["criterion"], estimate["label"]))) or "grade"
        columns.append(Column(heading + "*" * (key == "judged"), [Number(values.get(each), unit) for each in systems]))
    star = "* By the judges alone. " if "judged" in map(_comparable_figure, estimates) else ""
    return Section("", "By system", [Table(names("System", systems), columns)], star + _say_if_cut(len(places), most))


def _say_if_cut(systems: int, most: int) -> str:
    """Return a sentence that says that only the first `most` systems are shown, or nothing if all are."""
    return f"These are the first {most:,} of {systems:,} systems. The JSON has them all." if systems > most else ""


def _notes(estimates: Sequence[NamedEstimate]) -> list[str]:
    """Return the estimates' notes. A note that all of them have comes once, and any other names its estimate."""
    common = [note for note in estimates[0]["notes"] if all(note in each["notes"] for each in estimates)]
    return common + [
        f"On {_subject(each)}: {note}" for each in estimates for note in each["notes"] if note not in common
    ]


def _subject(estimate: NamedEstimate) -> str:
    """Return what the estimate is of, such as "share of pass" or "mean clarity"."""
    label, criterion = estimate["label"], estimate["criterion"]
    if label is None:
        return f"mean {criterion or 'grade'}"
    return f"{criterion}: share of {label}" if criterion else f"share of {label}"


def _comparable_figure(estimate: NamedEstimate) -> Literal["estimate", "judged"]:
    """Return the key of the figure that every system has. A corrected figure cannot be ranked against a judged one."""
    return "judged" if any(row["estimate"] is None for row in estimate["systems"]) else "estimate"


def _best_first(estimate: NamedEstimate) -> list[SystemFigures]:
    """Return the estimate's systems, from the highest figure to the lowest."""
    key = _comparable_figure(estimate)
    return sorted(estimate["systems"], key=lambda row: (row[key] is None, -(row[key] or 0)))
