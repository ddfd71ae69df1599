"""How much grouping by meaning helps plurality, on recorded free-text votes with a `graded` field.

    python bench/answer_grouping.py FILE [--mixed]

A winning group scores the share of its answers that were graded right, and tied winners share the question equally.
"""

import argparse
from pathlib import Path
from statistics import fmean

from jurybox.core.formats.recorded import RecordedRow, read_recorded
from jurybox.core.voting import tally


def grade(row: RecordedRow, matching: str) -> tuple[float, list[list[tuple[object, bool]]]]:
    """The row's score, and its groups that hold both right and wrong answers."""
    result = tally(row.request() | {"options": {"matching": matching}})
    graded = [(row.votes[voter], bool(row.metadata["graded"].get(voter))) for voter in row.voters]
    groups = {name: [graded[at] for at in group] for name, group in result["details"].get("groups", {}).items()}
    shares = {name: fmean(right for _, right in group) for name, group in groups.items()}
    score = fmean(shares[winner] for winner in result["winners"]) if result["winners"] else 0
    return score, [groups[name] for name, share in shares.items() if 0 < share < 1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--mixed", action="store_true", help="list the groups that mix right and wrong answers")
    arguments = parser.parse_args()
    rows = list(read_recorded(arguments.file.read_bytes()))
    for matching in ("exact", "normalised"):
        scores, mixed = zip(*(grade(row, matching) for row in rows), strict=True)
        print(f"{matching}: accuracy {fmean(scores):.2%} on {len(rows)} rows, {sum(map(len, mixed))} mixed groups")
        if arguments.mixed and matching == "normalised":
            for row, groups in zip(rows, mixed, strict=True):
                for group in groups:
                    print(row.item.item, f"gold {row.gold!r}:", sorted(set(group)))


if __name__ == "__main__":
    main()
