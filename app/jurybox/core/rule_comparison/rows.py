"""The rows that a benchmark scores, and an account of those that it leaves out."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from jurybox.core.record.building import RecordRow, build_record
from jurybox.core.record.cases import Case
from jurybox.core.record.fairness import Basis
from jurybox.core.record.from_contest import observe
from jurybox.core.record.items import item_key
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.rule_comparison.report import BASELINE, Nature
from jurybox.core.voting import InvalidInput, Item, Profile
from jurybox.core.voting.conversions import check_readable
from jurybox.core.voting.names import counted
from jurybox.core.voting.options import Options

_UNREAL: tuple[Nature, ...] = ("mock", "simulated")
"""Keys of metadata. One such row labels the whole report, and the first outranks the second."""


class ScoredRow(NamedTuple):
    """A labelled election. `rule` and `options` are those under which it was held."""

    profile: Profile
    truth: str
    topic: str | None
    rule: str
    options: Options
    item: str | None


@dataclass(frozen=True)
class Sheet:
    """The fair rows that are not grades, each with the whole profile that fixed rules count.

    `history` has those as a record, then the selected rows, which only teach. `items` names each of its rows.
    """

    rows: list[ScoredRow]
    history: PanelRecord
    items: list[str | int]
    grades: PanelRecord
    grade_items: list[str | int]
    nature: Nature
    notes: list[str]

    @cached_property
    def record(self) -> PanelRecord:
        """Return the record of `rows` alone, without the selected rows."""
        return self.history.take(np.arange(len(self.history)) < len(self.rows))

    @property
    def voters(self) -> list[str]:
        """Return the names of the voters, without the anonymous one."""
        return self.record.names.voters[1:]

    @property
    def is_crowd(self) -> bool:
        """Tell whether voters come and go: a typical row seats under half of them."""
        return 2 * len(self.record.seats.voter) < len(self.rows) * len(self.voters)

    def digest(self) -> str:
        """Return the SHA-256 of everything that is scored."""
        digest = hashlib.sha256()
        for profile, truth, topic, *_ in self.rows:
            ballots = profile.votes, profile.weights, profile.voters, profile.absent
            digest.update(ascii((profile.candidates, ballots, truth, topic)).encode())
        if len(grades := self.grades):
            columns = grades.seats.voter, grades.grades.grade, grades.elections.true_grade, grades.elections.criterion
            digest.update(ascii((grades.names.voters, [column.tolist() for column in columns])).encode())
        return digest.hexdigest()


class _Row(NamedTuple):
    """One labelled election in the forms that a benchmark needs, with its name and its sampling weight."""

    scored: ScoredRow
    observed: RecordRow
    name: str | int
    weight: float


def gather(cases: Iterable[Case]) -> Sheet:
    """Sort labelled elections into the sheet that a benchmark scores, with notes on those that are left out.

    Every rule is scored on the same rows: those that plurality reads, unless most are of another kind.

    Grades are scored apart from both.
    """
    choices: list[_Row] = []
    others: list[_Row] = []
    grades: list[_Row] = []
    left_out: Counter[str] = Counter()
    items: set[str] = set()
    natures: set[Nature] = set()
    for case in cases:
        request, profile = case.contest.request, case.contest.profile
        if case.truth is None:
            left_out["with no gold answer"] += 1
        elif request.item is not None and item_key("", Item.of(request)) in items:
            left_out["with the id of an earlier row"] += 1
        elif request.scale and not profile.votes:
            left_out["with a scale and no grade"] += 1
        else:
            items.add(item_key("", Item.of(request)))
            kind = grades if request.scale else choices if _reads_as_choice(profile) else others
            kind.append(_read_row(case, case.truth, len(kind)))
            natures.update(nature for nature in _UNREAL if (request.metadata or {}).get(nature) is True)
    if len(choices) >= len(others):
        rows, left_out["that plurality cannot read"] = choices, len(others)
    else:
        rows, left_out["of choices, since most rows hold other kinds of ballot"] = others, len(choices)
    selected = sum(row.observed.selected for row in rows + grades)
    if selected == len(rows + grades):
        lack = "no row has a 'gold' answer or an outcome"
        if selected:
            lack = "every outcome here is marked as selected, so none can be scored. Label a `measure` sample"
        raise InvalidInput.at((), f"A benchmark needs the right answers, and {lack}.")
    left_out["with a selected outcome, though the rules that learn still learn from such rows"] = selected
    rows.sort(key=lambda row: row.observed.selected)
    return Sheet(
        [row.scored for row in rows if not row.observed.selected],
        _weighted_record(rows),
        [row.name for row in rows],
        _weighted_record(grades),
        [row.name for row in grades],
        next((nature for nature in _UNREAL if nature in natures), "recorded"),
        [f"Left out: {counted(count, 'row')} {why}." for why, count in left_out.items() if count],
    )


def _read_row(case: Case, truth: str, position: int) -> _Row:
    """Return a labelled election in the forms that a benchmark needs. One with no id is named by its position."""
    contest, request = case.contest, case.contest.request
    scored = ScoredRow(contest.profile, truth, request.topic, request.rule, contest.options, request.item)
    name = f"{request.item}\n{request.criterion}" if request.item and request.criterion else request.item
    return _Row(
        scored,
        RecordRow.of(observe(contest), truth, position, selected=not case.fair)._replace(chosen_by=Basis.RANDOM),
        name or position,
        case.weight * case.fair,
    )


def _weighted_record(rows: list[_Row]) -> PanelRecord:
    """Build the record of some rows, with each row's own sampling weight."""
    record = build_record(row.observed for row in rows)
    return replace(record, elections=record.elections._replace(weight=np.array([row.weight for row in rows], float)))


def _reads_as_choice(profile: Profile) -> bool:
    """Tell whether plurality can read every ballot of a profile."""
    try:
        check_readable(profile, "choice", BASELINE)
    except InvalidInput:
        return False
    return True
