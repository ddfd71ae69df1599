"""Reads what people have said of items from the audit log. The observations say which elections are one version."""

from collections import defaultdict
from collections.abc import Collection, Hashable

from sqlalchemy import Connection, exists, func, select, true

from jurybox.core.voting.names import fold
from jurybox.features.elections.annotations import ANNOTATION, LoggedAnswer
from jurybox.features.elections.answers import ItemAnswers
from jurybox.features.elections.store import HAS_OUTCOME, annotations, elections
from jurybox.features.panels.observations import log_page
from jurybox.features.panels.observations.following import follow_to_end
from jurybox.features.panels.observations.reducing import LoggedElection
from jurybox.features.panels.observations.store import (
    INHERITS,
    IS_ACTIVE,
    IS_CONFLICT,
    UNSETTLED,
    observations,
    observed_panels,
)
from jurybox.features.panels.withdrawals import withdrawn_at
from jurybox.infra.storage import chain
from jurybox.infra.storage.bulk import in_parts, prefer_indexes, rows_among
from jurybox.infra.storage.chain import Write
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.tables import audit_log

_ROW = observations.c


def lock_answers(
    connection: Connection, panel: str | None, places: Collection[int], *, with_overridden: bool = False
) -> dict[int, ItemAnswers]:
    """Return `answers_to` these elections as of the end of the log, and lock the log until the commit.

    No other answer can then come between reading these and appending to them, on any replica. Call this after every
    other lock. It brings the panel's observations up to date within the transaction, so a long backlog is best followed
    beforehand.
    """
    followed = panel and follow_to_end(connection, panel)
    if chain.lock_end(connection).sequence != followed and panel:
        follow_to_end(connection, panel)
    return answers_to(connection, panel, places, with_overridden=with_overridden)


def answers_to(
    connection: Connection, panel: str | None, places: Collection[int], *, with_overridden: bool = False
) -> dict[int, ItemAnswers]:
    """Return the answers to the version of each of a panel's elections, by the election's place in the log.

    Elections of one version share one object. An election that is off the record is a version by itself. An outcome
    that a later one of another election has overridden may be left out, unless `with_overridden` is set.
    """
    prefer_indexes(connection)
    asked = select(_ROW.sequence, _ROW.item_key, _ROW.first_sequence, exists().where(*INHERITS).correlate(observations))
    observed = rows_among(connection, asked, _ROW.sequence, places)
    version_of: dict[int, Hashable] = {at: at for at in places} | {at: first for at, _, first, _ in observed}
    is_answered = _ROW.own_outcome.is_not(None) | _ROW.own_annotation.is_not(None)
    answered = select(_ROW.sequence, _ROW.first_sequence).where(is_answered, true() if with_overridden else IS_ACTIVE)
    wanted = set(version_of.values())
    found = rows_among(connection, answered, _ROW.item_key, {item for _, item, _, _ in observed})
    version_of |= {at: first for at, first in found if first in wanted}

    ids = log_page.ids_at(connection, version_of.keys())
    version_by_id = {ids[at]: version for at, version in version_of.items()}
    logged, heirs = defaultdict(list), defaultdict[Hashable, set[str]](set)
    for answer in log_page.answers_about(connection, version_by_id.keys()):
        logged[version_by_id[answer.election]].append(answer)
    for at, _, first, inherits in observed:
        heirs[first] |= {ids[at]} if inherits else set()

    first_asked = {version_of[at]: at for at in reversed(list(places))}
    shared = {
        at
        for version, at in first_asked.items()
        if any(each.kind == ANNOTATION and each.election != ids[at] for each in logged[version])
    }
    for election in map(LoggedElection, log_page.records_at(connection, shared)):
        version = version_of[election.logged.sequence]
        logged[version] = election.respell(logged[version])
    by_version = {version: ItemAnswers(panel, logged[version], heirs[version]) for version in wanted}
    return {at: by_version[version_of[at]] for at in places}


def derive_outcomes_again(connection: Connection, caller: Caller) -> None:
    """Log the outcomes that the remaining annotations give, for the items of which an election has just been erased.

    The erased election's annotations went with it, which can change the majority that its item's other elections show.
    """
    election, note = audit_log.c, audit_log.alias("annotation_log").c
    is_annotated = election.sequence == _ROW.sequence, note.subject == election.subject, note.kind == ANNOTATION
    is_unsettled = _ROW.panel.in_(select(observed_panels.c.panel)), _ROW.state == UNSETTLED
    places = defaultdict(list)
    for panel, at in connection.execute(
        select(_ROW.panel, _ROW.sequence).where(*is_unsettled, *is_annotated).distinct()
    ):
        places[panel].append(at)
    for panel in sorted(places):
        versions = dict.fromkeys(lock_answers(connection, panel, sorted(places[panel])).values())
        if entries := [entry for answers in versions for entry in answers.derive(caller.name)]:
            chain.extend(connection, Write(caller, entries))


def conflicts_of(connection: Connection, panel: str, after: int = 0, limit: int | None = None) -> list[int]:
    """Return the log positions of a panel's elections whose annotators have no majority, oldest first.

    On the record, only the election that counts for a version is listed. Those off the record are listed too, since a
    poll that closed early may be waiting for a person.
    """
    prefer_indexes(connection)
    on_record = select(_ROW.sequence).where(_ROW.panel == panel, IS_CONFLICT)
    found = connection.scalars(on_record.where(_ROW.sequence > after).order_by(_ROW.sequence).limit(limit)).all()
    index, note = elections.c, audit_log.alias("annotation_log").c
    unsettled = select(index.sequence).where(
        annotations.c.panel == panel,
        note.sequence == annotations.c.sequence,
        audit_log.c.subject == note.subject,
        index.sequence == audit_log.c.sequence,
        index.sequence > max(after, withdrawn_at(connection, panel)),
        ~index.on_record,
        ~HAS_OUTCOME,
    )
    off_record = answers_to(connection, panel, set(connection.scalars(unsettled)))
    return sorted([*found, *(at for at, answers in off_record.items() if answers.is_conflict)])[:limit]


def people_of(connection: Connection, panel: str) -> dict[str, str]:
    """Return the name under which each of a panel's annotators appears in its record, by their `Person.identity`.

    That is the name that they first gave. Keys that use one name make one annotator, as when a lead uploads the sheet
    of an expert who began in the browser. They never clash, since only one key may answer an item under a name.
    """
    row = annotations.c
    since = row.panel == panel, row.sequence > withdrawn_at(connection, panel)
    firsts = connection.scalars(select(func.min(row.sequence)).where(*since).group_by(row.person)).all()
    records = (record for part in in_parts(firsts) for record in chain.records_at(connection, part))
    people = [LoggedAnswer.of(record).person for record in records if record.payload]
    spelling = {fold(each.by or ""): each.by or "" for each in reversed(people)}
    return {each.identity: spelling[fold(each.by or "")] for each in people}
