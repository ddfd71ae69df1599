"""Computations that several rules share."""
