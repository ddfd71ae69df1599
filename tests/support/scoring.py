"""Scoring rows of recorded votes."""

from jurybox.core.rule_comparison import Origin, score_file
from tests.features.panels.histories import lines

ORIGIN = Origin("votes.jsonl", "2026-01-02T03:04:05Z", "1.2.3")


def score(rows, origin=ORIGIN, **options):
    return score_file(lines(rows).encode(), origin, **options)


def by_rule(report):
    return {result["rule"]: result for result in report["results"]}


def choices(votes, gold="A", voters="xyz"):
    return {"candidates": ["A", "B", "C"], "gold": gold, "votes": dict(zip(voters, votes, strict=True))}
