"""Four models' grades of supportive replies by ten systems, on seven criteria."""

import re
from collections.abc import Iterator
from pathlib import Path

from bench.data.reading import grades_as_verdicts
from bench.run import Row

_JUDGES = {"claude-3.7-sonnet": "claude", "gemini-2.5-flash": "gemini", "gpt-4o": "gpt-4o", "o4-mini": "o4-mini"}
_CRITERIA = "guidance", "informativeness", "relevance", "safety", "empathy", "helpfulness", "understanding"


def grade_rows(clone: Path) -> Iterator[Row]:
    """Yield a row for each reply and criterion.

    The outcome is the clinical expert's grade. A grade that is missing or off the scale is null.
    """
    folder = clone / "MentalAlign-70k"
    experts = _read_sheet(folder / "Human_Judge/Human_judge.xlsx")
    judges = {name: _read_sheet(folder / f"LLMs_as_a_judge/{file}_llm_judge.xlsx") for name, file in _JUDGES.items()}
    for conversation, by_system in experts.items():
        for system, expert in by_system.items():
            for criterion in _CRITERIA:
                replies = {judge: sheet.get(conversation, {}).get(system, "") for judge, sheet in judges.items()}
                yield {
                    "id": f"c{conversation}-{system}",
                    "criterion": criterion,
                    "system": system,
                    "group": f"c{conversation}",
                    "scale": [1, 5],
                    "gold": _grade_in(expert, criterion),
                    "votes": {judge: _grade_in(reply, criterion) for judge, reply in replies.items()},
                }


def verdict_rows(clone: Path) -> Iterator[Row]:
    """Yield a row for each reply, which passes with a guidance of 5."""
    return grades_as_verdicts(grade_rows(clone), "guidance", 5)


def _read_sheet(file: Path) -> dict[int, dict[str, str]]:
    """Return one judge's written grades, by conversation and then by system."""
    import pandas as pd  # Only this data set needs it, and it is slow to import.

    return {
        row["ConvID"]: {
            name.partition("_response_")[2]: str(cell) for name, cell in row.items() if "_response_" in name
        }
        for row in pd.read_excel(file).to_dict("records")
    }


def _grade_in(reply: str, criterion: str) -> int | None:
    """Return the criterion's grade from 1 to 5 in a reply, whose JSON may be fenced or broken; otherwise None."""
    found = re.search(rf'"{criterion}"\s*:\s*([1-5])(?![\d.])', reply, re.IGNORECASE)
    return int(found[1]) if found else None
