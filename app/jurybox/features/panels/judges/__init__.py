"""Renaming, restarting and retiring judges, and withdrawing a panel."""
