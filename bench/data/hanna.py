"""Five models' grades of stories by eleven systems, on six criteria."""

import json
from collections.abc import Iterator
from pathlib import Path

from bench.data.reading import grades_as_verdicts, read_csv
from bench.run import Row

_JUDGES = "Beluga-13B", "OrcaPlatypus", "Mistral-7B", "Llama-13B", "ChatGPT"
_CRITERIA = {
    "Relevance": "RE",
    "Coherence": "CH",
    "Empathy": "EM",
    "Surprise": "SU",
    "Engagement": "EG",
    "Complexity": "CX",
}


def grade_rows(clone: Path) -> Iterator[Row]:
    """Yield a row for each story and criterion.

    A vote is the source's mean of repeated calls with its first prompt; one off the scale is a failed seat. The outcome
    is the mean of three crowd workers.
    """
    for system in read_csv(clone / "hanna_metric_scores_llm.csv"):
        outcomes = {criterion: json.loads(system[criterion]) for criterion in _CRITERIA}
        grades = {
            (judge, criterion): json.loads(system[f"{judge} {code} 1"])
            for judge in _JUDGES
            for criterion, code in _CRITERIA.items()
        }
        for prompt in range(len(outcomes["Relevance"])):
            for criterion in _CRITERIA:
                yield {
                    "id": f"p{prompt}-{system['Model']}",
                    "criterion": criterion.lower(),
                    "system": system["Model"],
                    "group": f"p{prompt}",
                    "scale": [1, 5],
                    "gold": _grade(outcomes[criterion][prompt]),
                    "votes": {judge.lower(): _grade(grades[judge, criterion][prompt]) for judge in _JUDGES},
                }


def verdict_rows(clone: Path) -> Iterator[Row]:
    """Yield a row for each story, which passes with a coherence of at least 3."""
    return grades_as_verdicts(grade_rows(clone), "coherence", 3)


def _grade(mean: float) -> float | None:
    """Return a mean grade to two decimal places, or None if it is off the scale."""
    return round(mean, 2) if 1 <= mean <= 5 else None
