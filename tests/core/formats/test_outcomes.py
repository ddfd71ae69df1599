"""Sheets of outcomes, in an encoding that the caller names."""

import pytest

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.outcomes import read_outcomes


def test_a_sheet_is_read_in_the_encoding_named():
    [row] = read_outcomes("item,gold\nq1,błąd\n".encode("cp1250"), "cp1250")
    assert (row.item, row.gold) == ("q1", "błąd")


def test_a_sheet_that_is_not_unicode_says_how_it_was_read():
    [row] = read_outcomes("item,gold\nq1,café\n".encode("cp1252"), notes=(notes := Notes()))
    assert row.gold == "café"
    assert "Windows-1252" in notes.warnings[0]


@pytest.mark.parametrize("encoding", ["klingon", "zlib", "idna", "unicode_escape", "\ré", "\0"])
def test_what_is_no_text_encoding_is_refused(encoding):
    with pytest.raises(InvalidInput, match="is no text encoding"):
        list(read_outcomes(b"item,gold\nq1,A\n", encoding))
