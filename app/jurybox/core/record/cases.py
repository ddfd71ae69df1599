"""Elections with their right answers, as a recorded-votes file gives them."""

from collections.abc import Iterator
from typing import NamedTuple

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.options import NO_OPTIONS, ReadOptions
from jurybox.core.formats.recorded import Notes, RecordedRow, read_recorded
from jurybox.core.voting import Contest, Limits, read_contest, resolve_truth
from jurybox.core.voting.limits import DEFAULT_LIMITS


class Case(NamedTuple):
    """An election, with its outcome if it has one, spelt as `resolve_truth` spells it."""

    contest: Contest
    truth: str | None
    fair: bool = True
    """False for an outcome that may train weights, but on which no accuracy may rest."""
    weight: float = 1.0
    """The inverse of its chance of being drawn for labelling."""


def read_cases(data: bytes, options: ReadOptions = NO_OPTIONS, notes: Notes | None = None) -> Iterator[Case]:
    """The rows of a recorded-votes file. InvalidInput names the first faulty line."""
    return (read_case(row, row.request()) for row in read_recorded(data, options, notes))


def read_case(row: RecordedRow, request: object, limits: Limits = DEFAULT_LIMITS) -> Case:
    """One row, and the request that was made of it. InvalidInput names its line."""
    try:
        contest = read_contest(request, limits)
    except InvalidInput as error:
        raise row.locate(error) from None
    try:
        return Case(contest, None if row.gold is None else resolve_truth(contest, row.gold, limits))
    except InvalidInput as error:
        raise row.locate(error.under("gold")) from None


def refuse_mock(row: RecordedRow) -> None:
    """A dry run's file may be benchmarked, but never joins a panel's record."""
    if row.metadata.get("mock") is True:
        raise row.locate(
            InvalidInput.at((), "These are a mock run's random votes, and would spoil the judges' records.")
        )
