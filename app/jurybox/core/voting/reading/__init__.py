"""Reads plain JSON ballots into one indexed profile."""

from jurybox.core.voting.reading.reader import Electorate, Unheard, read_profile

__all__ = ["Electorate", "Unheard", "read_profile"]
