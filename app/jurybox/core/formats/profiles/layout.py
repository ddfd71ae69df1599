"""How a table's rows are read as ballots."""

from collections.abc import Callable
from dataclasses import dataclass, field

from jurybox.core.formats.csv_table import CsvRow
from jurybox.core.formats.profiles.election_file import RawBallot


@dataclass(frozen=True, slots=True)
class BallotLayout:
    columns: list[int]
    read: Callable[[CsvRow], RawBallot]
    is_blank: Callable[[str], bool]
    """Whether `read` takes a cell for no value."""
    candidates: list[str] | None = None
    conventions: list[str] = field(default_factory=list)
