"""Counts each row by a real rule, and marks its winners against the gold answer."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from jurybox.core.record.arrays import Floats
from jurybox.core.rule_comparison.rows import ScoredRow
from jurybox.core.stats.credit import credit
from jurybox.core.voting import InvalidInput, Rule, RuleContext, WorkLimitExceeded
from jurybox.core.voting.conversions import check_readable
from jurybox.core.voting.options import Options
from jurybox.core.voting.rule_api.axioms import Axiom
from jurybox.core.voting.votes import Choice


class RowMark(NamedTuple):
    """How one rule did on one row: whether its winners hold the outcome, and how many they are.

    A count that passed the rule's work limit was `refused`, and so has no winner.
    """

    holds_truth: bool
    winners: int
    refused: bool = False


NO_WINNER = RowMark(False, 0)


def credits_of(marks: Sequence[RowMark]) -> Floats:
    """Return the credit of each marked row: 1/k where the outcome is among k winners, and otherwise 0."""
    return credit(np.array([each.holds_truth for each in marks]), np.array([each.winners for each in marks]))


def mark(rule: Rule[Any], options: Options, row: ScoredRow) -> RowMark:
    """Count one row by a rule, and mark the winners against the row's outcome."""
    if not row.profile.votes:
        return NO_WINNER
    try:
        # A copy, so that the pairwise tallies that a rule leaves on a profile are not kept for every row.
        profile = rule.admit(replace(row.profile), options)
        winners = rule.decide(profile, RuleContext(options)).winners
        return RowMark(row.truth in winners, len(winners))
    except WorkLimitExceeded:
        return RowMark(False, 0, refused=True)


def objection(rule: Rule[Any], rows: Sequence[ScoredRow]) -> str | None:
    """Return why a rule that learns nothing cannot count all of these rows, or None where it can."""
    for row in rows:
        options = _options_for(rule, row)
        try:
            check_readable(row.profile, rule.reads, rule.name)
            if options is None:
                return "It needs options that only a caller can choose."
            rule.admit(row.profile, options)
        except InvalidInput as error:
            return error.faults[0].msg
    return None


def mark_all(rule: Rule[Any], rows: Sequence[ScoredRow], shapes: Sequence[Hashable | None]) -> Iterator[RowMark]:
    """Yield a rule's mark on each row.

    A rule that favours no voter and no candidate gives rows of one shape one mark, so it counts only the first.
    """
    is_impartial = rule.default_options is not None and {Axiom.ANONYMITY, Axiom.NEUTRALITY} <= {*rule.axioms}
    known: dict[Hashable, RowMark] = {}
    for row, shape in zip(rows, shapes, strict=True):
        if not is_impartial or shape is None or shape not in known:
            known[shape] = mark(rule, _options_for(rule, row) or row.options, row)
        yield known[shape]


def shape_of(row: ScoredRow) -> Hashable | None:
    """Return a key that is equal for rows of plain choices that differ only in the names of voters and candidates.

    A row with any other kind of ballot has None.
    """
    profile = row.profile
    support: dict[str, list[int]] = {name: [] for name in profile.candidates}
    for vote, weight in zip(profile.votes, profile.weights, strict=True):
        if not isinstance(vote, Choice):
            return None
        support[profile.candidates[vote.candidate]].append(weight)
    sides = sorted((name == row.truth, *sorted(weights)) for name, weights in support.items())
    return tuple(sides), profile.missing_weight, profile.unit


def _options_for(rule: Rule[Any], row: ScoredRow) -> Options | None:
    """Return a rule's default options. A rule that has none takes the election's, if that was held under it."""
    return rule.default_options or (row.options if row.rule == rule.name else None)
