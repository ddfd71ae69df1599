"""Measures how well people agree with each other, and whether the panel agrees with them as well as they do.

The panel is compared with single people's own answers, and never with an outcome, which those people helped to make.
Only the first two people of an item are used. A third is often asked only where those differ, and may see their
answers, so that every pair with the third in it would be biased.
"""

from math import sqrt
from typing import NamedTuple

import numpy as np

from jurybox.core.jury.report.annotator_notes import describe, verdict_of, with_worse_criteria
from jurybox.core.jury.report.grades import interval_alpha
from jurybox.core.jury.report.shapes import AnnotatorFigures, Annotators, CriterionAnnotators
from jurybox.core.record.arrays import Floats, Indices, starts_of, total_by
from jurybox.core.record.blocks import blocks
from jurybox.core.record.panel_record import NONE, PanelRecord
from jurybox.core.record.vote_shares import grade_moments, has_unreadable_ballots
from jurybox.core.stats.chance import stratify
from jurybox.core.stats.credit import plurality_winners
from jurybox.core.stats.folds import units
from jurybox.core.stats.intervals import Z_ONE_SIDED, Interval, student
from jurybox.core.stats.representative import is_unlike_the_rest
from jurybox.core.stats.sampling import Design

_STEP_OF_A_GRADE = 0.25
"""The size of one mistake in a grade, as a share of the scale: a point on a five-point scale."""


class Agreements(NamedTuple):
    """How well answers agree on each item that two people have answered.

    Two labels agree by 1 or 0. Two grades agree by 1 less their distance as a share of the scale.
    """

    between_people: Floats
    with_panel: Floats
    """The panel's mean agreement with each of the two people, or NaN where it has no answer that can be compared."""


def annotators_report(record: PanelRecord) -> Annotators:
    """Return the report's section on people: the figures of all items, and of each criterion if there are several."""
    criterion, names = record.elections.criterion, record.names.criteria
    answered = np.unique(criterion[record.annotations.election]).tolist()
    criteria = [
        CriterionAnnotators(criterion=None if at == NONE else names[at], **_figures(record.take(criterion == at)))
        for at in (answered if len(answered) > 1 else ())
    ]
    figures = _figures(record)
    figures["note"] = with_worse_criteria(figures["note"], criteria)
    return Annotators(**figures, criteria=criteria)


def agreements_in(record: PanelRecord) -> Agreements:
    """Measure the agreements in a record whose every election has two or more annotations.

    The panel's answer is its plurality, of which a k-way tie gives each winner 1/k, or else its mean grade. A
    calibration is not used, since it has learned from these people.
    """
    answers, columns = record.annotations, record.elections
    first, second = _blind_pairs(record)
    width, grade = columns.high - columns.low, answers.grade
    is_graded, mean_grade = ~np.isnan(width), grade_moments(record)[0]
    credit = _plurality_credits_by_annotation(record)
    of_choices = np.where(has_unreadable_ballots(record), np.nan, (credit[first] + credit[second]) / 2)
    of_grades = 1 - (np.abs(mean_grade - grade[first]) + np.abs(mean_grade - grade[second])) / (2 * width)
    return Agreements(
        np.where(
            is_graded, 1 - np.abs(grade[first] - grade[second]) / width, answers.name[first] == answers.name[second]
        ),
        np.where(is_graded, of_grades, of_choices),
    )


def difference_interval(differences: Floats, unit: Indices, step: float) -> Interval:
    """Return Student's 95% interval for the mean of one or more differences, which come in independent units.

    As in `Gain`, a few mistakes of the size `step` are imagined, so that a short run with none does not pass for
    certainty. They count for more as far as the items of a unit move together.
    """
    design, mean = Design(np.ones(len(differences)), unit), float(differences.mean())
    totals = design.by_unit(differences - mean) / len(differences)
    if (count := len(totals)) < 2:
        return -1.0, 1.0
    imagined = Z_ONE_SIDED * step / design.effective_size(differences - mean)
    variance = float(totals @ totals) * count / (count - 1) + imagined**2
    reach = student(count - 1) * sqrt(variance)
    return max(mean - reach, -1.0), min(mean + reach, 1.0)


def _figures(record: PanelRecord) -> AnnotatorFigures:
    """Return the figures of the people who answered a record's items, with the verdict and its sentences."""
    is_shared = np.bincount(record.annotations.election, minlength=len(record)) > 1
    shared = record.take(is_shared)
    between_people, with_panel = agreements_in(shared)
    is_compared, is_graded = ~np.isnan(with_panel), ~np.isnan(shared.elections.low)
    differences, unit = (with_panel - between_people)[is_compared], units(shared)[is_compared]
    step = _STEP_OF_A_GRADE if is_graded.all() else 1.0
    figures = AnnotatorFigures(
        people=len(np.unique(record.annotations.person)),
        items=len(shared),
        graded=int(is_graded.sum()),
        agreement=float(between_people.mean()) if len(shared) else None,
        alpha=_alpha(shared),
        conflicts=int(record.elections.is_conflict.sum()),
        panel_agreement=float(with_panel[is_compared].mean()) if len(differences) else None,
        panel_minus_person=float(differences.mean()) if len(differences) else None,
        panel_minus_person_interval=difference_interval(differences, unit, step) if len(differences) else None,
        verdict="too_early",
        note="",
    )
    figures["verdict"] = verdict_of(figures, len(differences), len(np.unique(unit)))
    figures["note"] = describe(figures, is_typical=not is_unlike_the_rest(record, is_shared))
    return figures


def _blind_pairs(record: PanelRecord) -> tuple[Indices, Indices]:
    """Return the rows in `annotations` of each election's first two answers, which nobody's answer led to.

    A file may list its people in another order than they were asked. That matters where further people were asked only
    about disputes, and it shows: two people mostly agree, and three never do. The first two are then taken to have
    differed, so the second is the first answer that differs. Where such a file is in order, that changes nothing.
    """
    election, name = record.annotations.election, record.annotations.name
    people = np.bincount(election, minlength=len(record))
    first = starts_of(people)[:-1]
    dissenters = np.flatnonzero(name != name[first][election])
    disputed, first_dissenter = np.unique(election[dissenters], return_index=True)
    is_disputed, has_labels = np.isin(np.arange(len(record)), disputed), np.isnan(record.elections.low)
    of_two, of_more = is_disputed[has_labels & (people == 2)], is_disputed[has_labels & (people > 2)]
    second = first + 1
    if of_more.all() and 2 * of_two.sum() < len(of_two):
        second[disputed] = dissenters[first_dissenter]
    return first, second


def _plurality_credits_by_annotation(record: PanelRecord) -> Floats:
    """Return the credit that the judges' plurality would earn if each annotation were the outcome."""
    won = np.zeros(len(record.candidate_names))
    for block in blocks(record):
        winners = plurality_winners(block.totals)
        rows = record.candidate_starts[block.elections, None] + np.arange(block.candidates)
        won[rows] = winners / winners.sum(axis=1, keepdims=True)
    election, _, candidate, _, _ = record.annotations
    credits = np.zeros(len(election))
    credits[candidate >= 0] = won[(record.candidate_starts[election] + candidate)[candidate >= 0]]
    return credits


def _alpha(record: PanelRecord) -> float | None:
    """Return Krippendorff's alpha of all the annotations, in a record whose every election has two or more.

    It is nominal for labels and interval for grades. With both, it is the mean of the two, weighted by their items.
    """
    is_graded = ~np.isnan(record.elections.low)
    labels, grades = record.take(~is_graded), record.take(is_graded)
    election, columns = grades.annotations.election, grades.elections
    shares = (grades.annotations.grade - columns.low[election]) / (columns.high - columns.low)[election]
    both = (_nominal_alpha(labels), len(labels)), (interval_alpha(election, shares), len(grades))
    known = [(alpha, items) for alpha, items in both if alpha is not None]
    return sum(alpha * items for alpha, items in known) / sum(items for _, items in known) if known else None


def _nominal_alpha(record: PanelRecord) -> float | None:
    """Return 1 − observed / expected disagreement among labels, with chance taken as it is for the judges' votes."""
    election, _, candidate, name, _ = record.annotations
    stratum, is_by_position = stratify(record)
    category = np.where(is_by_position[election], candidate, name)
    expected = _disagreement(stratum[election], category)
    return 1 - _disagreement(election, category) / expected if expected else None


def _disagreement(pool: Indices, category: Indices) -> float:
    """Return the sum over pools of (n² − Σ n_c²) / (n − 1), for a pool of n answers of which n_c are in category c."""
    (pool_of_camp, _), camps = np.unique([pool, category], axis=1, return_counts=True)
    answers, squares = (total_by(pool_of_camp, values, 0) for values in (camps, camps**2))
    return float(((answers**2 - squares) / np.maximum(answers - 1, 1)).sum())
