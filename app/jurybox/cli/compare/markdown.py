"""Writes a comparison of two systems as GitHub's Markdown, for a pull request or a job's summary.

Users' text is always put in a code span, where GitHub makes no link, image, mention or HTML of it.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from jurybox.cli.compare.worse_items import Lack, WorseItem
from jurybox.cli.report.printing import cell_text
from jurybox.core.comparison import CriterionComparison, SystemComparison
from jurybox.core.comparison.notes import note_prefix
from jurybox.view.comparison import caption, figures_table, headline

_LONGEST_TEXT = 160
_MOST_NOTES = 30
_TEXT_COLUMNS = {"name": "Item", "question": "Question", "base": "Base", "new": "New", "reason": "A judge's reason"}


def as_markdown(
    found: SystemComparison, base: str, new: str, margin: float, worse: Sequence[Sequence[WorseItem]]
) -> str:
    """Return the verdict, the figures, the notes, and each criterion's items in `worse`, as Markdown."""
    table = figures_table(found)
    rows = zip(table.names.cells, *(column.cells for column in table.columns), strict=True)
    blocks = [
        "### " + headline(found, _code(base), _code(new), margin),
        _table(
            [table.names.heading, *(column.heading for column in table.columns)],
            ([_code(name.text), *map(cell_text, cells)] for name, *cells in rows),
        ),
        caption(found, margin),
        "\n".join(f"- {_note(note, found)}" for note in found["notes"][:_MOST_NOTES]),
    ]
    for criterion, items in zip(found["criteria"], worse, strict=False):
        blocks += _worse_blocks(criterion, items)
    return "\n\n".join(blocks) + "\n"


def _worse_blocks(found: CriterionComparison, items: Sequence[WorseItem]) -> Iterator[str]:
    """Yield a heading and a table of the items that got worse on one criterion, if any did."""
    if not items:
        return
    yield "#### Items that got worse" + (f" on {_code(found['criterion'])}" if found["criterion"] else "")
    fields = [field for field in _TEXT_COLUMNS if any(getattr(item, field) for item in items)]
    rows = ([_text_cell(getattr(item, field)) for field in fields] for item in items)
    yield _table([_TEXT_COLUMNS[field] for field in fields], rows)
    if more := len(found["worse_items"]) - len(items):
        yield f"These items fell furthest. `--json` lists the other {more:,} too."


def _text_cell(text: str | Lack) -> str:
    """Return a user's text as code, or the word for a response's lack in italics, which no user's text can be."""
    return f"*{text.value}*" if isinstance(text, Lack) else _code(text)


def _note(note: str, found: SystemComparison) -> str:
    """Return a note with the criterion that it begins with, which is the only users' text in it, as code."""
    for each in found["criteria"]:
        if each["criterion"] and note.startswith(prefix := note_prefix(each["criterion"])):
            return f"On {_code(each['criterion'])}: {note.removeprefix(prefix)}"
    return note


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Lay out a table. A bar in a cell is escaped, since it would end the cell even within a code span."""
    lines = (headings, ["---"] * len(headings), *rows)
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


def _code(text: str) -> str:
    """Return the start of a text as a code span on one line, fenced by more backticks than it holds in a row."""
    line = " ".join("".join(sign if sign.isprintable() else " " for sign in text).split())
    line = line if len(line) <= _LONGEST_TEXT else f"{line[:_LONGEST_TEXT]}…"
    line = line.replace("\\|", "\\ |")  # The backslash would cancel the one that a table puts before the bar.
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    padding = " " if "`" in line else ""
    return f"{fence}{padding}{line}{padding}{fence}" if line else ""
