"""Checks the words in a sheet of outcomes against the labels of its panel."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from sqlalchemy import Connection, select

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import ReadOptions
from jurybox.core.formats.outcomes import OutcomeRow, RowFaults
from jurybox.core.record.observation import Observation, decode_observation
from jurybox.core.record.stray_words import (
    alias_advice,
    distinct_labels,
    missing_suggestion,
    not_labels,
    stray_outcomes,
)
from jurybox.core.tasks.vocabulary import Vocabulary, is_non_answer
from jurybox.core.voting.names import counted, fold, listed
from jurybox.features.panels.observations.labels import ELECTIONS_READ, judges_labels
from jurybox.features.panels.observations.store import observations
from jurybox.infra.storage.bulk import rows_among


def answered_rows(
    connection: Connection,
    panel: str,
    rows: Sequence[tuple[OutcomeRow, int]],
    options: ReadOptions,
    notes: Notes,
    faults: RowFaults,
) -> list[tuple[OutcomeRow, int]]:
    """Return the rows that give an answer, each with the place of its election. A word that is no label is a fault.

    A row that says `N/A`, `skip` or the like is passed over, unless that is one of its election's candidates.
    """
    row = observations.c
    found = rows_among(connection, select(row.sequence, row.packed), row.sequence, {at for _, at in rows})
    elections = {at: decode_observation(packed) for at, packed in found}
    answered, passed = [], Counter[str]()
    for each, at in rows:
        candidates = elections[at].choice_texts or elections[at].candidates if at in elections else ()
        if is_non_answer(each.gold) and not _vocabulary(candidates, elections.get(at), options).label_of(each.gold):
            passed[each.gold] += 1
        else:
            answered.append((each, at))
    if passed:
        notes.warn(f"Passed over {counted(passed.total(), 'row')} whose gold is {listed(passed)}, as giving no answer.")
    open_ended = [(each, elections[at]) for each, at in answered if at in elections and _is_open(elections[at])]
    if open_ended:
        its_own = dict(islice(elections.items(), ELECTIONS_READ))
        strays = dict(_strays(open_ended, judges_labels(connection, panel, its_own), options))
        for stray, error in strays.items():
            faults.add(error.under(*stray.place))
        return [(each, at) for each, at in answered if each not in strays]
    return answered


def _is_open(election: Observation) -> bool:
    """Tell whether an election would take any word for its outcome."""
    return election.open_ended and not election.scale and not election.sittings


def _strays(
    rows: Sequence[tuple[OutcomeRow, Observation]], labels: Mapping[str, list[str]], options: ReadOptions
) -> Iterator[tuple[OutcomeRow, InvalidInput]]:
    """Yield each row whose outcome is neither a judge's word nor the task's, with the error that says so."""
    by_criterion: defaultdict[str, list[tuple[OutcomeRow, Observation]]] = defaultdict(list)
    for row, election in rows:
        by_criterion[fold(election.item.criterion or "")].append((row, election))
    for criterion, its_rows in by_criterion.items():
        election = its_rows[0][1]
        declared = options.criterion(election.item.criterion).labels or []
        if not (known := [*declared, *labels.get(criterion, ())]):
            continue
        vocabulary = _vocabulary(declared, election, options)
        golds = [vocabulary.label_of(row.gold) or row.gold for row, _ in its_rows]
        if strays := stray_outcomes(golds, known):
            known = distinct_labels(known)
            message = not_labels(strays, known) + alias_advice(strays, known)
            error = InvalidInput.at(["gold"], message, missing_suggestion(strays, options))
            yield from ((row, error) for (row, _), gold in zip(its_rows, golds, strict=True) if gold in strays)


def _vocabulary(labels: Sequence[str], election: Observation | None, options: ReadOptions) -> Vocabulary:
    """Return some labels with the aliases that the task gives them for this election's criterion."""
    return Vocabulary(labels, options.criterion(election.item.criterion if election else None).aliases)
