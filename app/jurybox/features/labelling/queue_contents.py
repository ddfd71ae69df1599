"""Lists the items that wait in a queue: a sample's, a panel's escalations, or its conflicts.

An item whose text has been erased is in no queue, since nobody could judge it. Each query expects the panel's
observations to be up to date, and can run in any process.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from jurybox.core.voting.names import fold
from jurybox.features.elections.store import elections as election_index
from jurybox.features.panels.escalations import escalations_of
from jurybox.features.panels.indexes import SAMPLE_ABANDONMENTS, SAMPLES
from jurybox.features.panels.observations import log_page, sampling, store
from jurybox.features.panels.observations.answers import answers_to, conflicts_of
from jurybox.features.panels.observations.reducing import decode_annotations
from jurybox.features.panels.observations.sampling import Drawn
from jurybox.infra.storage.audit_log import WaitingWork
from jurybox.infra.storage.bulk import prefer_indexes, rows_among
from jurybox.infra.storage.tables import audit_log

_MOST_IN_VIEW = 10_000
_LOG = audit_log.c


class WaitingItem(NamedTuple):
    """An item that needs another person's answer."""

    election: int
    """The log position of the election to show."""
    people_needed: int = 1
    """How many annotations the item needs in all."""
    answered_by: frozenset[str] = frozenset()
    """The case-folded names of the people who have annotated the item."""


class QueueContents(NamedTuple):
    """How many items a queue has, how many of them are done, and which come next, in order."""

    total: int
    done: int
    waiting: list[WaitingItem]

    @property
    def left(self) -> int:
        """Return how many items are not done. `waiting` may list only the first of them."""
        return self.total - self.done


class SampleState(NamedTuple):
    """What each of a sample's items still needs, as of one position in the log. It is never altered, only replaced."""

    epoch: int
    through: int
    drawn_by_item: Mapping[str, list[int]]
    """The elections that the sample drew, by the key of their item."""
    needs: Mapping[int, WaitingItem | None]
    """Each drawn election's item, or None where that is done, in the sample's order. Erased items are left out."""

    @property
    def contents(self) -> QueueContents:
        """Return the contents of the sample's queue."""
        waiting = list(filter(None, self.needs.values()))
        return QueueContents(len(self.needs), len(self.needs) - len(waiting), waiting)

    def drawn_for(self, connection: Connection, elections: Collection[int]) -> list[int]:
        """Return the drawn elections that are about the same items as these, which may have been asked later."""
        items = set(_item_keys(connection, elections).values())
        return sorted(at for item in items for at in self.drawn_by_item.get(item, ()))


def sample_state(connection: Connection, drawn: Drawn, earlier: SampleState | None) -> SampleState:
    """Return the present state of a sample's items.

    Given an earlier state, this reads only the items that the log has mentioned since, so an answer costs no more in a
    large sample than in a small one. After an erasure, or over a page of new records, it reads them all.
    """
    prefer_indexes(connection)
    epoch, through = store.read_epoch(connection), store.cursor_of(connection, drawn.panel).through
    if earlier and earlier.epoch == epoch:
        news = log_page.next_page(connection, drawn.panel, min(earlier.through, through))
        if news.is_last:
            mentioned = log_page.places_of(connection, {record.subject for record in news.records})
            changed = _needs_of(connection, drawn, earlier.drawn_for(connection, mentioned.values()))
            return earlier._replace(through=through, needs={**earlier.needs, **changed} if changed else earlier.needs)
    drawn_by_item = defaultdict(list)
    for at, item in _item_keys(connection, drawn.elections).items():
        drawn_by_item[item].append(at)
    return SampleState(epoch, through, dict(drawn_by_item), _needs_of(connection, drawn, drawn.elections))


def escalations(connection: Connection, panel: str) -> QueueContents:
    """Return the contents of a panel's queue of escalated elections, with the oldest unanswered ones first."""
    row = escalations_of(connection, panel).c
    total, done = connection.execute(select(func.count(row.sequence), func.count().filter(row.is_settled))).one()
    waiting = select(row.sequence).where(~row.is_settled).order_by(row.sequence).limit(_MOST_IN_VIEW)
    return QueueContents(total, done, [WaitingItem(at) for at in connection.scalars(waiting)])


def conflicts(connection: Connection, panel: str) -> QueueContents:
    """Return the contents of a panel's queue of conflicts, oldest first. Each needs one more person."""
    places = sorted(_with_text(connection, conflicts_of(connection, panel)))
    annotators = annotator_names(connection, panel, places[:_MOST_IN_VIEW])
    return QueueContents(len(places), 0, [WaitingItem(at, len(each) + 1, each) for at, each in annotators.items()])


def panels_with_queues_on(connection: Connection, subjects: Sequence[str]) -> set[str]:
    """Return the panels of the elections and samples that are among these subjects."""
    sequences = select(_LOG.sequence).where(_LOG.subject.in_(subjects))
    queries = (select(row.panel).where(row.sequence.in_(sequences)) for row in (election_index.c, SAMPLES.table.c))
    return {panel for query in queries for panel in connection.scalars(query.distinct()) if panel is not None}


def all_waiting(connection: Connection, panel: str) -> list[WaitingWork]:
    """Return everything that waits for a person in any of a panel's queues."""
    row = escalations_of(connection, panel).c
    escalated = connection.scalars(select(row.sequence).where(~row.is_settled)).all()
    waiting = [WaitingWork("escalations", (at,)) for at in escalated]
    waiting += [WaitingWork("conflicts", (at,)) for at in _with_text(connection, conflicts_of(connection, panel))]
    for sample in sampling.sample_records(connection, panel):
        if not SAMPLE_ABANDONMENTS.about(connection, sample.subject):
            items = sample_state(connection, sampling.drawn_in(sample), None).contents.waiting
            waiting += [WaitingWork("unanswered items of samples", (item.election, sample.sequence)) for item in items]
    return waiting


def _needs_of(connection: Connection, drawn: Drawn, elections: list[int]) -> dict[int, WaitingItem | None]:
    """Return what the items of these drawn elections still need, in their order, with None for one that is done.

    An item in the sample's overlap needs two people. Any other needs an outcome, from wherever it comes.
    """
    if not elections:
        return {}
    states, overlap = sampling.item_states(connection, elections), set(drawn.elections[: drawn.overlap])
    half_done = [state.election for at, state in states.items() if at in overlap and state.people == 1]
    annotators = annotator_names(connection, drawn.panel, half_done)
    readable = _with_text(connection, {state.election for state in states.values()})

    def need_of(at: int) -> WaitingItem | None:
        state = states[at]
        if at in overlap and state.people < 2:
            return WaitingItem(state.election, 2, annotators.get(state.election, frozenset()))
        return None if state.outcome else WaitingItem(state.election)

    return {at: need_of(at) for at in elections if at in states and states[at].election in readable}


def annotator_names(connection: Connection, panel: str, elections: list[int]) -> dict[int, frozenset[str]]:
    """Return the case-folded names of the people who have annotated each of these elections' items, in their order."""
    row = store.observations.c
    query = select(row.sequence, row.annotations).where(row.annotations.is_not(None))
    observed = rows_among(connection, query, row.sequence, elections)
    people = {at: frozenset(fold(each.by) for each in decode_annotations(packed)) for at, packed in observed}
    if off_record := [at for at in elections if at not in people]:
        for at, answers in answers_to(connection, panel, off_record).items():
            people[at] = frozenset(fold(each.person.by or "") for each in answers.annotations)
    return {at: people[at] for at in elections}


def _with_text(connection: Connection, elections: Collection[int]) -> set[int]:
    """Return the log positions of those of these elections whose text has not been erased."""
    query = select(_LOG.sequence).where(_LOG.text_erased_by.is_(None))
    return {at for (at,) in rows_among(connection, query, _LOG.sequence, elections)}


def _item_keys(connection: Connection, elections: Collection[int]) -> dict[int, str]:
    """Return the item's key of each of these elections that is on its panel's record, by its log position."""
    row = store.observations.c
    return dict(rows_among(connection, select(row.sequence, row.item_key), row.sequence, elections))
