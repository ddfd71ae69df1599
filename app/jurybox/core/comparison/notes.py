"""Writes the notes that a reader needs in order to interpret a comparison on one criterion."""

from collections.abc import Iterator

from jurybox.core.comparison.differences import Differences
from jurybox.core.comparison.shapes import CriterionComparison, settles, verdict_of
from jurybox.core.errors import quote
from jurybox.core.voting.names import counted


def criterion_notes(differences: Differences, found: CriterionComparison, margin: float) -> list[str]:
    """Return notes on how missing answers and missing votes were counted, and on what gave the verdict."""
    notes = *_on_missing_answers(differences), *_on_missing_votes(differences), *_on_the_verdict(found, margin)
    return [note_prefix(found["criterion"]) + note for note in notes]


def note_prefix(criterion: str | None) -> str:
    """Return the words that begin a message about a criterion, which are none where it has no name."""
    return "" if criterion is None else f"On {quote(criterion)}: "


def _on_missing_answers(differences: Differences) -> Iterator[str]:
    """Yield notes on the items that one of the systems did not answer."""
    unanswered = {
        "The new system": sum(pair.new.unanswered for pair in differences.base_pairs),
        "The base": sum(pair.base.unanswered - pair.base.absent for pair in differences.pairs),
    }
    for system, items in unanswered.items():
        if items:
            lack = f"{system} has {counted(items, 'item')} whose answer is blank, missing or without votes."
            yield f"{lack} Each counts as the worst possible answer."
    if added := sum(pair.base.absent for pair in differences.pairs):
        yield (
            f"The new system has {counted(added, 'item')} that the base lacks. Extra items never improve the new "
            "system's result."
        )


def _on_missing_votes(differences: Differences) -> Iterator[str]:
    """Yield notes on the judges that voted on only one system's answer to a question."""
    if left_out := int(differences.judges.one_sided.sum()):
        yield (
            "Some judges voted on only one of the two answers to a question, for example because a call failed. To be "
            f"fair to both systems, the comparison leaves out {counted(left_out, 'such vote')}."
        )
    if questions := differences.judges.questions_without:
        yield (
            f"On {counted(questions, 'question')}, the two systems had no judge in common. A difference there may "
            "come from the judges, and not from the systems."
        )


def _on_the_verdict(found: CriterionComparison, margin: float) -> Iterator[str]:
    """Yield a note on whether the verdict comes from the outcomes, the judges' votes or both."""
    if (corrected := found["corrected"]) is None:
        return
    if found["verdict"] != (by_judges := verdict_of(found["judged"], margin)):
        yield f"The outcomes give the verdict. By the judges alone it would be {by_judges}."
    elif found["verdict"] != "unclear" and not settles(corrected, margin):
        yield "The verdict comes from the judges' votes alone. The outcomes are too few to confirm it."
    elif found["verdict"] != "unclear":
        yield "The mean vote and the corrected figure lead to the same verdict."
