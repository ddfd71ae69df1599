"""Sheets of outcomes, in an encoding that the caller names."""

import pytest

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.lines import File
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import ReadOptions
from jurybox.core.formats.outcomes import read_outcomes
from jurybox.core.record.cases import read_cases


def test_a_sheet_is_read_in_the_encoding_named():
    [row] = read_outcomes("item,gold\nq1,błąd\n".encode("cp1250"), ReadOptions.of(encoding="cp1250"))
    assert (row.item, row.gold) == ("q1", "błąd")


def test_a_sheet_that_is_not_unicode_says_how_it_was_read():
    [row] = read_outcomes("item,gold\nq1,café\n".encode("cp1252"), notes=(notes := Notes()))
    assert row.gold == "café"
    assert "Windows-1252" in notes.warnings[0]


@pytest.mark.parametrize("encoding", ["klingon", "zlib", "idna", "unicode_escape", "\ré", "\0"])
def test_what_is_no_text_encoding_is_refused(encoding):
    with pytest.raises(InvalidInput, match="is not a known text encoding"):
        list(read_outcomes(b"item,gold\nq1,A\n", ReadOptions.of(encoding=encoding)))


def test_a_row_names_its_system_and_a_missing_word_is_no_outcome():
    sheet = b"item,system,gold\nq1,main,pass\nq1,new,Skip\nq2,,fail\nq3,new,-1.0\n"
    rows = read_outcomes(sheet, ReadOptions.of(missing="skip,-1"))
    assert [(row.item, row.system, row.gold) for row in rows] == [("q1", "main", "pass"), ("q2", None, "fail")]


@pytest.mark.parametrize("heading", ["Human verdict", "label"])
def test_the_only_column_that_may_hold_outcomes_is_read_as_them(heading):
    rows = read_outcomes(f"id,{heading},notes\nq1,pass,ok\nq2,,later".encode(), notes=(notes := Notes()))
    assert [(row.item, row.gold) for row in rows] == [("q1", "pass")]
    assert notes.reading == f"Outcomes: 1 of 2 rows, from '{heading}'. Items are identified by 'id'."


@pytest.mark.parametrize(
    ("header", "advice"),
    [("id,label,human", "gold"), ("id,gpt,notes", "gold"), ("id,reference,notes", "gold"), ("case,gold,notes", "item")],
)
def test_a_header_that_leaves_a_doubt_is_refused_with_the_files_name_and_a_way_out(header, advice):
    options = ReadOptions.of(outcomes=File("sheet.csv", f"{header}\nq,A,B".encode()))
    with pytest.raises(InvalidInput, match=rf"sheet\.csv, line 1: .*Name the column of \w+ '{advice}'"):
        list(read_cases(b"id,a\nq,A", options))
