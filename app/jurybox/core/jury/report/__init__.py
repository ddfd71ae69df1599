"""A panel's report: each judge's record and biases, how alike the judges are, and what to do about it."""

from jurybox.core.jury.report.assembly import effective_size, report
from jurybox.core.jury.report.shapes import EffectiveSize, Report

__all__ = ["EffectiveSize", "Report", "effective_size", "report"]
