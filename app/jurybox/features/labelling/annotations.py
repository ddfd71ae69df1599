"""The service that takes, lists and withdraws annotations, and lists the conflicts between them."""

from sqlalchemy import Connection

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.formats.strict_json import loads_stored
from jurybox.features.elections.annotations import ANNOTATION, LoggedAnswer, Person
from jurybox.features.elections.answers import ItemAnswers
from jurybox.features.elections.marks import OutcomeMark
from jurybox.features.elections.outcomes import Outcomes
from jurybox.features.elections.replies import header_of, outcome_reply, receipt_of, stored
from jurybox.features.elections.service import Elections
from jurybox.features.labelling import samples
from jurybox.features.labelling.items import records_in_order
from jurybox.features.labelling.schemas import Annotation, AnnotationRequest, ItemAnnotations, ItemInConflict
from jurybox.features.panels.observations.answers import answers_to, conflicts_of
from jurybox.features.panels.observations.inheritance import ObservedInheritance
from jurybox.features.panels.observations.service import Observations
from jurybox.features.panels.store import require_panel
from jurybox.infra.errors import Forbidden, NotFound
from jurybox.infra.runtime import Runtime
from jurybox.infra.storage import chain
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.records import Entry, LogRecord
from jurybox.infra.web.parameters import Listing


class Annotations:
    """Keeps each person's answer to an item apart from the others'."""

    def __init__(self, runtime: Runtime) -> None:
        self._database = runtime.database
        self._elections = runtime.service(Elections)
        self._outcomes = runtime.service(Outcomes)
        self._versions = runtime.service(ObservedInheritance)
        self._observations = runtime.service(Observations)

    async def give(self, election_id: str, request: AnnotationRequest, caller: Caller) -> Annotation:
        """Log a person's answer to an election's item, and return it. The same answer twice is logged once.

        A caller that may not label can answer only what a queue could ask of them, and otherwise gets Forbidden.
        """
        election = await self._elections.get(election_id)
        mark, for_sample = OutcomeMark.asked(request.selected, request.chosen_by), list[Entry]()
        if request.sample is not None:
            mark, for_sample = await self._as_answer_to(request.sample, election, mark)
        answer = await self._outcomes.read_answer(election, request.truth, mark, by=request.by, comment=request.comment)
        is_asked_for = request.sample is not None or loads_stored(stored(election).result["status"]) == "escalate"

        def annotate(answers: ItemAnswers) -> list[Entry]:
            """Return the entries for the annotation, and for any sample that it answers."""
            if not (
                caller.may_label or is_asked_for or answers.is_conflict or answers.of(Person(answer.by, caller.name))
            ):
                raise Forbidden(
                    "This key can answer only an escalation, a conflict, or an item of a sample. If a sample drew this "
                    "item, give the sample's id as `sample`."
                )
            return [*answers.annotate(election_id, answer, caller.name, is_blind=not caller.may_label), *for_sample]

        records, answers = await self._versions.change_answers(election, annotate, caller)
        if not _begins_with_annotation(records) and (earlier := answers.under_name(answer.by)):
            records = await self._database.read(chain.records_at, [earlier.sequence])
        return annotation_reply(records[0])

    async def withdraw(self, election_id: str, by: str, caller: Caller) -> Annotation:
        """Withdraw a person's own annotation, and return the withdrawal. A second withdrawal logs nothing."""
        election, person = await self._elections.get(election_id), Person(by, caller.name)
        records, _ = await self._versions.change_answers(election, lambda answers: answers.withdraw(person), caller)
        if not _begins_with_annotation(records):
            about = await self._database.read(chain.records_about, election_id)
            annotations = (each for each in reversed(about) if each.kind == ANNOTATION)
            records = [each for each in annotations if LoggedAnswer.of(each).person.identity == person.identity]
        if not records:
            raise NotFound(f"Nobody called {quote(by)} has annotated this item with this key.")
        return annotation_reply(records[0])

    async def of_election(self, election_id: str) -> ItemAnnotations:
        """Return the standing annotations of an election's item, with the outcome that the election has."""
        election, outcome = await self._outcomes.with_election(election_id)
        answers = await self._outcomes.answers_to(election)
        places = [each.sequence for each in answers.annotations]
        items = await self._database.read(_annotations_at, places)
        return ItemAnnotations(
            items=items, conflict=answers.is_conflict, outcome=outcome_reply(outcome, election) if outcome else None
        )

    async def conflicts(self, panel: str, limit: int, after: int = 0) -> Listing[ItemInConflict]:
        """Return a page of a panel's conflicts, oldest first, beginning after the election at a log position."""
        await self._database.read(require_panel, panel)
        return await self._observations.read(panel, _conflicts, panel, limit, after)

    async def _as_answer_to(
        self, sample_id: str, election: LogRecord, mark: OutcomeMark
    ) -> tuple[OutcomeMark, list[Entry]]:
        """Return the mark of an answer to a sample, and the entry that makes it count as a random sample's."""
        if (panel := header_of(election).panel) is None:
            raise InvalidInput.at(["sample"], "The election has no panel, so no sample drew it.")
        drawn, place = await self._observations.read(panel, samples.drawn_as, sample_id, election)
        if drawn.purpose == "teach" or mark.selected:
            return OutcomeMark(selected=True), []
        return mark, [samples.answers_entry(sample_id, panel, [place])]


def annotation_reply(record: LogRecord) -> Annotation:
    """Describe the record of an annotation, or of its withdrawal."""
    answer = LoggedAnswer.of(record).answer
    return Annotation(
        election=record.subject,
        truth=answer.truth,
        by=answer.by or "",
        comment=answer.comment,
        withdrawn=answer.is_withdrawn,
        text_erased=record.text_erased_by is not None,
        created_at=record.created_at,
        actor=record.actor,
        receipt=receipt_of(record),
    )


def _begins_with_annotation(records: list[LogRecord]) -> bool:
    """Tell whether a change logged an annotation or its withdrawal, which comes before any outcome that follows."""
    return bool(records) and records[0].kind == ANNOTATION


def _annotations_at(connection: Connection, places: list[int]) -> list[Annotation]:
    """Describe the annotations at these log positions, in this order."""
    return [annotation_reply(record) for record in records_in_order(connection, places)]


def _conflicts(connection: Connection, panel: str, limit: int, after: int) -> Listing[ItemInConflict]:
    """Read a page of a panel's conflicts, each with its item and its annotations."""
    found = conflicts_of(connection, panel, after, limit + 1)
    places, items = found[:limit], []
    answers = answers_to(connection, panel, places)
    for election in records_in_order(connection, places):
        header = header_of(election)
        annotations = _annotations_at(connection, [each.sequence for each in answers[election.sequence].annotations])
        items.append(
            ItemInConflict(
                election=election.subject,
                item=header.item,
                system=header.system,
                criterion=header.criterion,
                annotations=annotations,
            )
        )
    return Listing(items=items, next_cursor=str(places[-1]) if len(found) > limit else None)
