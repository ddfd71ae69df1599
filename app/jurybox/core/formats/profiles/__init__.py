"""Reads files that hold one election: JSON, tables and PrefLib."""

from dataclasses import replace

from jurybox.core.errors import InvalidInput, OptionWriter, as_parameters
from jurybox.core.formats.containers import is_binary_table, open_container
from jurybox.core.formats.lines import decode, first_line
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import NO_OPTIONS, ReadOptions
from jurybox.core.formats.profiles.election_file import ElectionFile
from jurybox.core.formats.profiles.grid import Cells
from jurybox.core.formats.profiles.json_file import read_json
from jurybox.core.formats.profiles.other_formats import refuse_other_formats
from jurybox.core.formats.profiles.preflib import is_preflib, read_preflib
from jurybox.core.formats.profiles.tables import BALLOT_HEADINGS, read_ballot_table
from jurybox.core.formats.recorded import UnpackingAllowance

__all__ = ["Cells", "ElectionFile", "read_election"]


def read_election(
    data: bytes,
    *,
    rule: str | None = None,
    cells: Cells | None = None,
    options: ReadOptions = NO_OPTIONS,
    write_options: OptionWriter = as_parameters,
) -> ElectionFile:
    """Read one election from a JSON, CSV, Excel, Parquet or PrefLib file. The format is told from the content.

    `cells` says what the values are in a table with a column for each candidate. Without it, those values and
    PrefLib's categories are read as the kind of ballot that `rule` is made for. `write_options` spells the options that
    a warning suggests.
    """
    notes = Notes()
    text = "" if (is_binary := is_binary_table(data)) else decode(data, options.encoding, notes)
    refuse_other_formats(text)
    is_json = first_line(text).startswith(("{", "["))
    if is_binary or not (is_json or is_preflib(text)):
        container = open_container(data if is_binary else text, BALLOT_HEADINGS, UnpackingAllowance(), notes)
        election = read_ballot_table(container.open_table(), rule, cells, options)
    elif options.ignore or options.candidates:
        raise InvalidInput.at((), "--ignore and --candidates name the columns of a CSV file, and this is not one.")
    else:
        election = read_json(text) if is_json else read_preflib(text, as_approval=rule == "approval")
    return replace(election, conventions=(*election.conventions, *notes.describe_warnings(write_options)))
