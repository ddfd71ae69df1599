"""Describes how a table's rows are read as ballots."""

from collections.abc import Callable
from dataclasses import dataclass, field

from jurybox.core.formats.csv_table import CsvRow
from jurybox.core.formats.profiles.election_file import RawBallot


@dataclass(frozen=True, slots=True)
class BallotLayout:
    """One way in which a table holds ballots: which columns hold them, and how to read a row."""

    columns: list[int]
    """The positions of the columns that hold the ballot."""
    read: Callable[[CsvRow], RawBallot]
    is_blank: Callable[[str], bool]
    """The test of whether `read` takes a cell for no value."""
    candidates: list[str] | None = None
    """The candidates, where the header names them."""
    conventions: list[str] = field(default_factory=list)
    """A sentence for each assumption that was made in choosing the layout."""
