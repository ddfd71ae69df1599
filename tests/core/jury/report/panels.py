from jurybox.core.record.cases import read_cases
from tests.core.jury.panels import report
from tests.core.observations import election_of
from tests.features.panels.histories import lines


def records_in(data):
    return [election_of(case.contest, case.truth) for case in read_cases(data)]


def records(rows):
    return records_in(lines(rows).encode())


def table(gold=None, candidates="ny", **votes):
    """A report on a string of one-letter votes for each judge, in which `-` was not asked and `!` failed."""
    rows = [
        {
            "candidates": list(candidates),
            "gold": gold[at] if gold and gold[at] != "-" else None,
            "votes": {voter: None if said[at] == "!" else said[at] for voter, said in votes.items() if said[at] != "-"},
        }
        for at in range(len(next(iter(votes.values()))))
    ]
    return report(records(rows))


def judge(found, voter):
    (entry,) = [entry for entry in found["judges"] if entry["voter"] == voter]
    return entry


def warned(found, *words):
    return any(all(word in warning for word in words) for warning in found["warnings"])
