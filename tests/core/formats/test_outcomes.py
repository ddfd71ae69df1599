"""Sheets of outcomes, in an encoding that the caller names."""

import pytest

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import ReadOptions
from jurybox.core.formats.outcomes import read_outcomes


def test_a_sheet_is_read_in_the_encoding_named():
    [row] = read_outcomes("item,gold\nq1,błąd\n".encode("cp1250"), ReadOptions.of(encoding="cp1250"))
    assert (row.item, row.gold) == ("q1", "błąd")


def test_a_sheet_that_is_not_unicode_says_how_it_was_read():
    [row] = read_outcomes("item,gold\nq1,café\n".encode("cp1252"), notes=(notes := Notes()))
    assert row.gold == "café"
    assert "Windows-1252" in notes.warnings[0]


@pytest.mark.parametrize("encoding", ["klingon", "zlib", "idna", "unicode_escape", "\ré", "\0"])
def test_what_is_no_text_encoding_is_refused(encoding):
    with pytest.raises(InvalidInput, match="is no text encoding"):
        list(read_outcomes(b"item,gold\nq1,A\n", ReadOptions.of(encoding=encoding)))


def test_a_row_names_its_system_and_a_missing_word_is_no_outcome():
    sheet = b"item,system,gold\nq1,main,pass\nq1,new,Skip\nq2,,fail\nq3,new,-1.0\n"
    rows = read_outcomes(sheet, ReadOptions.of(missing="skip,-1"))
    assert [(row.item, row.system, row.gold) for row in rows] == [("q1", "main", "pass"), ("q2", None, "fail")]
