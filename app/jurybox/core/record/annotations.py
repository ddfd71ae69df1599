"""Derives an item's outcome from its annotations. The library and the server both do that here, and nowhere else."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction
from statistics import mean
from typing import NamedTuple

from jurybox.core.tasks.vocabulary import label_keys

Annotations = Mapping[str, str]
"""Each person's current answer to one item, spelt as `resolve_truth` spells it, in the order in which the people first
answered. The order matters, since only the first two people are compared with the panel."""

NO_ANNOTATIONS: Annotations = {}


class DerivedOutcome(NamedTuple):
    """What an item's annotations come to: an outcome, a conflict, or nothing where nobody has answered."""

    answer: str | None = None
    """The outcome, which is a label or a grade as text. It is None for a conflict."""
    shares: tuple[tuple[str, float], ...] = ()
    """Each answer of a conflict, with the share of the people who gave it. It is empty for anything else."""

    @property
    def is_conflict(self) -> bool:
        """Tell whether people have answered, and no answer has a majority."""
        return bool(self.shares)


def derive_outcome(
    answers: Iterable[str], last_word: str | None = None, *, is_graded: bool = False, candidates: Collection[str] = ()
) -> DerivedOutcome:
    """Return the outcome of an item from one answer for each person, or else the `last_word` if there is one.

    Grades give their mean, and never conflict. A label needs more than half of the people. So an even split is a
    conflict, and so is a plurality short of a majority, such as 2 to 1 to 1: half of those people say that it is wrong.

    Two spellings of one label are one answer, unless both are among the election's `candidates`.
    """
    answers = list(answers)
    if last_word is not None or not answers:
        return DerivedOutcome(last_word)
    if len(set(answers)) == 1:
        return DerivedOutcome(answers[0])
    if is_graded:
        grade = mean(map(Fraction, answers))
        return DerivedOutcome(str(grade.numerator if grade.denominator == 1 else float(grade)))
    people = Counter(_one_spelling_each(answers, candidates))
    ((leader, backers),) = people.most_common(1)
    if 2 * backers > len(answers):
        return DerivedOutcome(leader)
    return DerivedOutcome(None, tuple((answer, count / len(answers)) for answer, count in people.items()))


def _one_spelling_each(answers: list[str], candidates: Collection[str]) -> list[str]:
    """Return the answers with each one that is no candidate under the first spelling that its label was given."""
    first: dict[str, str] = {}
    return [
        answer if answer in candidates else first.setdefault(key, answer)
        for answer, key in zip(answers, label_keys(answers), strict=True)
    ]
