"""Helpers that compare the rules on rows of recorded votes."""

from jurybox.core.rule_comparison import Origin, score_file
from tests.features.panels.histories import lines

ORIGIN = Origin("votes.jsonl", "2026-01-02T03:04:05Z", "1.2.3")


def score(rows, origin=ORIGIN, **options):
    """Return the report that compares every rule on these rows."""
    return score_file(lines(rows).encode(), origin, **options)


def by_rule(report):
    """Return the report's results by the name of their rule."""
    return {result["rule"]: result for result in report["results"]}


def choices(votes, gold="A", voters="xyz"):
    """Return a row in which each voter chooses its letter of `votes`, among A, B and C."""
    return {"candidates": ["A", "B", "C"], "gold": gold, "votes": dict(zip(voters, votes, strict=True))}
