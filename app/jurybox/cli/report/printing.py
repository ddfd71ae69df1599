"""Laying the report's sections out at the terminal's width."""

from collections.abc import Iterator
from textwrap import fill

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table

from jurybox.cli.report.findings import Findings
from jurybox.cli.report.sections import Grid, sections
from jurybox.cli.terminal import printable

_MOST_ROWS = 20
_WIDEST_TEXT = 100
_WIDEST_NAME = 28
_GAP = 2


def print_findings(title: str, findings: Findings) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    for section in sections(title, findings):
        if not (parts := [part for part in section.parts if part]):
            continue
        console.print(printable(section.heading), style="bold")
        first, rest = ("- ", "  ") if section.is_list else ("", "")
        for part in parts:
            if isinstance(part, str):
                width = min(console.width, _WIDEST_TEXT)
                text = fill(
                    printable(part), width, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
                )
                console.print(text, soft_wrap=True)
                continue
            for table in _tables(part[:_MOST_ROWS], console.width):
                console.print(table)
            if len(part) > _MOST_ROWS:
                console.print(f"... and {len(part) - _MOST_ROWS:,} more, which --json has.")
        console.print()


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
