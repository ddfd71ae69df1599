"""Noticing that a judge has changed, with no outcomes needed."""

from jurybox.core.drift.detection import find_drift
from jurybox.core.drift.shapes import Drift, describe, is_slight_agreement

__all__ = ["Drift", "describe", "find_drift", "is_slight_agreement"]
