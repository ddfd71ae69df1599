"""Fits a frozen calibration on a history of outcomes.

Only fitting needs SciPy; deciding is plain Python.
"""
