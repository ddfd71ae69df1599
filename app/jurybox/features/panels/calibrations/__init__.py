"""Fits, stores, activates and finds a panel's calibrations.

Each is a record of the audit log, and so is each change of the active one.
"""
