"""The rows that a benchmark scores, and an account of those that it leaves out."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from jurybox.core.jury.reading import record_of_profile
from jurybox.core.jury.records import ELSEWHERE, Observation
from jurybox.core.rule_comparison.cases import Case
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
    record: Observation
    rule: str
    options: Options
    item: str | None


@dataclass(frozen=True, slots=True)
class Sheet:
    rows: list[ScoredRow]
    nature: Nature
    notes: list[str]

    @property
    def voters(self) -> list[str]:
        return sorted({vote.voter for row in self.rows for vote in row.record.votes if vote.voter})

    @property
    def is_crowd(self) -> bool:
        """Whether voters come and go: a typical row seats under half of them."""
        return 2 * sum(len(row.record.votes) for row in self.rows) < len(self.rows) * len(self.voters)

    def digest(self) -> str:
        """The SHA-256 of everything that is scored."""
        digest = hashlib.sha256()
        for profile, truth, record, *_ in self.rows:
            ballots = profile.votes, profile.weights, profile.voters, profile.absent
            digest.update(ascii((profile.candidates, ballots, truth, record.topic)).encode())
        return digest.hexdigest()


def gather(cases: Iterable[Case]) -> Sheet:
    """Every rule is scored on the same rows: those that plurality reads, unless most are of another kind."""
    choices: list[ScoredRow] = []
    others: list[ScoredRow] = []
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
    return Sheet(rows, next((nature for nature in _UNREAL if nature in natures), "recorded"), notes)


def _row(case: Case, truth: str) -> ScoredRow:
    contest = case.contest
    profile = contest.profile
    position = profile.candidates.index(truth) if truth in profile.candidates else ELSEWHERE
    record = replace(record_of_profile(profile, contest.request.topic), truth=position)
    return ScoredRow(profile, truth, record, contest.rule.name, contest.options, contest.request.item)


def _reads_as_choice(profile: Profile) -> bool:
    try:
        check_readable(profile, "choice", BASELINE)
    except InvalidInput:
        return False
    return True
