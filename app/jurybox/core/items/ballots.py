"""Turns a record's columns back into each election's votes, and into ballots that would give the same record."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import isnan
from typing import Any, NamedTuple

from jurybox.core.record.observation import ANONYMOUS
from jurybox.core.record.panel_record import FAILED, NONE, UNHEARD, PanelRecord

Vote = str | float | None
"""A choice, a grade, or neither."""


class ElectionBallots(NamedTuple):
    """One election's ballots, as far as a record keeps them."""

    candidates: list[str]
    votes: dict[str, Vote]
    """Each named judge's single choice or grade."""
    details: dict[str, Any]
    """What `votes` cannot say: whole `ballots` of other kinds, and the candidates' `lengths` and `authors`."""


def ballots_of(record: PanelRecord) -> Iterator[ElectionBallots]:
    """Yield the ballots of each election of the record, in order."""
    names, voters, choices = record.names, record.seats.voter.tolist(), record.seats.choice.tolist()
    splits, chances, sittings = map(_rows_by_owner, (record.splits, record.probabilities, record.sittings))
    grades, facts = _rows_by_owner(record.grades), _rows_by_owner(record.facts)
    for at in range(len(record)):
        own = record.candidate_names[record.candidate_starts[at] : record.candidate_starts[at + 1]]
        candidates = [names.candidates[name] for name in own.tolist()]
        votes: dict[str, Vote] = {}
        ballots = []
        for seat in range(*record.seat_starts[at : at + 2]):
            voter, choice = names.voters[voters[seat]], choices[seat]
            vote = grades[seat][0][0] if seat in grades else candidates[choice] if choice >= 0 else None
            ballot = _detailed_ballot(candidates, sittings.get(seat), chances.get(seat), splits.get(seat))
            if not ballot and vote is None:
                ballot = {"failed" if choice in (FAILED, UNHEARD) else "abstain": True}
            if voter == ANONYMOUS:
                plain = "estimate" if seat in grades else "answer" if record.elections.open_ended[at] else "choice"
                ballots.append(ballot or {plain: vote})
            else:
                votes[voter] = vote
                ballots += [{"voter": voter, **ballot}] if ballot else []
        described = list(zip(candidates, facts.get(at, ()), strict=False))
        details = {
            "ballots": ballots,
            "lengths": {name: int(length) for name, (length, _) in described if not isnan(length)},
            "authors": {name: names.authors[author] for name, (_, author) in described if author != NONE},
        }
        yield ElectionBallots(candidates, votes, {name: value for name, value in details.items() if value})


_Rows = list[tuple[Any, ...]]


def _detailed_ballot(
    candidates: Sequence[str], sittings: _Rows | None, chances: _Rows | None, split: _Rows | None
) -> dict[str, Any]:
    """Return the ballot of a seat that has rows in one of these side tables, and otherwise an empty dict."""
    if sittings:
        return {
            "comparisons": [
                {"first": candidates[a], "second": candidates[b], "winner": None if won == NONE else candidates[won]}
                for a, b, won in sittings
            ]
        }
    if chances:
        return {"distribution": {candidates[candidate]: chance for candidate, chance in chances}}
    return {"ranking": [[candidates[candidate] for (candidate,) in split]]} if split else {}


def _rows_by_owner(table: Sequence[Any]) -> dict[int, _Rows]:
    """Group the rows of a record's side table by its first column, which holds their seat or election."""
    rows = defaultdict(list)
    for owner, *row in zip(*(column.tolist() for column in table), strict=True):
        rows[owner].append(tuple(row))
    return dict(rows)
