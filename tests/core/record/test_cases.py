"""The reader that reuses its work gives what reading each row afresh does."""

from random import Random

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.options import NO_OPTIONS
from jurybox.core.formats.recorded import RecordedRow
from jurybox.core.record.cases import CaseReader, read_case
from jurybox.core.voting import Item

WORDS = ["A", "B", "C"] * 10 + ["a", "D", None]


def random_row(random, line):
    return RecordedRow(
        line,
        {voter: random.choice(WORDS) for voter in random.choice(["xy", "yx", "xyz"])},
        Item(f"q{line}", topic=random.choice(["law", None] * 10 + ["long" * 200])),
        gold=random.choice(WORDS),
        candidates=random.choice([("A", "B", "C"), ("C", "B", "A"), ("A", "B", "C", "A"), None]),
        annotations=random.choice([{}] * 5 + [{"ann": "B"}]),
        reasons=random.choice([{}, {"x": "Déjà vu."}] * 5 + [{"x": "\ud800"}]),
    )


def case_or_faults(read, row):
    try:
        return read(row)
    except InvalidInput as error:
        return error.faults


def test_a_reader_gives_each_row_the_case_or_the_fault_that_it_has_alone():
    random, reader, refused = Random(0), CaseReader(NO_OPTIONS), 0
    for line in range(1, 1_001):
        row = random_row(random, line)
        alone = case_or_faults(lambda row: read_case(row)[1], row)
        assert case_or_faults(reader.read, row) == alone
        refused += not hasattr(alone, "contest")
    assert 200 < refused < 600
