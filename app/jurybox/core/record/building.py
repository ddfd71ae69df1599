"""Gathers observations into a panel's record, a page at a time, so that only the columns grow."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, islice
from math import nan
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from jurybox.core.record.annotations import NO_ANNOTATIONS, Annotations, derive_outcome
from jurybox.core.record.arrays import Indices, starts_of
from jurybox.core.record.choice_texts import offers_of, with_choices_named
from jurybox.core.record.fairness import Basis
from jurybox.core.record.from_contest import position_of
from jurybox.core.record.groups import links_of, with_linked_groups
from jurybox.core.record.observation import ANONYMOUS, Observation
from jurybox.core.record.panel_record import (
    ITEM_COLUMNS,
    NO_OUTCOME,
    NONE,
    AnnotationColumns,
    CandidateFacts,
    ElectionColumns,
    Grades,
    Names,
    PanelRecord,
    Probabilities,
    SeatColumns,
    ServedModels,
    Sittings,
    Splits,
)
from jurybox.core.record.spellings import with_one_spelling

T = TypeVar(
    "T",
    ElectionColumns,
    SeatColumns,
    Splits,
    Probabilities,
    Sittings,
    Grades,
    ServedModels,
    CandidateFacts,
    AnnotationColumns,
)

_PAGE = 5_000
_FLOAT_COLUMNS = ("probability", "grade")


class RecordRow(NamedTuple):
    """An election with its outcome. `ElectionColumns` explains the fields."""

    observation: Observation
    key: int
    time: float
    truth: int | None
    true_grade: float | None = None
    selected: bool = False
    first_key: int | None = None
    """The key of the first election of the same version. None stands for the row's own key."""
    truth_elsewhere: str | None = None
    is_latest: bool = True
    chosen_by: Basis = Basis.UNKNOWN
    complete: bool = False
    escalated: bool = False
    annotations: Annotations = NO_ANNOTATIONS
    """People's answers. Where the row has no outcome of its own, it gets theirs, which may be a conflict."""

    @property
    def truth_name(self) -> str | None:
        """Return the outcome as text, even where it is no candidate. It is None for a grade or no outcome."""
        return self.truth_elsewhere if self.truth is None or self.truth < 0 else self.observation.candidates[self.truth]

    @classmethod
    def of(
        cls, observation: Observation, outcome: str | None, key: int, time: float = nan, *, selected: bool = False
    ) -> "RecordRow":
        """Pair an observation with its outcome, if it has one, spelt as `resolve_truth` spells it."""
        if outcome is None:
            return cls(observation, key, time, None, selected=selected)
        if observation.scale:
            return cls(observation, key, time, None, float(outcome), selected)
        position = position_of(outcome, observation.candidates)
        return cls(observation, key, time, position, None, selected, None, outcome if position < 0 else None)


def _with_derived_outcome(row: RecordRow) -> RecordRow:
    """Return a row with the outcome of its annotations, unless it already has an outcome."""
    if not row.annotations or row.truth is not None or row.true_grade is not None:
        return row
    seen = row.observation
    outcome = derive_outcome(row.annotations.values(), is_graded=bool(seen.scale), candidates=seen.candidates)
    derived = RecordRow.of(seen, outcome.answer, row.key)
    return row._replace(truth=derived.truth, true_grade=derived.true_grade, truth_elsewhere=derived.truth_elsewhere)


def build_record(rows: Iterable[RecordRow]) -> PanelRecord:
    """Build a panel's record from these rows, keeping their order."""
    builder, remaining = _RecordBuilder(), map(_with_derived_outcome, rows)
    while builder.add(list(islice(remaining, _PAGE))):
        pass
    return builder.finish()


class _Numbering(dict[str | None, int]):
    """A dict that gives each new name the next number when the name is first looked up. None is `NONE`."""

    def __init__(self) -> None:
        super().__init__({None: NONE})

    def __missing__(self, name: str) -> int:
        self[name] = number = len(self) - 1
        return number

    def column(self, names: Iterable[str | None]) -> Indices:
        """Return the number of each name as an array, numbering any new names."""
        return np.fromiter(map(self.__getitem__, names), np.int32)

    def end_to_end(self, runs: Iterable[tuple[str, ...]]) -> Indices:
        """Return the numbers of the names in all these tuples, concatenated into one array.

        Most elections repeat another's voters or candidates, so each distinct tuple is looked up only once.
        """
        return np.concatenate([self.column(()), *map(cache(self.column), runs)])

    def names(self) -> list[str]:
        """Return the names seen so far, in the order of their numbers."""
        return [name for name in self if name is not None]

    def sort(self, column: Indices) -> tuple[list[str], Indices]:
        """Return the sorted names and the column renumbered to match, so that no figure depends on which came first."""
        names = sorted(self.names())
        places = np.full(len(self), NONE, dtype=np.int32)
        places[self.column(names)] = np.arange(len(names))
        return names, places[column]


class _RecordBuilder:
    """Collects pages of rows as pieces of columns, and joins them into a `PanelRecord`."""

    def __init__(self) -> None:
        self._numbers: defaultdict[str, _Numbering] = defaultdict(_Numbering)
        self._pieces: defaultdict[tuple[type, str], list[NDArray[Any]]] = defaultdict(list)
        self._candidates: list[Indices] = []
        self._choice_texts: list[Indices] = []
        self._offers: list[Indices] = []
        self._links: list[Indices] = []
        self._elections = self._seats = 0
        self._numbers["voters"].column([ANONYMOUS])

    def add(self, rows: Sequence[RecordRow]) -> bool:
        """Append a page of rows, and tell whether it had any. Even an empty page gives each column its type."""
        page, numbers = [row.observation for row in rows], self._numbers
        elections = self._election_columns(rows)
        seats = SeatColumns(
            numbers["voters"].end_to_end([each.voters for each in page]),
            np.fromiter(chain.from_iterable([each.choices for each in page]), np.int32),
        )
        first_seats = self._seats + starts_of(elections.seats)[:-1]
        for table in (
            elections,
            seats,
            _build_side_table(Splits, [each.splits for each in page], first_seats),
            _build_side_table(Probabilities, [each.probabilities for each in page], first_seats),
            _build_side_table(Sittings, [each.sittings for each in page], first_seats),
            _build_side_table(Grades, [each.grades for each in page], first_seats),
            _build_side_table(ServedModels, [self._served_models(each) for each in page], first_seats),
            self._facts(page),
            self._annotations(rows),
        ):
            for name, column in table._asdict().items():
                self._pieces[type(table), name].append(column)
        self._candidates.append(numbers["candidates"].end_to_end([each.candidates for each in page]))
        self._choice_texts.append(self._candidates[-1])
        if elections.lettered.any():
            texts = [each.choice_texts or each.candidates for each in page]
            self._choice_texts[-1] = numbers["candidates"].end_to_end(texts)
        self._offers.append(offers_of(page))
        self._links.append(links_of(page))
        self._elections += len(page)
        self._seats += len(seats.voter)
        return bool(rows)

    def finish(self) -> PanelRecord:
        """Join the pages into a record, with sorted names, linked groups and one spelling for each label."""
        elections, seats = self._joined(ElectionColumns), self._joined(SeatColumns)
        voters, voter = self._numbers["voters"].sort(seats.voter)
        candidates, candidate_names = self._numbers["candidates"].sort(np.concatenate(self._candidates))
        _, truth_name = self._numbers["candidates"].sort(elections.truth_name)
        annotations = self._joined(AnnotationColumns)
        _, answer_name = self._numbers["candidates"].sort(annotations.name)
        kinds = "authors", "served_models", "people", *ITEM_COLUMNS.values()
        names = {kind: self._numbers[kind].names() for kind in kinds}
        renumbered: dict[str, Any] = {"truth_name": truth_name}
        for field, kind in ITEM_COLUMNS.items():
            if field != "group":  # Groups are many, and their names are never shown or compared.
                names[kind], renumbered[field] = self._numbers[kind].sort(getattr(elections, field))
        links = np.concatenate(self._links)
        names["groups"], renumbered["group"] = with_linked_groups(names["groups"], elections.group, links)
        record = PanelRecord(
            Names(voters, candidates, **names),
            elections._replace(**renumbered),
            seats._replace(voter=voter),
            candidate_names,
            self._joined(Splits),
            self._joined(Probabilities),
            self._joined(Sittings),
            self._joined(Grades),
            self._joined(ServedModels),
            self._joined(CandidateFacts),
            annotations._replace(name=answer_name),
        )
        if elections.lettered.any():
            _, texts = self._numbers["candidates"].sort(np.concatenate(self._choice_texts))
            record = with_choices_named(record, texts, np.concatenate(self._offers))
        return with_one_spelling(record).with_draws(())

    def _election_columns(self, rows: Sequence[RecordRow]) -> ElectionColumns:
        """Convert a page of rows into election columns. Those of fairness are blank until the record is whole."""
        page, numbers = [row.observation for row in rows], self._numbers
        truth = np.array([NO_OUTCOME if row.truth is None else row.truth for row in rows], np.int32)
        true_grade = np.array([row.true_grade for row in rows], np.float64)
        has_answer = (truth != NO_OUTCOME) | ~np.isnan(true_grade)
        is_conflict = ~has_answer & np.array([bool(row.annotations) for row in rows], bool)
        selected = (has_answer | is_conflict) & np.array([row.selected for row in rows], bool)
        items = [each.item for each in page]
        named: dict[str, Any] = {
            field: numbers[kind].column(map(attrgetter(field), items)) for field, kind in ITEM_COLUMNS.items()
        }
        return ElectionColumns(
            key=np.array([row.key for row in rows], np.int64),
            first_key=np.array([row.key if row.first_key is None else row.first_key for row in rows], np.int64),
            is_latest=np.array([row.is_latest for row in rows], bool),
            time=np.array([row.time for row in rows], np.float64),
            truth=truth,
            truth_name=numbers["candidates"].column([row.truth_name for row in rows]),
            true_grade=true_grade,
            is_conflict=is_conflict,
            selected=selected,
            chosen_by=np.array([row.chosen_by for row in rows], np.int8),
            complete=np.array([row.complete for row in rows], bool),
            escalated=np.array([row.escalated for row in rows], bool),
            basis=np.zeros(len(rows), np.int8),
            fair=np.zeros(len(rows), bool),
            weight=np.zeros(len(rows)),
            skipped=np.zeros(len(rows), bool),
            covered=np.ones(len(rows), bool),
            seats=np.array([len(each.voters) for each in page], np.int32),
            candidates=np.array([len(each.candidates) for each in page], np.int32),
            open_ended=np.array([each.open_ended for each in page], bool),
            lettered=np.array([each.lettered for each in page], bool),
            has_scores=np.array([each.has_scores for each in page], bool),
            simulated=np.array([each.simulated for each in page], bool),
            low=np.array([each.scale[0] if each.scale else nan for each in page], np.float64),
            high=np.array([each.scale[1] if each.scale else nan for each in page], np.float64),
            **named,
        )

    def _served_models(self, observation: Observation) -> Sequence[tuple[int, int]]:
        """Return the observation's pairs of a seat and a served model, with each model's name replaced
        by its number.
        """
        return (
            [(seat, self._numbers["served_models"][name]) for seat, name in observation.served_models]
            if observation.served_models
            else ()
        )

    def _facts(self, page: Sequence[Observation]) -> CandidateFacts:
        """Return the table of candidates' lengths and authors for a page of observations."""
        facts = [(election, *fact) for election, each in enumerate(page, self._elections) for fact in each.facts]
        return CandidateFacts(
            np.array([election for election, _, _ in facts], np.int32),
            np.array([length for _, length, _ in facts], np.float64),
            self._numbers["authors"].column([author for _, _, author in facts]),
        )

    def _annotations(self, rows: Sequence[RecordRow]) -> AnnotationColumns:
        """Return the table of people's answers for a page of rows."""
        annotated = [(at, row) for at, row in enumerate(rows, self._elections) if row.annotations]
        answers = [
            RecordRow.of(row.observation, each, at) for at, row in annotated for each in row.annotations.values()
        ]
        return AnnotationColumns(
            np.array([answer.key for answer in answers], np.int32),
            self._numbers["people"].column([person for _, row in annotated for person in row.annotations]),
            np.array([NO_OUTCOME if answer.truth is None else answer.truth for answer in answers], np.int32),
            self._numbers["candidates"].column([answer.truth_name for answer in answers]),
            np.array([answer.true_grade for answer in answers], np.float64),
        )

    def _joined(self, table: type[T]) -> T:
        """Concatenate the collected pieces of one table's columns, and release the pieces."""
        return table._make(np.concatenate(self._pieces.pop((table, name))) for name in table._fields)


def _build_side_table(table: type[T], entries: Sequence[Sequence[tuple[float, ...]]], first_seats: Indices) -> T:
    """Build a side table from each election's rows of it, renumbering their seats to positions in the record."""
    cells = np.fromiter(chain.from_iterable(chain.from_iterable(entries)), np.float64).reshape(-1, len(table._fields))
    cells[:, 0] += np.repeat(first_seats, np.fromiter(map(len, entries), np.int64))
    types = (np.float64 if name in _FLOAT_COLUMNS else np.int32 for name in table._fields)
    return table._make(column.astype(kind) for column, kind in zip(cells.T, types, strict=True))
