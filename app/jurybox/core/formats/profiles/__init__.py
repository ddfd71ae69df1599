"""Files that hold one election: JSON, CSV and PrefLib."""

from jurybox.core.formats.lines import decode, first_line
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
    text = decode(data)
    if first_line(text).startswith(("{", "[")):
        return read_json(text)
    if is_preflib(text):
        return read_preflib(text, as_approval=rule == "approval")
    return read_csv(text, rule, cells)
