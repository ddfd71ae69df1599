"""The rows that a benchmark scores, and an account of those that it leaves out."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from jurybox.core.record.building import record_of
from jurybox.core.record.cases import Case
from jurybox.core.record.from_contest import observe
from jurybox.core.record.observation import Observation
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.rule_comparison.report import BASELINE, Nature
from jurybox.core.voting import InvalidInput, Profile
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


@dataclass(frozen=True, slots=True)
class Sheet:
    """The rows, each with the whole profile that fixed rules count, and the same rows as a record."""

    rows: list[ScoredRow]
    record: PanelRecord
    nature: Nature
    notes: list[str]

    @property
    def voters(self) -> list[str]:
        return self.record.names.voters[1:]

    @property
    def is_crowd(self) -> bool:
        """Whether voters come and go: a typical row seats under half of them."""
        return 2 * len(self.record.seats.voter) < len(self.rows) * len(self.voters)

    def digest(self) -> str:
        """The SHA-256 of everything that is scored."""
        digest = hashlib.sha256()
        for profile, truth, topic, *_ in self.rows:
            ballots = profile.votes, profile.weights, profile.voters, profile.absent
            digest.update(ascii((profile.candidates, ballots, truth, topic)).encode())
        return digest.hexdigest()


def gather(cases: Iterable[Case]) -> Sheet:
    """Every rule is scored on the same rows: those that plurality reads, unless most are of another kind."""
    choices: list[tuple[ScoredRow, Observation]] = []
    others: list[tuple[ScoredRow, Observation]] = []
    left_out: Counter[str] = Counter()
    items: set[str | None] = set()
    natures: set[Nature] = set()
    for case in cases:
        request = case.contest.request
        if case.truth is None:
            left_out["with no gold answer"] += 1
        elif request.item is not None and request.item in items:
            left_out["with the id of an earlier row"] += 1
        else:
            items.add(request.item)
            (choices if _reads_as_choice(case.contest.profile) else others).append(_row(case, case.truth))
            natures.update(nature for nature in _UNREAL if (request.metadata or {}).get(nature) is True)
    if len(choices) >= len(others):
        rows, left_out["that plurality cannot read"] = choices, len(others)
    else:
        rows, left_out["of choices, among more of other kinds"] = others, len(choices)
    if not rows:
        raise InvalidInput.at((), "A benchmark needs the right answers, and no row has a 'gold' answer or an outcome.")
    notes = [f"Left out: {counted(count, 'row')} {why}." for why, count in left_out.items() if count]
    nature: Nature = next((nature for nature in _UNREAL if nature in natures), "recorded")
    return Sheet([row for row, _ in rows], record_of(observation for _, observation in rows), nature, notes)


def _row(case: Case, truth: str) -> tuple[ScoredRow, Observation]:
    contest, request = case.contest, case.contest.request
    return ScoredRow(contest.profile, truth, request.topic, request.rule, contest.options, request.item), observe(
        contest, truth
    )


def _reads_as_choice(profile: Profile) -> bool:
    try:
        check_readable(profile, "choice", BASELINE)
    except InvalidInput:
        return False
    return True
