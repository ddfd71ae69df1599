"""Turns the rows of a recorded-votes file into elections with their outcomes, in the vocabulary of their panel."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.cells import comparison_key
from jurybox.core.formats.options import NO_OPTIONS, ReadOptions
from jurybox.core.formats.recorded import Notes, RecordedRow, read_recorded
from jurybox.core.record.annotations import NO_ANNOTATIONS, Annotations, derive_outcome
from jurybox.core.record.joined_outcomes import with_outcomes
from jurybox.core.record.reading_summary import ReadingSummary
from jurybox.core.record.stray_words import WordCount, alias_advice, missing_suggestion
from jurybox.core.tasks.requests import Completed, outcome_in_vocabulary, read_in_vocabulary
from jurybox.core.tasks.vocabulary import Vocabulary
from jurybox.core.voting import Contest, Limits, read_contest, resolve_truth
from jurybox.core.voting.limits import DEFAULT_LIMITS
from jurybox.core.voting.names import fold
from jurybox.core.voting.reading.text import read_text
from jurybox.core.voting.request import ElectionRequest
from jurybox.core.voting.validation import validate
from jurybox.core.voting.votes import Choice

_MOST_PATTERNS = 2_000


class Case(NamedTuple):
    """An election, with its outcome if it has one, spelt as `resolve_truth` spells it."""

    contest: Contest
    truth: str | None
    """The last word, or else the outcome of the annotations. It is None for a conflict too."""
    fair: bool = True
    """False for an outcome that may train weights, but on which no accuracy may rest."""
    weight: float = 1.0
    """The inverse of the item's chance of being drawn for labelling."""
    annotations: Annotations = NO_ANNOTATIONS


def read_cases(data: bytes, options: ReadOptions = NO_OPTIONS, notes: Notes | None = None) -> Iterator[Case]:
    """Yield each row of a recorded-votes file as a case. InvalidInput names the first faulty line."""
    notes = notes or Notes()
    return (read_case(row, options)[1] for row in checked_rows(read_recorded(data, options, notes), options, notes))


def checked_rows(
    rows: Iterable[RecordedRow],
    options: ReadOptions,
    notes: Notes | None = None,
    panel_labels: Mapping[str, list[str]] | None = None,
    *,
    replaces: bool = False,
) -> Iterator[RecordedRow]:
    """Yield the rows, with any files of outcomes joined, and the task's labels where they declare no candidates.

    After the last row, it raises InvalidInput if some vote or outcome was not in the words that the judges share, and
    otherwise notes how the files were read. `panel_labels` has the labels that the panel's judges already share, by
    folded criterion. With `replaces`, a file of outcomes may give a last word that overrules people's answers.
    """
    notes, summary = notes or Notes(), ReadingSummary()
    counts: defaultdict[str | None, WordCount] = defaultdict(WordCount)
    rows = map(_without_derived_gold, rows)
    for row in with_outcomes(rows, options, notes, replaces=replaces) if options.outcomes else rows:
        if row.candidates is None and row.scale is None:
            name = row.item.criterion
            if options.task and (criterion := options.task.criterion(name)) and criterion.labels:
                row.candidates = tuple(criterion.labels)
            elif row.standing is None:  # Exported votes are already in their panel's words.
                counts[name and fold(name)].add(row)
        summary.add(row)
        yield row
    summary.question_people(options, notes)
    for name, count in counts.items():
        count.question_grades(options, notes)
        count.refuse_strays(options, notes.read_as)
        if labels := (panel_labels or {}).get(name or ""):
            count.refuse_words_outside(labels, options, notes.read_as)
    files = [file.name for file in options.outcomes]
    notes.reading = summary.describe(notes.read_as, files, (count.labels() for count in counts.values()))


def _without_derived_gold(row: RecordedRow) -> RecordedRow:
    """Return a row without its `gold` if it is an exported item whose `gold` only repeats its annotations' outcome.

    Such a gold is no last word, and further answers may still change the outcome.
    """
    if row.standing is not None and row.gold is not None and row.annotations:
        with suppress(ValueError):  # A grade that is no number is refused later, with its line.
            answer = derive_outcome(row.annotations.values(), is_graded=bool(row.scale)).answer
            if answer is not None and comparison_key(answer) == comparison_key(row.gold):
                row.gold = None
    return row


def read_case(
    row: RecordedRow, options: ReadOptions = NO_OPTIONS, limits: Limits = DEFAULT_LIMITS, panel: str | None = None
) -> tuple[Completed, Case]:
    """Return the request that a row stands for, and its election with its outcome. InvalidInput names its line."""
    request = row.request(limits) if panel is None else row.request(limits) | {"panel": panel}
    try:
        completed, contest = read_in_vocabulary(request, lambda: options.task, partial(read_contest, limits=limits))
    except InvalidInput as error:
        raise row.locate(_with_advice(error, row, options)) from None
    if not row.has_outcome:
        return completed, Case(contest, None)

    def resolved(answer: str, *loc: str) -> str:
        """Return the candidate or grade that an answer means. `loc` is the answer's place in the row."""
        try:
            return resolve_truth(contest, outcome_in_vocabulary(answer, contest, options.task), limits)
        except InvalidInput as error:
            raise row.locate(_with_advice(error.under(*loc), row, options)) from None

    last_word = None if row.gold is None else resolved(row.gold, "gold")
    annotations = {person: resolved(answer, "annotations", person) for person, answer in row.annotations.items()}
    outcome = derive_outcome(
        annotations.values(), last_word, is_graded=contest.scale is not None, candidates=contest.profile.candidates
    )
    return completed, Case(contest, outcome.answer, annotations=annotations)


class CaseReader:
    """A reader of rows as cases, which reuses its work on earlier rows.

    Most rows of verdicts repeat an earlier row's pattern of votes. Most other rows of choices repeat its seating: the
    same voters, among the same candidates.
    """

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._by_pattern: dict[Hashable, Case] = {}
        self._by_seating: dict[Hashable, Contest] = {}

    def read(self, row: RecordedRow) -> Case:
        """Return the case that `read_case` gives for a row. Its profile may be shared with an earlier row's case."""
        if not _has_plain_votes(row):
            return read_case(row, self._options)[1]
        seating = _seating_of(row)
        with suppress(InvalidInput):  # The full reading below reports the fault with its line.
            if alike := self._by_seating.get(seating):
                votes = [Choice(alike.profile.candidates.index(vote)) for vote in row.votes.values()]
                profile = replace(alike.profile, votes=votes)
                return Case(Contest(_checked_request(row), alike.options, profile), row.gold)
            # The scales differ where the task gave the earlier row its scale.
            known = self._by_pattern.get(_pattern_of(row))
            if known and (request := _checked_request(row)).scale == known.contest.request.scale:
                return known._replace(contest=replace(known.contest, request=request))
        _, case = read_case(row, self._options)
        if seating and len(self._by_seating) < _MOST_PATTERNS:
            self._by_seating[seating] = case.contest
        elif len(self._by_pattern) < _MOST_PATTERNS:
            self._by_pattern[_pattern_of(row)] = case
        return case


def _has_plain_votes(row: RecordedRow) -> bool:
    """Tell whether each of a row's ballots holds only one word or number, and perhaps a reason."""
    has_more = row.swapped is not None or row.sittings is not None or row.lengths or row.authors or row.ballots
    return not has_more and dict not in map(type, row.votes.values())


def _pattern_of(row: RecordedRow) -> tuple[object, ...]:
    """Return all that decides the profile and the outcome of a row of plain votes."""
    answers = row.gold, *row.annotations.items()
    return *row.votes, *row.votes.values(), row.candidates, row.scale, row.item.criterion, answers


def _seating_of(row: RecordedRow) -> Hashable:
    """Return a row's voters and candidates, or None unless its votes and any outcome are candidates, spelt exactly."""
    if not row.candidates or row.scale or row.annotations or row.gold not in (None, *row.candidates):
        return None
    return (*row.votes, row.candidates) if set(row.votes.values()).issubset(row.candidates) else None


def _checked_request(row: RecordedRow) -> ElectionRequest:
    """Return a row's request, after checking all of it but the voters, their votes and the candidates."""
    request = validate(ElectionRequest, row.request())
    request.check_limits(DEFAULT_LIMITS)
    for reason in row.reasons.values():
        read_text(reason, len(reason), "A reason")
    return request


def refuse_mock(row: RecordedRow) -> None:
    """Raise InvalidInput for a row of a mock run, whose votes may be benchmarked but must never join a record."""
    if row.metadata.get("mock") is True:
        raise row.locate(
            InvalidInput.at((), "These are a mock run's random votes, and would spoil the judges' records.")
        )


def _with_advice(error: InvalidInput, row: RecordedRow, options: ReadOptions) -> InvalidInput:
    """Return the error with advice on `aliases` and `missing`, if it is about a word that the row does not allow."""
    fault = error.faults[0]
    match fault.loc:
        case ("gold",):
            word: object = row.gold
        case ("annotations", str(person)):
            word = row.annotations[person]
        case ("profile", "ballots", int(position), "choice" | "estimate"):
            word = row.votes[row.voters[position]]
        case _:
            return error
    if row.scale and word is not None:
        return InvalidInput.at(fault.loc, fault.msg, missing_suggestion([str(word)], options))
    if not row.candidates or not isinstance(word, str) or Vocabulary(row.candidates).label_of(word):
        return error
    message = fault.msg + alias_advice([word], list(row.candidates))
    return InvalidInput.at(fault.loc, message, missing_suggestion([word], options))
