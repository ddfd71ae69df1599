"""Writes the line with which every output begins: which judges, outcomes, labels and systems were read."""

import re
from collections.abc import Collection, Iterable, Mapping
from itertools import chain, islice
from pathlib import PurePath
from typing import Any

from jurybox.core.errors import InvalidInput, Suggestion, quote
from jurybox.core.formats.cells import Number
from jurybox.core.formats.csv_table import heading_key
from jurybox.core.formats.recorded import Notes, ReadOptions, RecordedRow
from jurybox.core.voting.names import fold

_MOST_NAMED = 20
_PERSON = re.compile(r"(human|annotator|rater|labell?er|person)(?![a-z])", re.IGNORECASE)
_SEAT_FIELDS = ("voter", "weight", "reason", "cites", "kind", "abstain", "failed")


class ReadingSummary:
    """A collector of the names in a file's rows, each in the order of its first appearance."""

    def __init__(self) -> None:
        self._judges: dict[str, object] = {}
        self._people: dict[str, object] = {}
        self._candidates: dict[tuple[str, ...], None] = {}
        self._scales: dict[tuple[Number, Number], None] = {}
        self._names: dict[str, dict[str | None, None]] = {"system": {}, "criterion": {}}
        self._rows = self._outcomes = 0

    def add(self, row: RecordedRow) -> None:
        """Collect the names in one more row."""
        item = row.item
        self._rows += 1
        self._outcomes += row.has_outcome
        self._people |= row.annotations
        self._judges |= row.votes
        self._names["system"][item.system] = self._names["criterion"][item.criterion] = None
        if row.scale:
            self._scales[row.scale] = None
        elif row.sittings is not None:
            self._names["system"] |= dict.fromkeys(row.candidates or ())
        elif row.candidates and len(self._candidates) <= _MOST_NAMED:
            self._candidates[row.candidates] = None

    def describe(self, read_as: Mapping[str, str], files: Iterable[str], words: Iterable[list[str] | None]) -> str:
        """Return the sentences that name the judges, the outcomes' sources, the labels and the systems.

        `read_as` gives each column's role, and `files` names the separate files of outcomes. `words` has the labels of
        each criterion that declares none, or None for one whose votes are free text.
        """
        golds = [heading for heading, role in read_as.items() if role in ("gold", "annotations")]
        golds += [PurePath(file).name for file in files]
        outcomes = f"{self._outcomes:,} of {self._rows:,} items" + (f", from {_named(golds)}" if golds else "")
        words = list(words)
        labels = _distinct(chain(*self._candidates, *filter(None, words)))
        answers = [_named(labels)] if labels else []
        answers += [f"grades from {low} to {high}" for low, high in islice(self._scales, _MOST_NAMED)]
        answers += ["free text"] if None in words else []
        criteria, people = _distinct(self._names["criterion"]), _distinct(self._people)
        more = (f" Criteria: {_named(criteria)}." if criteria else "") + (
            f" People: {_named(people)}." if people else ""
        )
        return (
            f"Judges: {_named(self._judges)}. Outcomes: {outcomes if self._outcomes else 'none'}. "
            f"Labels: {'; '.join(answers) or 'none'}. Systems: {_named(_distinct(self._names['system']))}."
        ) + more

    def question_people(self, options: ReadOptions, notes: Notes) -> None:
        """Refuse `annotators` that the files lack, and warn of judges whose names suggest that they are people."""
        found = {heading_key(name) for name in (*self._people, *notes.read_as)}
        if unknown := [name for name in options.annotators if heading_key(name) not in found]:
            message = f"No column, key or voter called {quote(unknown[0])} gives an answer."
            raise InvalidInput.at(["annotators"], f"{message} The judges are {_named(self._judges)}.")
        people = [judge for judge in self._judges if _PERSON.match(judge)]
        if 1 < len(people) < len(self._judges) and not options.voters:
            as_people = Suggestion.of("If they give the outcomes", annotators=[*options.annotators, *people])
            notes.warn(f"{_named(people)} were read as judges, though they may be people.", suggest=as_people)


def describe_election(profile: Mapping[str, Any]) -> str:
    """Return the sentences that name the voters, the kinds of ballot and any declared candidates of a valid profile."""
    ballots = profile["ballots"]
    voters = [str(ballot["voter"]) for ballot in ballots if ballot.get("voter") is not None]
    fields = dict.fromkeys(name for ballot in ballots for name, value in ballot.items() if value is not None)
    kinds = ", ".join(name for name in fields if name not in _SEAT_FIELDS)
    candidates = [str(name) for name in profile.get("candidates") or ()]
    return (
        f"Voters: {_named(voters) if voters else f'{len(ballots):,} unnamed'}. Votes: {kinds or 'none'}. "
        f"Candidates: {_named(candidates) if candidates else 'as the votes name them'}."
    )


def _distinct(names: Iterable[str | None]) -> list[str]:
    """Return the first spelling of each name, without None."""
    first: dict[str, str] = {}
    for name in filter(None, names):
        first.setdefault(fold(name), name)
    return list(first.values())


def _named(names: Collection[str]) -> str:
    """Quote names between commas, and count those past the first twenty. With no names it is "none"."""
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(map(quote, islice(names, _MOST_NAMED))) + more or "none"
