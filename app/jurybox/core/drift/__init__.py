"""Noticing that a judge has changed, with no outcomes needed."""
