"""Exports the two names that every reader of a member's reply needs. The reading is in `core.voting.answers`."""

from jurybox.core.voting.answers import Unreadable
from jurybox.core.voting.answers.json_text import well_formed

__all__ = ["Unreadable", "well_formed"]
