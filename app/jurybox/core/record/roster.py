"""Says which of a panel's judges were renamed, restarted or retired, and applies that to the panel's record."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from jurybox.core.record.arrays import Flags, Indices
from jurybox.core.record.panel_record import NONE, PanelRecord


class JudgeStatus(NamedTuple):
    """Says whether one judge is renamed, restarted or retired."""

    same_as: str | None = None
    """The judge's earlier name."""
    since: float | None = None
    """The time of its restart, in seconds since 1970. Earlier votes were another model's, and do not count."""
    retired: bool = False
    restart_key: int | None = None
    """Holds the place in the log of a restart that an ensemble made, which then decides in place of `since`.

    A caller may date an election in the past, but the ensemble's models voted when the election was stored.
    """


class KnownChange(NamedTuple):
    """A change that the audit log records, so that it need not be inferred from the votes."""

    setting: Literal["model_id", "prompt", "rubric"]
    before: str
    after: str
    key: int
    """The change's place in the log."""
    time: float
    """When the change was logged, in seconds since 1970."""
    voter: str | None = None
    """The judge that changed. A rubric has none, since it changes for every judge."""
    criterion: str | None = None
    """The criterion whose rubric changed. None stands for all of the panel's elections."""
    first_key: int = 0
    """The place in the log from which the earlier rubric applied."""


@dataclass(frozen=True, eq=False, kw_only=True)
class LoggedRecord(PanelRecord):
    """A record that was read from the audit log, with what the log says beside the elections."""

    known_changes: tuple[KnownChange, ...]
    row_keys: Indices
    """The keys of all the elections that were read, in order. A filtered copy still numbers its rows by them."""


@dataclass(frozen=True)
class Roster:
    """The status of each of a panel's judges, and the changes to them that the log records.

    No two judges have the same earlier name, and no chain of names leads back to itself.
    """

    statuses: Mapping[str, JudgeStatus]
    known_changes: tuple[KnownChange, ...] = ()

    @cached_property
    def renamed_to(self) -> dict[str, str]:
        """Return the next name of each judge that has a later one."""
        return {status.same_as: voter for voter, status in self.statuses.items() if status.same_as}

    def names_of(self, voter: str) -> list[str]:
        """Return all of a judge's names, given any of them, from the present one to the oldest."""
        while voter in self.renamed_to:
            voter = self.renamed_to[voter]
        names = [voter]
        while earlier := self.statuses.get(names[-1], JudgeStatus()).same_as:
            names.append(earlier)
        return names

    def aliases(self) -> dict[str, list[str]]:
        """Return each name of every renamed judge, with that judge's other names."""
        voters = sorted({*self.renamed_to, *self.renamed_to.values()})
        return {voter: [name for name in self.names_of(voter) if name != voter] for voter in voters}

    def stale_since(self, earlier: "Roster") -> list[str]:
        """Return the names of the judges that have been restarted or retired since the `earlier` roster."""
        stale = set()
        for voter, now in self.statuses.items():
            then = earlier.statuses.get(voter, JudgeStatus())
            if now.since not in (None, then.since) or (now.retired and not then.retired):
                stale.update(self._names_affected_by(voter))
        return sorted(stale)

    def apply(self, record: PanelRecord) -> LoggedRecord:
        """Return the record with each judge under its present name, and without the votes that no longer count."""
        if self.statuses:
            record = record.with_seats(self._seats_that_count(record))
        if self.renamed_to:
            record = self._renamed(record)
        columns = {field.name: getattr(record, field.name) for field in fields(PanelRecord)}
        return LoggedRecord(**columns, known_changes=self.known_changes, row_keys=record.elections.key)

    def _names_affected_by(self, voter: str) -> list[str]:
        """Return the names whose votes this voter's restart or retirement removes.

        Both reach back through the judge's earlier names. A restart also holds for its later ones.
        """
        names = self.names_of(voter)
        return names[names.index(voter) :] if self.statuses[voter].retired else names

    def _seats_that_count(self, record: PanelRecord) -> Flags:
        """Flag the seats that still count: all but those of retired judges, and those from before a judge's restart.

        A restart by an ensemble also covers the member's extra seats, such as `member#2`.
        """
        begins = dict.fromkeys(record.names.voters, -np.inf)
        first_keys = dict.fromkeys(record.names.voters, 0)
        for voter, status in self.statuses.items():
            if status.restart_key is not None:
                members = self._names_affected_by(voter)
                for name in (name for name in first_keys if name.partition("#")[0] in members):
                    first_keys[name] = max(first_keys[name], status.restart_key)
            if status.retired or (status.since is not None and status.restart_key is None):
                for name in begins.keys() & self._names_affected_by(voter):
                    begins[name] = max(begins[name], np.inf if status.retired else status.since or 0)
        begin = np.array(list(begins.values()))[record.seats.voter]
        counting: Flags = (begin == -np.inf) | (record.elections.time[record.seat_election] >= begin)
        if any(first_keys.values()):
            first_key = np.array(list(first_keys.values()))[record.seats.voter]
            counting &= record.elections.key[record.seat_election] >= first_key
        return counting

    def _renamed(self, record: PanelRecord) -> PanelRecord:
        """Return the record with each seat under its judge's present name, and no judge twice in one election."""
        chains = [self.names_of(voter) for voter in record.names.voters]
        voters = sorted({names[0] for names in chains})
        places = {voter: place for place, voter in enumerate(voters)}
        judge = np.array([places[names[0]] for names in chains], np.int32)[record.seats.voter]
        age = np.array([names.index(voter) for voter, names in zip(record.names.voters, chains, strict=True)])
        joined = np.array([len(names) > 1 for names in chains])[record.seats.voter]
        renamed = replace(record, names=record.names._replace(voters=voters), seats=record.seats._replace(voter=judge))
        return renamed.with_seats(~_duplicate_seats(record.seat_election, judge, age[record.seats.voter], joined))


def _duplicate_seats(election: Indices, judge: Indices, age: Indices, joined: Flags) -> Flags:
    """Flag the seats under a judge's older names, where one election seated that judge under several names."""
    seats = np.flatnonzero(joined)
    seats = seats[np.lexsort((age[seats], judge[seats], election[seats]))]
    repeats = np.zeros(len(judge), bool)
    repeats[seats] = (np.diff(election[seats], prepend=NONE) == 0) & (np.diff(judge[seats], prepend=NONE) == 0)
    return repeats
