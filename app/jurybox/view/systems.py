"""Builds the sections on the systems that were judged: their estimates, their differences and their ratings."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any, Literal

from jurybox.core.estimates.shapes import Figures, Leaderboard, NamedEstimate, SystemFigures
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
    Text,
    Unit,
    names,
    numbers,
)
from jurybox.view.parts import ReportParts

_MOST_UNFOLDED = 2
"""With more estimates by system than this, one table sums them up, and their own tables are folded."""
_MOST_ROWS = 10_000
"""The most rows that a section's tables of systems hold between them, which bounds the size of a page."""
_JUDGED_SHARE = "The share of items on which the label got the most votes. A tie between two labels counts as half."
_WORTH = (
    'How many randomly chosen items a person labelled. "Worth" is how many items the person would have to label for an '
    "equally precise estimate without the judges."
)


def difference_tables(parts: ReportParts, left_out: Collection[str]) -> Iterator[Table]:
    """Yield the differences in estimates from the system `versus`, of all other systems but those `left_out`."""
    for estimate in parts.estimates:
        rows = [row for row in _best_first(estimate) if row.get("difference_interval") not in (None, (0, 0))]
        if rows := [row for row in rows if row["system"] not in left_out]:
            cells = numbers(rows, "difference", SIGNED_DECIMAL if estimate["label"] is None else PERCENTAGE_POINTS)
            ends = [cell.interval for cell in cells if cell.interval]
            verdicts = ("higher" if low > 0 else "lower" if high < 0 else "unclear" for low, high in ends)
            columns = [Column("Difference", cells, series="first"), names("It is", verdicts), to_settle(rows)]
            yield Table(names(_subject(estimate), (row["system"] for row in rows)), columns, "intervals", reference=0)


def to_settle(rows: Iterable[Mapping[str, Any]]) -> Column:
    """Return the column that says how many more outcomes would settle each of these systems' differences."""
    needed = [Number(row.get("outcomes_needed") or None, COUNT) for row in rows]
    return Column(
        "To settle it",
        needed,
        "About how many more items you must label, in a `compare` sample, to know which system is better.",
    )


def estimates(parts: ReportParts) -> Iterator[Section]:
    """Yield a section for the estimates of labels' shares, and another for those of mean grades."""
    if shares := [each for each in parts.estimates if each["label"] is not None]:
        caption = f"The table estimates how common each label really is. {_describe_correction(shares)}"
        yield Section("shares", "How good the judged work is", list(_estimate_blocks(shares, PERCENT, parts)), caption)
    if means := [each for each in parts.estimates if each["label"] is None]:
        caption = f"The table estimates the mean grade. {_describe_correction(means)}"
        yield Section("means", "How good the graded work is", list(_estimate_blocks(means, DECIMAL, parts)), caption)


def leaderboards(parts: ReportParts) -> Iterator[Section]:
    """Yield the leaderboard of the pairwise elections or, where they have several criteria, one for each."""
    overview = parts.findings.overview
    if boards := overview.get("leaderboards"):
        for at, board in enumerate(boards, 1):
            heading = f"Leaderboard: {board['criterion'] or 'no criterion'}"
            yield _leaderboard(f"leaderboard-{at}", heading, board, _MOST_ROWS // len(boards))
    elif overview["leaderboard"]:
        yield _leaderboard("leaderboard", "Leaderboard", overview["leaderboard"])


def _leaderboard(anchor: str, heading: str, board: Leaderboard, most: int = _MOST_ROWS) -> Section:
    """Return the `most` first systems' ratings by the judges and the outcomes, and say if those put another first."""
    rows = board["systems"][:most]
    by_outcomes = numbers((row["by_outcomes"] or {} for row in rows), "rating", COUNT, "interval")
    columns = [
        names("Rank", (" to ".join(map(str, sorted(set(row["rank_interval"])))) for row in rows)),
        Column("Rating", numbers(rows, "rating", COUNT, "interval"), "The rating by the judges' votes.", "second"),
        Column("Outcomes", by_outcomes, "The rating by fair outcomes alone.", "first"),
        Column("Comparisons", numbers(rows, "comparisons", COUNT), is_minor=True),
    ]
    table = Table(names("System", (row["system"] for row in rows)), columns, "intervals", first_ordinal=1)
    caption = "Bradley-Terry ratings, from the judges' votes. A lead of 400 points means ten wins for each loss."
    rated = {row["system"]: rating["rating"] for row in board["systems"] if (rating := row["by_outcomes"])}
    if (best := max(rated, key=rated.__getitem__, default=None)) != next(iter(rated), None):
        caption += f" The outcomes disagree with this order, and put {best} first."
    caption = f"{caption} {_say_if_cut(len(board['systems']), most)}".rstrip()
    return Section(anchor, heading, [table, Sentences(board["notes"])], caption)


def _describe_correction(estimates: Sequence[NamedEstimate]) -> str:
    """Return a sentence that says whether outcomes have corrected any of these estimates for the judges' bias."""
    if any(row["interval"] for each in estimates for row in (each["overall"], *each["systems"])):
        return "The estimate combines the judges' votes with the outcomes, so it holds even if the judges are biased."
    return "There are too few fair outcomes to correct this figure, so it has all of the judges' bias."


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
        systems = Column("System", [Text(row["system"], parts.items_link(system=row["system"])) for row in rows[:most]])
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
    judged = _JUDGED_SHARE if unit is PERCENT else "The judges' mean grade."
    return [
        Column(
            "Estimate",
            numbers(rows, "estimate", unit, "interval"),
            "The judges' figure, corrected for their bias by the outcomes.",
            "first",
        ),
        Column("Judges", _judged_cells(rows, unit), judged, "second"),
        Column("Fair outcomes", outcomes, _WORTH if any(cell.note for cell in outcomes) else "", is_minor=True),
        Column("Items", numbers(rows, "items", COUNT), is_minor=True),
    ]


def _judged_cells(rows: Sequence[Figures], unit: Unit) -> list[Number]:
    """Return the judges' own figures. Each has its interval only where no corrected estimate stands beside it."""
    return [Number(row["judged"], unit, None if row["interval"] else row["judged_interval"]) for row in rows]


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
    """Return the words for what an estimate measures, such as "share of pass" or "mean clarity"."""
    return subject_of(estimate["label"], estimate["criterion"])


def subject_of(label: str | None, criterion: str | None) -> str:
    """Return what an estimate is of, such as "share of pass" or "mean clarity"."""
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
