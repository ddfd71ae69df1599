"""From a record's columns back to single elections, to check that the columns lose nothing."""

from collections import defaultdict
from math import isnan

from jurybox.core.record.observation import ELSEWHERE, ObservedSeat
from jurybox.core.record.panel_record import ABSTAINED, FAILED, NO_OUTCOME, NONE, UNHEARD
from jurybox.core.voting import Sitting
from tests.core.observations import Election

_STATES = {ABSTAINED: "abstained", FAILED: "failed", UNHEARD: "unheard"}


def elections_in(record):
    """Read the columns back into the elections that they were built from."""
    names, votes, facts = record.names, list(_votes(record)), _by_owner(record.facts)
    candidates = [names.candidates[name] for name in record.candidate_names.tolist()]
    seat_starts, candidate_starts = record.seat_starts.tolist(), record.candidate_starts.tolist()
    column = {name: values.tolist() for name, values in record.elections._asdict().items()}
    served = defaultdict(list)
    for seat, model in zip(*(cells.tolist() for cells in record.served_models), strict=True):
        at = int(record.seat_election[seat])
        served[at].append((seat - seat_starts[at], names.served_models[model]))
    for at in range(len(record)):
        yield Election(
            tuple(candidates[candidate_starts[at] : candidate_starts[at + 1]]),
            tuple(votes[seat_starts[at] : seat_starts[at + 1]]),
            truth=None if column["truth"][at] == NO_OUTCOME else column["truth"][at],
            topic=_name(names.topics, column["topic"][at]),
            open_ended=column["open_ended"][at],
            lengths=tuple(_number(length) for length, _ in facts[at]),
            authors=tuple(_name(names.authors, int(author)) for _, author in facts[at]),
            has_scores=column["has_scores"][at],
            simulated=column["simulated"][at],
            system=_name(names.systems, column["system"][at]),
            group=_name(names.groups, column["group"][at]),
            criterion=_name(names.criteria, column["criterion"][at]),
            scale=None if isnan(column["low"][at]) else (column["low"][at], column["high"][at]),
            true_grade=_number(column["true_grade"][at]),
            served_models=tuple(served[at]),
            truth_elsewhere=_name(names.candidates, column["truth_name"][at])
            if column["truth"][at] == ELSEWHERE
            else None,
            lettered=column["lettered"][at],
        )


def _votes(record):
    splits, probabilities = _by_owner(record.splits), _by_owner(record.probabilities)
    sittings, grades = _by_owner(record.sittings), _by_owner(record.grades)
    sizes = record.elections.candidates[record.seat_election].tolist()
    for seat, (voter, choice) in enumerate(zip(record.seats.voter.tolist(), record.seats.choice.tolist(), strict=True)):
        chosen = [choice] if choice >= 0 else [int(candidate) for (candidate,) in splits[seat]]
        stated = {int(candidate): chance for candidate, chance in probabilities[seat]}
        yield ObservedSeat(
            record.names.voters[voter],
            _STATES.get(choice, "counted"),
            tuple([(candidate, 1 / len(chosen)) for candidate in chosen]),
            tuple([stated.get(candidate, 0.0) for candidate in range(sizes[seat])]) if stated else (),
            tuple([Sitting(int(a), int(b), None if won == NONE else int(won)) for a, b, won in sittings[seat]]),
            grades[seat][0][0] if grades[seat] else None,
        )


def _by_owner(table):
    rows = defaultdict(list)
    for owner, *cells in zip(*(column.tolist() for column in table), strict=True):
        rows[owner].append(cells)
    return rows


def _name(names, number):
    return None if number == NONE else names[number]


def _number(value):
    return None if isnan(value) else value
