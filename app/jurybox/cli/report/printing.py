"""Laying the report's sections out at the terminal's width."""

from collections.abc import Iterator
from itertools import groupby
from textwrap import TextWrapper
from typing import cast

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table

from jurybox.cli.report.findings import Findings
from jurybox.cli.report.judges import judge_sections
from jurybox.cli.report.layout import Grid, Section, more
from jurybox.cli.report.systems import system_sections
from jurybox.cli.terminal import printable
from jurybox.core.voting.names import counted

_MOST_WARNINGS = 10
_WIDEST_TEXT = 100
_WIDEST_NAME = 28
_GAP = 2


def print_findings(title: str, findings: Findings, versus: str | None) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    for section in _sections(title, findings, versus):
        if blocks := list(_blocks(section, console.width)):
            console.print(printable(section.heading), style="bold")
            for block in blocks:
                console.print(block, soft_wrap=isinstance(block, str))
                console.print()


def _sections(title: str, findings: Findings, versus: str | None) -> Iterator[Section]:
    report = findings.report
    counts = {"item": report["elections"], "judge": len(report["judges"]), "outcome": report["labelled"]}
    size = ", ".join(counted(count, noun) for noun, count in counts.items())
    has_intervals = report["fair"] or findings.overview["leaderboard"]
    yield Section(title, [f"{size}. Intervals are at 95%." if has_intervals else f"{size}."])
    yield from system_sections(findings.overview, versus)
    yield from judge_sections(findings)
    yield Section("Warnings", report["warnings"], is_list=True, most=_MOST_WARNINGS)
    yield Section("What to do next", findings.next_steps, is_list=True)


def _blocks(section: Section, width: int) -> Iterator[str | Table]:
    """Each table, and each run of sentences. What does not apply is left out."""
    for is_prose, run in groupby(filter(None, section.parts), lambda part: isinstance(part, str)):
        if is_prose:
            yield _paragraph(cast(list[str], list(run)), section, width)
            continue
        for grid in cast(Iterator[Grid], run):
            yield from _tables(grid[: section.most], width)
            if len(grid) > section.most:
                yield more(len(grid) - section.most)


def _paragraph(sentences: list[str], section: Section, width: int) -> str:
    first, rest = ("- ", "  ") if section.is_list else ("", "")
    if section.is_list and len(sentences) > section.most:
        sentences = [*sentences[: section.most], more(len(sentences) - section.most)]
    wrapper = TextWrapper(min(width, _WIDEST_TEXT), first, rest, break_on_hyphens=False)
    return "\n".join(wrapper.fill(printable(sentence)) for sentence in sentences)


def _tables(grid: Grid, width: int) -> Iterator[Table]:
    """No figure is ever cut: columns that do not fit go on in another table, beside the first again."""
    first, *headings = dict.fromkeys(heading for row in grid for heading in row)
    headings = [heading for heading in headings if any(row.get(heading) for row in grid)]
    columns = {heading: [printable(row.get(heading, "")) for row in grid] for heading in (first, *headings)}
    widths = {heading: max(map(cell_len, [printable(heading), *cells])) for heading, cells in columns.items()}
    while headings:
        shown, room = list[str](), width - min(widths[first], _WIDEST_NAME)
        while headings and (not shown or room >= widths[headings[0]] + _GAP):
            room -= widths[headings[0]] + _GAP
            shown.append(headings.pop(0))
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1), pad_edge=False)
        table.add_column(first, overflow="fold")
        for heading in shown:
            table.add_column(printable(heading), justify="right", no_wrap=True)
        for cells in zip(*(columns[heading] for heading in (first, *shown)), strict=True):
            table.add_row(*cells)
        yield table
