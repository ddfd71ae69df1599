"""Reads the files that people keep votes in. They take bytes, and never touch the disk."""
