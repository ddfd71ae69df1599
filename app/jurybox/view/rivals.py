"""Builds the section that says whether each system beats a base system."""

from collections import Counter
from collections.abc import Iterator

from jurybox.core.comparison.findings import MOST_COMPARED, Rivals
from jurybox.core.estimates.shapes import SystemFigures
from jurybox.view.comparison import difference_cell, headline, row_name
from jurybox.view.elements import COUNT, Block, Column, Section, Sentences, Table, Text, names, numbers
from jurybox.view.parts import ReportParts
from jurybox.view.systems import difference_tables, to_settle

_CAPTION = (
    "Each system is compared with {base} on the same items. A positive difference means that the system did better. "
    "Differences in a label's share are in percentage points, and differences in grades are in points of the scale."
)
_MEAN_VOTE = "The difference according to the judges' votes alone. Every vote counts, and not only the majority."


def verdicts(parts: ReportParts) -> Iterator[Section]:
    """Yield each system's verdict against the base. One that cannot be paired gets its difference in estimates."""
    if not (rivals := parts.findings.rivals) or not (rivals.refusals or parts.options.versus):
        return
    base, compared = rivals.base, rivals.comparisons
    headlines = [headline(each, base, system) for system, each in compared.items()]
    notes = list(_describe_refusals(parts, rivals))
    has_one_verdict = len(headlines) == 1 and not any(rivals.refusals[system] for system in compared)
    times = Counter(note for each in compared.values() for note in each["notes"])
    common = [note for note, count in times.items() if count == len(compared)]
    notes += common
    for system, each in compared.items():
        notes += [f"{system}: {note}" for note in each["notes"] if note not in common]
    if len(rivals.refusals) == MOST_COMPARED:
        notes.append(f"Only the {MOST_COMPARED} newest systems get a verdict.")
    tables: list[Block] = [*_verdict_tables(parts, rivals), *difference_tables(parts, compared)]
    heading = headlines[0] if has_one_verdict else f"Versus {base}"
    yield Section("versus", heading, [*tables, Sentences(notes)], _CAPTION.format(base=base) if tables else "")


def _describe_refusals(parts: ReportParts, rivals: Rivals) -> Iterator[str]:
    """Yield why each system lacks a verdict, on all criteria or on one, and how to name an unknown good label."""
    option = "a task, given as --task=FILE" if parts.is_from_file else "the panel's task"
    for system, refusals in rivals.refusals.items():
        extent = " on one criterion" if system in rivals.comparisons else ""
        for why in refusals:
            asks_for_label = any("label" in dict(each.options) for each in why.suggestions)
            remedy = f" To name it, put it first in the `labels` of {option}." if asks_for_label else ""
            yield f"{system} has no verdict{extent}. {why.msg}{remedy}"


def _verdict_tables(parts: ReportParts, rivals: Rivals) -> Iterator[Table]:
    """Yield a table for each criterion, with each compared system's differences and verdict, the best first."""
    found = [(system, each) for system, whole in rivals.comparisons.items() for each in whole["criteria"]]
    found.sort(key=lambda pair: -(pair[1]["corrected"] or pair[1]["judged"])["difference"])
    for name in sorted({row_name(each) for _, each in found}):
        systems, rows = zip(*(pair for pair in found if row_name(pair[1]) == name), strict=True)
        estimated: dict[str, SystemFigures] = {
            row["system"]: row
            for each in parts.estimates
            if (each["criterion"], each["label"]) == (rows[0]["criterion"], rows[0]["label"])
            for row in each["systems"]
        }
        columns = [
            Column(
                "Corrected",
                [difference_cell(row, row["corrected"]) for row in rows],
                "The judges' difference, corrected for their bias by the outcomes.",
                "first",
            ),
            Column("Mean vote", [difference_cell(row, row["judged"]) for row in rows], _MEAN_VOTE, "second"),
            names("Verdict", (row["verdict"] for row in rows)),
            Column("Pairs", numbers(rows, "pairs", COUNT), is_minor=True),
            to_settle(estimated.get(system) or {} for system in systems),
        ]
        heads = Column(name, [Text(system, parts.items_link(system=system)) for system in systems])
        yield Table(heads, columns, "intervals", reference=0)
