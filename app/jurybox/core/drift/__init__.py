"""Finds the judges of a panel that have changed. No outcomes are needed for that."""

from jurybox.core.drift.detection import find_drift
from jurybox.core.drift.shapes import Drift, describe, was_restarted

__all__ = ["Drift", "describe", "find_drift", "was_restarted"]
