"""Estimates how good a system is, as shares, mean grades and ratings with intervals."""

from jurybox.core.estimates.estimation import estimate
from jurybox.core.estimates.overview import overview
from jurybox.core.estimates.quantities import Quantity
from jurybox.core.estimates.ranking import leaderboard
from jurybox.core.estimates.shapes import Estimate, Leaderboard, Overview

__all__ = ["Estimate", "Leaderboard", "Overview", "Quantity", "estimate", "leaderboard", "overview"]
