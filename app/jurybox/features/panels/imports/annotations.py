"""Adds the annotations of imported rows to their items, beside whatever people have said of those items already."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from jurybox.features.elections.annotations import Answer, LoggedAnswer
from jurybox.features.elections.answers import ItemAnswers
from jurybox.features.panels.observations import log_page
from jurybox.features.panels.observations.answers import lock_answers
from jurybox.infra.errors import Conflict
from jurybox.infra.storage.records import Entry


class AnnotatedRow(NamedTuple):
    """The annotations of one row, with the election that the row became or repeats."""

    election: str
    answers: list[Answer]
    gold: Answer | None = None
    """The last word of a new row."""
    may_be_other_response: bool = False
    """True for a row with no text that repeats an id with other votes. It cannot be added to earlier answers."""


class AddedAnnotations(NamedTuple):
    """The entries that some rows' annotations add to the log, and their counts."""

    entries: list[Entry]
    fates: Counter[str]
    """The numbers of new `annotations`, `derived` outcomes, `conflicts`, `unused` rows and `refused_annotations`."""


def annotate(connection: Connection, panel: str, rows: Sequence[AnnotatedRow], key: str) -> AddedAnnotations:
    """Return what these rows' annotations add to the log. Their elections must be in it, and it stays locked."""
    places = log_page.places_of(connection, {row.election for row in rows})
    answers = lock_answers(connection, panel, places.values())
    return _add(rows, {election: answers[at] for election, at in places.items()}, key)


class Rehearsal:
    """Works out what `annotate` would add, for rows whose elections may not be in the log."""

    def __init__(self, panel: str, key: str) -> None:
        self._panel, self._key = panel, key
        self._answers: dict[str, ItemAnswers] = {}

    def annotate(self, connection: Connection, rows: Sequence[AnnotatedRow]) -> AddedAnnotations:
        """Return what one more batch of rows would add."""
        unread: dict[str, list[LoggedAnswer]] = {row.election: [] for row in rows if row.election not in self._answers}
        for logged in log_page.answers_about(connection, unread):
            unread[logged.election].append(logged)
        self._answers |= {election: ItemAnswers(self._panel, logged) for election, logged in unread.items()}
        for row in rows:
            if row.gold:
                self._answers[row.election].give_last_word(row.election, row.gold, self._key)
        return _add(rows, self._answers, self._key)


def _add(rows: Sequence[AnnotatedRow], answers: Mapping[str, ItemAnswers], key: str) -> AddedAnnotations:
    """Add each row's annotations to the answers to its election, and derive the outcomes that follow."""
    added = AddedAnnotations([], Counter())
    for row in rows:
        earlier = answers[row.election]
        if row.may_be_other_response and (earlier.outcome or earlier.annotations):
            added.fates["unused"] += 1
            continue
        entries: list[Entry] = []
        for answer in row.answers:
            try:
                entries += earlier.add_annotation(row.election, answer, key)
            except Conflict:  # An import that has been accepted must finish, so its reply warns of these.
                added.fates["refused_annotations"] += 1
        derived = earlier.derive(key)
        added.entries.extend([*entries, *derived])
        added.fates["annotations"] += len(entries)
        added.fates["derived"] += bool(derived and earlier.outcome)
        added.fates["conflicts"] += bool(entries and earlier.is_conflict)
    return added
