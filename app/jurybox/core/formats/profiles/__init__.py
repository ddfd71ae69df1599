"""Files that hold one election: JSON, CSV and PrefLib."""

from jurybox.core.formats.lines import first_line
from jurybox.core.formats.profiles.election_file import ElectionFile
from jurybox.core.formats.profiles.grid import Cells
from jurybox.core.formats.profiles.json_file import read_json
from jurybox.core.formats.profiles.preflib import is_preflib, read_preflib
from jurybox.core.formats.profiles.tables import read_csv

__all__ = ["Cells", "ElectionFile", "read_election"]


def read_election(data: bytes, *, rule: str | None = None, cells: Cells | None = None) -> ElectionFile:
    """Read a file of any of the formats, told apart by their content.

    `cells` says what the values are in a table with a column for each candidate. Without it they, like PrefLib's
    categories, are read as suits `rule`.
    """
    if first_line(data).startswith(("{", "[")):
        return read_json(data)
    if is_preflib(data):
        return read_preflib(data, as_approval=rule == "approval")
    return read_csv(data, rule, cells)
