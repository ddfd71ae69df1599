"""Stores the answers of a sheet that has been read, beside whatever people have said of its items by then."""

from collections import Counter

from sqlalchemy import Connection

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.outcomes import RowFaults
from jurybox.core.record.last_words import EarlierAnswer, refuse_overruling
from jurybox.core.voting.names import counted
from jurybox.features.elections.annotations import Answer, LoggedAnswer, Person
from jurybox.features.elections.answers import ItemAnswers
from jurybox.features.labelling import samples
from jurybox.features.labelling.schemas import Recorded
from jurybox.features.labelling.uploads import ReadSheet, SheetAnswer
from jurybox.features.panels.observations.answers import lock_answers
from jurybox.features.panels.withdrawals import withdrawn_at
from jurybox.infra.errors import Conflict, Gone
from jurybox.infra.storage import chain
from jurybox.infra.storage.bulk import in_parts
from jurybox.infra.storage.chain import Write
from jurybox.infra.storage.idempotency import Caller
from jurybox.infra.storage.records import Entry


def record_sheet(connection: Connection, sheet: ReadSheet, caller: Caller, *, replaces: bool) -> Recorded:
    """Append all of a sheet's answers to the log or none, and return the counts for the reply.

    Raises:
        InvalidInput: A row would change an answer that is final or came with another key. Or a last word would
            override another person's answer, and `replaces` is not set.
        Gone: The panel was withdrawn, a sample abandoned or an election erased since the sheet was read.
    """
    places = {each.place for each in sheet.answers}
    standing = lock_answers(connection, sheet.panel, places)
    _require_unchanged(connection, sheet, places)
    entries: list[Entry] = []
    fates, faults = Counter[str](), RowFaults()
    # Last words go first, so that they are compared with earlier answers and not with the sheet's own.
    for given in sorted(sheet.answers, key=lambda each: each.answer.by is not None):
        answers = standing[given.place]
        with faults.at(given.row):
            if given.answer.by is None:
                earlier, added = answers.outcome, _last_word(given, answers, caller.name, replaces)
            else:
                earlier, added = answers.under_name(given.answer.by), _annotation(given, answers, caller)
                if not added and (earlier is None or _differs(given.answer, earlier)):
                    fates["outdated"] += 1
                    continue
                fates["overridden"] += _differs(given.answer, answers.outcome) and answers.has_last_word
            entries += added
            fates["recorded"] += bool(added)
            fates["corrected"] += _differs(given.answer, earlier)
    faults.raise_any()
    items = dict.fromkeys(standing[each.place] for each in sheet.answers)
    entries += [entry for answers in items for entry in answers.derive(caller.name)]
    fates["conflicts"] = sum(answers.is_conflict for answers in items)
    counts = _counts(sheet, fates, is_blind=not caller.may_label)
    chain.extend(connection, Write(caller, [*entries, *sheet.sample_entries], memo=counts))
    return counts


def _require_unchanged(connection: Connection, sheet: ReadSheet, places: set[int]) -> None:
    """Raise Gone if a sheet's answers could no longer count. Only under the chain's lock can that be known."""
    if withdrawn_at(connection, sheet.panel) != sheet.withdrawn_at:
        raise Gone(f"The panel {sheet.panel!r} has just been withdrawn. Nothing was stored.")
    if any(chain.erased_among(connection, part) for part in in_parts([*places, *sheet.samples.values()])):
        raise Gone("One of these items has just been erased. Nothing was stored.")
    for sample_id in sheet.samples:
        samples.find_open(connection, sample_id)


def _annotation(given: SheetAnswer, answers: ItemAnswers, caller: Caller) -> list[Entry]:
    """Return the entry for a row that names its person, or none if it says nothing new. A refusal is InvalidInput."""
    try:
        return answers.add_annotation(given.election, given.answer, caller.name, is_blind=not caller.may_label)
    except Conflict as refusal:
        raise InvalidInput.at(["gold"], str(refusal)) from None


def _last_word(given: SheetAnswer, answers: ItemAnswers, key: str, replaces: bool) -> list[Entry]:
    """Return the entries for a row that names nobody, or none where its item has that outcome already."""
    answer, outcome = given.answer, answers.outcome
    if outcome and outcome.truth == answer.truth:
        if not answer.mark.restates(outcome.answer.mark) and answer.comment in (None, outcome.comment):
            return []
    elif not replaces:

        def as_earlier(logged: LoggedAnswer) -> EarlierAnswer:
            return EarlierAnswer(logged.truth, str(logged.person), is_own=logged.person == Person(None, key))

        last_word = as_earlier(outcome) if outcome and answers.has_last_word else None
        refuse_overruling(answer.truth, last_word, map(as_earlier, answers.annotations))
    return answers.give_last_word(given.election, answer, key)


def _differs(answer: Answer, other: LoggedAnswer | None) -> bool:
    """Tell whether there is another answer, and it means another label or grade."""
    return other is not None and other.truth != answer.truth


def _counts(sheet: ReadSheet, fates: Counter[str], *, is_blind: bool) -> Recorded:
    """Build a sheet's reply from the counts in `fates`.

    A caller who answers blind is told nothing that depends on other people's answers. They could otherwise send one row
    at a time, learn where a colleague disagrees, and change their own answer to match.
    """
    warnings = list(sheet.notes.warnings)
    if not is_blind and (rows := fates["overridden"]):
        warnings.append(
            f"The answer in {counted(rows, 'row')} was kept, but it does not decide the outcome, because someone gave "
            "that item another answer as the last word."
        )
    if rows := fates["outdated"]:
        warnings.append(
            f"Passed over {counted(rows, 'row')} with an answer that its person has since corrected or withdrawn. To "
            "go back to such an answer, write a new comment in its row."
        )
    return Recorded(
        reading=sheet.notes.reading,
        recorded=fates["recorded"],
        corrected=fates["corrected"],
        unchanged=len(sheet.answers) + sheet.repeats - fates["recorded"],
        conflicts=None if is_blind else fates["conflicts"],
        warnings=warnings,
    )
