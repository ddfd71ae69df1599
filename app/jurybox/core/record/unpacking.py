"""From columns back to single elections, for the audits that read one at a time."""

from collections import defaultdict
from collections.abc import Iterator
from math import isnan

from jurybox.core.record.observation import ELSEWHERE, Observation, Vote
from jurybox.core.record.panel_record import ABSTAINED, FAILED, NO_OUTCOME, NONE, UNHEARD, PanelRecord, SideTable
from jurybox.core.voting import Sitting
from jurybox.core.voting.profile import State

_CHUNK = 2_000
_STATES: dict[int, State] = {ABSTAINED: "abstained", FAILED: "failed", UNHEARD: "unheard"}


def observations_in(record: PanelRecord) -> Iterator[Observation]:
    """The observations that the record was built from."""
    for chunk in record.chunks(_CHUNK):
        yield from _unpack(chunk)


def _unpack(record: PanelRecord) -> Iterator[Observation]:
    names, votes, facts = record.names, list(_votes(record)), _by_owner(record.facts)
    candidates = [names.candidates[name] for name in record.candidate_names.tolist()]
    seat_starts, candidate_starts = record.seat_starts.tolist(), record.candidate_starts.tolist()
    column = {name: values.tolist() for name, values in record.elections._asdict().items()}
    served: defaultdict[int, list[tuple[int, str]]] = defaultdict(list)
    for seat, model in zip(*(cells.tolist() for cells in record.served_models), strict=True):
        at = int(record.seat_election[seat])
        served[at].append((seat - seat_starts[at], names.served_models[model]))
    for at in range(len(record)):
        yield Observation(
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


def _votes(record: PanelRecord) -> Iterator[Vote]:
    splits, probabilities = _by_owner(record.splits), _by_owner(record.probabilities)
    sittings, grades = _by_owner(record.sittings), _by_owner(record.grades)
    sizes = record.elections.candidates[record.seat_election].tolist()
    for seat, (voter, choice) in enumerate(zip(record.seats.voter.tolist(), record.seats.choice.tolist(), strict=True)):
        chosen = [choice] if choice >= 0 else [int(candidate) for (candidate,) in splits[seat]]
        stated = {int(candidate): chance for candidate, chance in probabilities[seat]}
        yield Vote(
            record.names.voters[voter],
            _STATES.get(choice, "counted"),
            tuple([(candidate, 1 / len(chosen)) for candidate in chosen]),
            tuple([stated.get(candidate, 0.0) for candidate in range(sizes[seat])]) if stated else (),
            tuple([Sitting(int(a), int(b), None if won == NONE else int(won)) for a, b, won in sittings[seat]]),
            grades[seat][0][0] if grades[seat] else None,
        )


def _by_owner(table: SideTable) -> defaultdict[int, list[list[float]]]:
    rows = defaultdict(list)
    for owner, *cells in zip(*(column.tolist() for column in table), strict=True):
        rows[owner].append(cells)
    return rows


def _name(names: list[str], number: int) -> str | None:
    return None if number == NONE else names[number]


def _number(value: float) -> float | None:
    return None if isnan(value) else value
