"""Prints a report's view in the terminal, at the terminal's width."""

import re
from collections.abc import Iterator, Sequence
from textwrap import fill

import rich.table
import rich.text
from rich import box
from rich.cells import cell_len
from rich.console import Console, RenderableType

from jurybox.cli.terminal import printable
from jurybox.view.elements import Block, Column, FigureRow, Number, ReportView, Section, Sentences, Table, Text, names
from jurybox.view.paging import Paged
from jurybox.view.scatter import Scatter

_MOST_SENTENCES = 10
_WIDEST_TEXT = 100
_WIDEST_NAME = 28
_GAP = 2
_CHART_LINES = 15
_STRING_LITERAL = re.compile(r'"(?:\\.|[^"\\])*"')


def print_report(view: ReportView) -> None:
    """Print the report on standard output. Charts become tables, and links and buttons are left out."""
    caption = f"{view.size}{' The votes are simulated.' * view.is_simulated} Intervals are at 95%."
    print_section(Section("", view.title, view.sections, caption))


def print_reading(reading: str) -> None:
    """Print the sentences that say how the files were read, with which a command's output begins."""
    print(*_paragraph([reading], Console().width), sep="\n")


def print_section(section: Section) -> None:
    """Print a section and all that it holds on standard output."""
    console = Console(markup=False, emoji=False, highlight=False)
    for piece in _draw(section, console.width):
        console.print(piece, soft_wrap=isinstance(piece, str))


def _draw(block: Block, width: int) -> Iterator[RenderableType]:
    """Yield the lines and tables that show one block, and a blank line after each paragraph or table."""
    match block:
        case Section(is_folded=False) if block.blocks or block.caption:
            yield rich.text.Text(printable(block.heading), "bold")
            yield from _paragraph([block.caption], width)
            for each in block.blocks:
                yield from _draw(each, width)
            if any(isinstance(each, Section) and each.is_folded for each in block.blocks):
                yield from _paragraph(["--html and --json have every figure."], width)
        case Table():
            yield from _draw_table(block, width)
        case Scatter():
            yield from _draw_scatter(block, width)
        case FigureRow(figures):
            lines = [f"{each.label}: {cell_text(each.number) or 'unknown'}. {each.explanation}" for each in figures]
            yield from _paragraph(lines, width, "- ")
        case Sentences(sentences):
            more = len(sentences) - _MOST_SENTENCES
            rest = [f"... and {more:,} more. Use --json to see them all."] if more > 0 else []
            yield from _paragraph([*sentences[:_MOST_SENTENCES], *rest], width, "- ")
        case Paged():
            yield from _paragraph([f"The first {len(block.rows)} of {block.total:,}. --json has them all."], width)


def _paragraph(sentences: Sequence[str], width: int, bullet: str = "") -> Iterator[str]:
    """Yield each sentence, wrapped and after its bullet, and then a blank line. With no text, yield nothing."""
    for sentence in filter(None, sentences):
        yield _wrap(printable(sentence), min(width, _WIDEST_TEXT), bullet)
    if any(sentences):
        yield ""


def _wrap(text: str, width: int, bullet: str) -> str:
    """Wrap printable text after a bullet. A string in double quotes stays whole, so that code can be pasted."""
    joined, strings = _STRING_LITERAL.subn(lambda found: found[0].replace(" ", "\0"), text)
    return fill(
        joined,
        width,
        initial_indent=bullet,
        subsequent_indent=" " * len(bullet),
        break_on_hyphens=False,
        break_long_words=not strings,
    ).replace("\0", " ")


def _draw_table(table: Table, width: int) -> Iterator[RenderableType]:
    """Yield a table and its columns' meanings. No figure is cut: columns that do not fit go on in another table."""
    first = table.names
    if table.chart == "heat map":  # Judges' names are too long to head columns, so ordinals stand for them.
        first = names(first.heading, (f"{at} {cell.text}" for at, cell in enumerate(first.cells, 1)))
        table = Table(first, [column._replace(heading=str(at)) for at, column in enumerate(table.columns, 1)])
    for columns in table.split_to_fit(width + _GAP - min(_width(first), _WIDEST_NAME + _GAP), _width):
        grid = rich.table.Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1), pad_edge=False)
        grid.add_column(printable(first.heading), overflow="fold")
        for column in columns:
            grid.add_column(printable(column.heading), justify="right", no_wrap=True)
        for cells in zip(first.cells, *(column.cells for column in columns), strict=True):
            grid.add_row(*map(cell_text, cells))
        yield from (grid, "")
    yield from _paragraph([f"{column.heading}: {column.meaning}" for column in table.columns if column.meaning], width)


def _draw_scatter(chart: Scatter, width: int) -> Iterator[str]:
    """Yield the lines of a chart drawn in characters, with its axes and its key."""
    across, steps = max(min(width, _WIDEST_TEXT) - 14, 10), len(chart.rate_ticks) - 1
    down = _CHART_LINES // steps * steps
    grid = [[" "] * (across + 1) for _ in range(down + 1)]
    for mark, points in ("o", chart.singles), ("*", chart.curve), ("#", [chart.total]):
        for point in points:
            grid[round(chart.y(point.rate) * down)][round(chart.x(point.cost) * across)] = mark
    rates = {round(chart.y(tick) * down): f"{tick:.0%}" for tick in chart.rate_ticks}
    yield chart.rate_title
    yield from (f"{rates.get(line, ''):>4} |{''.join(marks)}".rstrip() for line, marks in enumerate(grid))
    costs = ""
    for tick in chart.cost_ticks:
        if len(costs) <= (column := round(chart.x(tick) * across)):
            costs = f"{costs:<{column}}{tick:g} "
    yield from (f"{'+':>6}{'-' * (across + 1)}", f"{'':6}{costs.rstrip()}")
    key = f"* {chart.curve_title}.  o {chart.singles_title}.  # {chart.total.name}."
    yield from _paragraph([f"{chart.cost_title}, on a logarithmic scale.", key], width)


def _width(column: Column) -> int:
    """Return how many characters a column takes, with the gap before it."""
    return _GAP + max(map(cell_len, [printable(column.heading), *map(cell_text, column.cells)]))


def cell_text(cell: Number | Text) -> str:
    """Return a cell as printable text, with any interval or note in brackets."""
    small_print = cell.small_print if isinstance(cell, Number) else ""
    return printable(f"{cell.text} ({small_print})" if small_print else cell.text)
