"""The core, for callers with no server: `tally`, `Panel` and `Jury`."""
