"""Juries that learn: weights, confidence and guarantees drawn from a panel's outcomes."""
