"""Finds which rule is best for a panel, from labelled elections, and reports that as plain JSON data."""

from jurybox.core.record.cases import Case
from jurybox.core.rule_comparison.benchmark import Progress, score_cases, score_file
from jurybox.core.rule_comparison.report import BASELINE, BEST_JUDGE, BenchmarkReport, Origin, RuleScore

__all__ = [
    "BASELINE",
    "BEST_JUDGE",
    "BenchmarkReport",
    "Case",
    "Origin",
    "Progress",
    "RuleScore",
    "score_cases",
    "score_file",
]
