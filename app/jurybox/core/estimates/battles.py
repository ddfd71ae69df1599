"""Turns pairwise elections into battles: one for each pair of different systems in an election."""

from typing import NamedTuple

import numpy as np

from jurybox.core.record.arrays import Flags, Floats, Indices, total_by
from jurybox.core.record.blocks import blocks
from jurybox.core.record.outcome_shares import outcome_shares
from jurybox.core.record.panel_record import NONE, PanelRecord

_DRAW = "tie"


class Battles(NamedTuple):
    """A record's battles as columns: one row for each pair of different systems in an election.

    `first` and `second` are positions in `systems`. A score is the first's share of the win.
    """

    systems: list[str]
    election: Indices
    first: Indices
    second: Indices
    judged: Floats
    """The judges' mean score, or NaN where no judge gave a verdict."""
    outcome: Floats
    """The outcome's score, or NaN where there is no outcome or it does not tell these two systems apart."""


class _Verdicts(NamedTuple):
    """Verdicts as columns, one for each seat and pair of candidates.

    Candidates go by their rows in `candidate_names`.
    """

    seat: Indices
    first: Indices
    second: Indices
    score: Floats


def battles_in(record: PanelRecord) -> Battles:
    """Collect a record's battles, each with the mean of its judges' verdicts and its outcome."""
    election_of = np.repeat(np.arange(len(record)), record.elections.candidates)
    systems, system, has_author = _systems_of_candidates(record, election_of)
    is_draw = system == NONE
    is_duel = np.bincount(election_of[has_author], minlength=len(record)) == 2
    duellists = np.flatnonzero(has_author & is_duel[election_of]).reshape(-1, 2)
    # A duel stands even where every judge failed, for its outcome's sake.
    unjudged = _Verdicts(
        np.full(len(duellists), NONE), duellists[:, 0], duellists[:, 1], np.full(len(duellists), np.nan)
    )
    columns = zip(
        _verdicts_of_sittings(record), _verdicts_of_choices(record, duellists, is_draw), unjudged, strict=True
    )
    seat, first, second, score = _Verdicts._make(np.concatenate(column) for column in columns)

    kept = (system[first] != system[second]) & ~is_draw[first] & ~is_draw[second]
    seat, first, second, score = seat[kept], first[kept], second[kept], score[kept]
    is_turned = system[first] > system[second]
    first, second = np.where(is_turned, second, first), np.where(is_turned, first, second)
    score, election = np.where(is_turned, 1 - score, score), election_of[first]

    pair = system[first] * len(systems) + system[second]
    _, lead, battle = np.unique(election * len(systems) ** 2 + pair, return_index=True, return_inverse=True)
    _, vote_lead, vote = np.unique(
        battle * (len(record.seats.voter) + 1) + seat + 1, return_index=True, return_inverse=True
    )
    judged = _means_by_group(battle[vote_lead], _means_by_group(vote, score, len(vote_lead)), len(lead))

    outcome = _outcome_scores(record, election, first, second, is_draw)
    return Battles(
        systems,
        election[lead],
        system[first[lead]],
        system[second[lead]],
        judged,
        _means_by_group(battle, outcome, len(lead)),
    )


def _outcome_scores(record: PanelRecord, election: Indices, first: Indices, second: Indices, is_draw: Flags) -> Floats:
    """Return the first candidate's score in each pair by its election's outcome, or NaN where that is neither of them.

    A draw scores a half. A conflict scores the mean of those people's answers that are one of the pair or a draw.
    """
    answers = outcome_shares(record)
    rows, shares = record.candidate_starts[answers.election] + answers.candidate, answers.share
    share = total_by(rows[answers.candidate >= 0], shares[answers.candidate >= 0], len(is_draw))
    drawn = total_by(np.repeat(np.arange(len(record)), record.elections.candidates), share * is_draw, len(record))
    known = share[first] + share[second] + drawn[election]
    return np.asarray((share[first] + drawn[election] / 2) / np.where(known, known, np.nan))


def _systems_of_candidates(record: PanelRecord, election_of: Indices) -> tuple[list[str], Indices, Flags]:
    """Return the systems' names, each candidate's system (`NONE` for a draw), and whether the candidate has an author.

    A candidate's system is its author, or else its own name.
    """
    names, author = record.names, np.full(len(election_of), NONE)
    author[np.isin(election_of, record.facts.election)] = record.facts.author
    systems = sorted({*names.candidates, *names.authors})
    place = {name: at for at, name in enumerate(systems)}
    by_name = np.array([NONE if name.casefold() == _DRAW else place[name] for name in names.candidates], np.int64)
    by_author = np.array([*(place[name] for name in names.authors), NONE], np.int64)
    return systems, np.where(author == NONE, by_name[record.candidate_names], by_author[author]), author != NONE


def _verdicts_of_sittings(record: PanelRecord) -> _Verdicts:
    """Return a verdict for each pairwise sitting. A draw scores a half."""
    seat, first, second, winner = record.sittings
    start = record.candidate_starts[record.seat_election[seat]]
    return _Verdicts(seat, start + first, start + second, np.where(winner == NONE, 0.5, winner == first))


def _verdicts_of_choices(record: PanelRecord, duellists: Indices, is_draw: Flags) -> _Verdicts:
    """Return a verdict for each ballot with no sittings, in elections with two authors.

    A vote for any third candidate says nothing, unless that candidate is a tie.
    """
    side, counts = np.zeros((2, len(is_draw)))
    side[is_draw], counts[is_draw] = 0.5, 1
    side[duellists[:, 0]], counts[duellists] = 1, 1
    duel = np.full(len(record), NONE)
    duel[record.candidate_starts.searchsorted(duellists[:, 0], side="right") - 1] = np.arange(len(duellists))
    won, cast = np.zeros((2, len(record.seats.voter)))
    for block in blocks(record) if len(duellists) else ():
        rows = record.candidate_starts[block.elections, None] + np.arange(block.candidates)
        won[block.seats], cast[block.seats] = (np.einsum("esc,ec->es", block.shares, by[rows]) for by in (side, counts))
    cast[record.sittings.seat] = 0
    seat = np.flatnonzero((cast > 0) & (duel[record.seat_election] != NONE))
    first, second = duellists[duel[record.seat_election[seat]]].T
    return _Verdicts(seat, first, second, won[seat] / cast[seat])


def _means_by_group(group: Indices, values: Floats, groups: int) -> Floats:
    """Return each group's mean of the values that are not NaN, or NaN where it has none."""
    known = ~np.isnan(values)
    count = np.bincount(group[known], minlength=groups)
    return np.asarray(total_by(group[known], values[known], groups) / np.where(count, count, np.nan))
