"""Decides whether a new system is better or worse than a base system, on the items that both were given."""

from jurybox.core.comparison.pairing import pair_name
from jurybox.core.comparison.shapes import CriterionComparison, SystemComparison
from jurybox.core.comparison.verdicts import ComparisonOptions, compare_systems

__all__ = ["ComparisonOptions", "CriterionComparison", "SystemComparison", "compare_systems", "pair_name"]
