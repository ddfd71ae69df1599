"""Renames, restarts and retires a panel's judges, and withdraws a panel."""
