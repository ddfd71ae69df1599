"""What has been said about a panel's judges: who was renamed, restarted or retired."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from jurybox.core.record.arrays import Flags, Indices
from jurybox.core.record.panel_record import NONE, PanelRecord


class Standing(NamedTuple):
    """The latest word on one judge."""

    same_as: str | None = None
    """Its earlier name."""
    since: float | None = None
    """Its votes from before this time, in seconds since 1970, are another model's."""
    retired: bool = False
    restart_key: int | None = None
    """For a restart that an ensemble made, its place in the log, which then decides in place of `since`.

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
    """No two judges have the same earlier name, and no name leads back to itself."""

    standings: Mapping[str, Standing]
    known_changes: tuple[KnownChange, ...] = ()

    @cached_property
    def renamed_to(self) -> dict[str, str]:
        """The next name of each judge that has a later one."""
        return {standing.same_as: voter for voter, standing in self.standings.items() if standing.same_as}

    def names_of(self, voter: str) -> list[str]:
        """All of a judge's names, the present one first."""
        while voter in self.renamed_to:
            voter = self.renamed_to[voter]
        names = [voter]
        while earlier := self.standings.get(names[-1], Standing()).same_as:
            names.append(earlier)
        return names

    def aliases(self) -> dict[str, list[str]]:
        """Each name of a renamed judge, with its others."""
        voters = sorted({*self.renamed_to, *self.renamed_to.values()})
        return {voter: [name for name in self.names_of(voter) if name != voter] for voter in voters}

    def stale_since(self, earlier: "Roster") -> list[str]:
        """The names of the judges who have been restarted or retired since the roster was as `earlier`."""
        stale = set()
        for voter, now in self.standings.items():
            then = earlier.standings.get(voter, Standing())
            if now.since not in (None, then.since) or (now.retired and not then.retired):
                stale.update(self._covered_by(voter))
        return sorted(stale)

    def apply(self, record: PanelRecord) -> LoggedRecord:
        """The record with each judge under its present name, and without the votes that no longer count."""
        if self.standings:
            record = record.with_seats(self._counting(record))
        if self.renamed_to:
            record = self._renamed(record)
        columns = {field.name: getattr(record, field.name) for field in fields(PanelRecord)}
        return LoggedRecord(**columns, known_changes=self.known_changes, row_keys=record.elections.key)

    def _covered_by(self, voter: str) -> list[str]:
        """A restart or retirement reaches back through earlier names. A restart also holds for later ones."""
        names = self.names_of(voter)
        return names[names.index(voter) :] if self.standings[voter].retired else names

    def _counting(self, record: PanelRecord) -> Flags:
        begins = dict.fromkeys(record.names.voters, -np.inf)
        first_keys = dict.fromkeys(record.names.voters, 0)
        for voter, standing in self.standings.items():
            if standing.restart_key is not None:
                members = self._covered_by(voter)
                for name in (name for name in first_keys if name.partition("#")[0] in members):
                    first_keys[name] = max(first_keys[name], standing.restart_key)
            if standing.retired or (standing.since is not None and standing.restart_key is None):
                for name in begins.keys() & self._covered_by(voter):
                    begins[name] = max(begins[name], np.inf if standing.retired else standing.since or 0)
        begin = np.array(list(begins.values()))[record.seats.voter]
        counting: Flags = (begin == -np.inf) | (record.elections.time[record.seat_election] >= begin)
        if any(first_keys.values()):
            first_key = np.array(list(first_keys.values()))[record.seats.voter]
            counting &= record.elections.key[record.seat_election] >= first_key
        return counting

    def _renamed(self, record: PanelRecord) -> PanelRecord:
        chains = [self.names_of(voter) for voter in record.names.voters]
        voters = sorted({names[0] for names in chains})
        places = {voter: place for place, voter in enumerate(voters)}
        judge = np.array([places[names[0]] for names in chains], np.int32)[record.seats.voter]
        age = np.array([names.index(voter) for voter, names in zip(record.names.voters, chains, strict=True)])
        joined = np.array([len(names) > 1 for names in chains])[record.seats.voter]
        renamed = replace(record, names=record.names._replace(voters=voters), seats=record.seats._replace(voter=judge))
        return renamed.with_seats(~_repeats(record.seat_election, judge, age[record.seats.voter], joined))


def _repeats(election: Indices, judge: Indices, age: Indices, joined: Flags) -> Flags:
    """Where one election seated a judge under two names, the seats under the older ones."""
    seats = np.flatnonzero(joined)
    seats = seats[np.lexsort((age[seats], judge[seats], election[seats]))]
    repeats = np.zeros(len(judge), bool)
    repeats[seats] = (np.diff(election[seats], prepend=NONE) == 0) & (np.diff(judge[seats], prepend=NONE) == 0)
    return repeats
