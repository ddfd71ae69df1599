"""Measures which rule is best for a panel, a file of recorded votes or a live ensemble."""
