"""Readers of the files that people keep votes in. They take bytes, and touch no disk."""
