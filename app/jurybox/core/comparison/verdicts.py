"""Decides whether a new system is worse than a base system, on each criterion and overall."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import isfinite

import numpy as np

from jurybox.core.comparison.common_judges import common_judges
from jurybox.core.comparison.differences import Differences
from jurybox.core.comparison.notes import criterion_notes, note_prefix
from jurybox.core.comparison.outages import refuse_verdict_by_outage
from jurybox.core.comparison.pairing import ItemOf, pair_items
from jurybox.core.comparison.shapes import ComparisonVerdict, CriterionComparison, SystemComparison, settles, verdict_of
from jurybox.core.errors import Fault, InvalidInput, Suggestion, quote
from jurybox.core.estimates.quantities import Quantity, position_in, values_of
from jurybox.core.record.blank_responses import AnsweredItem
from jurybox.core.record.fairness import FEWEST_OUTCOMES
from jurybox.core.record.panel_record import NONE, PanelRecord
from jurybox.core.stats.credit import TIE_TOLERANCE
from jurybox.core.stats.intervals import RISK
from jurybox.core.tasks import Task
from jurybox.core.tasks.vocabulary import Vocabulary
from jurybox.core.voting import Item
from jurybox.core.voting.names import counted, listed

FEWEST_PAIRS = 20
MOST_UNANSWERED = 0.2

_DIRECTION_ONLY = (
    "The mean vote comes from the judges alone, and assumes that they treat both systems alike. It can show which "
    "system is better, but the real gap may be larger or smaller."
)


@dataclass(frozen=True, slots=True)
class ComparisonOptions:
    """What counts as worse, in a comparison of two systems."""

    margin: float = 0.0
    """How much worse the new system may be: as a share for labels, and in points for grades."""
    label: str | None = None
    """The good label. By default it is the first of the task's labels, or else `pass`."""
    task: Task | None = None

    def __post_init__(self) -> None:
        if not (isfinite(self.margin) and self.margin >= 0):
            raise InvalidInput.at(["margin"], f"Expected a number that is 0 or more, not {self.margin:g}.")


def compare_systems(
    record: PanelRecord,
    base: str,
    new: str,
    options: ComparisonOptions,
    item_of: ItemOf = lambda _: AnsweredItem(Item()),
    on_refusal: Callable[[Fault], object] | None = None,
) -> SystemComparison:
    """Compare two systems of a record, on each criterion that the base was judged on.

    Each criterion's intervals take an equal part of the 5% risk (Bonferroni's correction). Without `item_of`, items are
    paired by the record's own groups, and numbered in place of their ids.

    With `on_refusal`, a criterion that cannot be compared is left out, and that function is called with the reason.
    Such a reason is then raised only where no criterion is left.

    Raises:
        InvalidInput: A system or the good label is unknown, or a criterion has too few pairs or too many items
            that are unanswered or unjudged.
    """
    record = record.latest_versions()
    system, names = record.elections.system, record.names.systems
    base_number = position_in("system", base, names, system, "base")
    new_number = position_in("system", new, names, system, "new")
    if base_number == new_number:
        raise InvalidInput.at(["new"], "The base and the new system are the same.")
    record = record.take(np.isin(system, (base_number, new_number)))
    criterion = record.elections.criterion
    compared = np.unique(criterion[record.elections.system == base_number]).tolist()
    comparable: list[Differences] = []
    refusals: list[Fault] = []
    for number in compared:
        try:
            comparable.append(_differences_on(record.take(criterion == number), base_number, options, item_of))
        except InvalidInput as error:
            refusals += error.faults
    if refusals and not (on_refusal and comparable):
        raise InvalidInput(refusals[:1])
    if on_refusal:
        for refusal in refusals:
            on_refusal(refusal)
    criteria, notes = [], [_DIRECTION_ONLY]
    for differences in (replace(each, risk=RISK / len(comparable)) for each in comparable):
        criteria.append(_compare_criterion(differences, names[base_number], names[new_number], options.margin))
        notes += criterion_notes(differences, criteria[-1], options.margin)
    if options.label is not None and not any(_is_label(options.label, each["label"]) for each in criteria):
        raise InvalidInput.at(["label"], f"No criterion has the label {quote(options.label)}.")
    if len(criteria) > 1:
        notes.append(
            f"Testing {len(criteria)} criteria gives more chances of a false alarm than testing one. The intervals are "
            "widened to make up for that."
        )
    if left_out := len(np.unique(criterion)) - len(compared):
        notes.append(f"Criteria that only the new system was judged on ({left_out}) are left out.")
    if any(each["corrected"] is None for each in criteria):
        notes.append(
            f"To measure the size of a change, have a person label at least {FEWEST_OUTCOMES} random items of each "
            "system and criterion. On the command line, add the labels with `--outcomes FILE --chosen-by random`."
        )
    verdicts = {each["verdict"] for each in criteria}
    verdict: ComparisonVerdict = "worse" if "worse" in verdicts else "better" if "better" in verdicts else "unclear"
    return SystemComparison(verdict=verdict, criteria=criteria, notes=notes)


def _differences_on(record: PanelRecord, base: int, options: ComparisonOptions, item_of: ItemOf) -> Differences:
    """Pair a record of two systems and one criterion, or raise InvalidInput where they cannot be compared on it."""
    criterion = int(record.elections.criterion[0])
    quantity = _good_quantity(record, None if criterion == NONE else record.names.criteria[criterion], options)
    values = values_of(record, quantity)
    pairs = pair_items(record, values.vote, base, item_of)
    judges = common_judges(record, pairs)
    if judges.one_sided.any():
        votes = values_of(record.with_seats(~judges.one_sided), quantity).vote
        for pair in pairs:
            pair.revote(votes)
    differences = Differences(record, quantity, values, pairs, judges, RISK)
    _refuse_incomparable(differences, options.margin)
    refuse_verdict_by_outage(differences, options.margin)
    return differences


def _good_quantity(record: PanelRecord, criterion: str | None, options: ComparisonOptions) -> Quantity:
    """Return what a better system has more of, on a record of one criterion: the mean grade, or a label's share."""
    is_graded = ~np.isnan(record.elections.low)
    if is_graded.all():
        return Quantity(criterion=criterion)
    if is_graded.any():
        raise InvalidInput.at((), f"{note_prefix(criterion)}Some items have grades and others have labels.")
    labels = [record.names.candidates[at] for at in np.unique(record.candidate_names)]
    declared = options.task and options.task.criterion(criterion)
    vocabulary = Vocabulary(labels, declared.aliases if declared else None)
    for word in (options.label, declared.labels[0] if declared and declared.labels else "pass"):
        if word is not None and (label := vocabulary.label_of(word)):
            return Quantity(label, criterion)
    message = (
        f"{note_prefix(criterion)}Nothing says which label is the good one. The votes have {listed(labels) or 'none'}."
    )
    raise InvalidInput.at((), message, Suggestion.of("To name it", label="LABEL"))


def _is_label(word: str, label: str | None) -> bool:
    """Tell whether a word is a spelling of the label, which is None for grades."""
    return label is not None and Vocabulary([label]).label_of(word) is not None


def _refuse_incomparable(differences: Differences, margin: float) -> None:
    """Raise InvalidInput for too few pairs, too many unanswered items, or a margin that no share could pass."""
    where = note_prefix(differences.quantity.criterion)
    if (complete := sum(pair.is_complete for pair in differences.pairs)) < FEWEST_PAIRS:
        advice = _advice(
            differences,
            "Check that both systems give a question the same id. If your items have a `group`, that must match.",
        )
        raise InvalidInput.at(
            (),
            f"{where}The systems have {counted(complete, 'pair')} with votes, and a comparison needs at least "
            f"{FEWEST_PAIRS}.{advice}",
        )
    unanswered = sum(pair.new.unanswered for pair in differences.base_pairs)
    items = unanswered + sum(len(pair.new.votes) for pair in differences.base_pairs)
    if unanswered > MOST_UNANSWERED * items:
        message = (
            f"{where}For {unanswered:,} of the base's {items:,} items, the new system's answer is blank, missing or "
            "without votes."
        )
        advice = _advice(differences, "If you dropped some items on purpose, drop them from the base too.")
        raise InvalidInput.at((), f"{message} That is over a fifth, which is too many for a comparison.{advice}")
    if margin >= 1 and differences.quantity.label is not None:
        raise InvalidInput.at(
            ["margin"], f"For labels the margin is a share, such as 0.02 for two percentage points, not {margin:g}."
        )


def _advice(differences: Differences, if_absent: str) -> str:
    """Return advice on each cause of too few answers, after a space. `if_absent` is for items of only one system."""
    answers = [each for pair in differences.pairs for each in (pair.base, pair.new)]
    unjudged = sum(each.unjudged for each in answers)
    causes = [
        (len(differences.pairs) < FEWEST_PAIRS, "Add more questions."),
        (unjudged, f"Every judge failed on {counted(unjudged, 'response')}, so run the judges again."),
        (any(each.absent for each in answers), if_absent),
    ]
    return "".join(f" {sentence}" for applies, sentence in causes if applies)


def _compare_criterion(differences: Differences, base: str, new: str, margin: float) -> CriterionComparison:
    """Return one criterion's differences, its verdict, and the pairs that changed."""
    corrected, outcomes_needed = differences.corrected(base, new)
    changes = differences.changes_by_name
    complete = sum(pair.is_complete for pair in differences.pairs)
    return CriterionComparison(
        criterion=differences.quantity.criterion,
        label=differences.quantity.label,
        pairs=complete,
        unpaired=len(differences.pairs) - complete,
        verdict=verdict_of(corrected if corrected and settles(corrected, margin) else differences.judged, margin),
        judged=differences.judged,
        corrected=corrected,
        outcomes_needed=outcomes_needed,
        worse_items=[name for change, name in sorted(changes) if change < -TIE_TOLERANCE],
        better_items=[name for change, name in sorted(changes, key=lambda each: -each[0]) if change > TIE_TOLERANCE],
    )
