"""Writes the sentences, shared by reports and estimates, that say how the labelled items were chosen."""

from collections.abc import Iterator

import numpy as np

from jurybox.core.record.fairness import Basis
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.stats.representative import is_unlike_the_rest
from jurybox.core.voting.names import counted

HOW_TO_SAY = (
    "If they were drawn at random, say `chosen_by=random` (`--chosen-by random` for a command). If they were picked by "
    "outcome, such as fifty good and fifty bad examples, say `chosen_by=outcome`. Otherwise, label a new random sample."
)


def fairness_notes(record: PanelRecord) -> Iterator[str]:
    """Yield notes on the outcomes that are not fair, and on those that are said to be random but do not look it."""
    counts = np.bincount(record.elections.basis, minlength=len(Basis)).tolist()
    if unknown := counts[Basis.UNKNOWN]:
        yield (
            f"Estimates and certificates leave out {counted(unknown, 'outcome')}, since it is not known "
            f"how the items were chosen for labelling. {HOW_TO_SAY}"
        )
    if selected := counts[Basis.SELECTED]:
        yield (
            f"These figures leave out {selected:,} of the outcomes, because their items were specially "
            "selected, or were sampled from only one system or criterion. The jury still learns from "
            "them."
        )
    if counts[Basis.RANDOM] and is_unlike_the_rest(record, record.elections.basis == Basis.RANDOM):
        yield (
            f"The {counted(counts[Basis.RANDOM], 'outcome')} that count as chosen at random do not look "
            "random: the votes on their items differ clearly from those on the rest. Every figure that "
            "uses them may be biased. Correct `chosen_by`, or label a `measure` sample."
        )
