"""Decides whether a panel is as good as a person, and says so in plain words."""

from jurybox.core.jury.report.shapes import AnnotatorFigures, CriterionAnnotators, PersonVerdict
from jurybox.core.record.fairness import FEWEST_OUTCOMES
from jurybox.core.record.groups import FEWEST_GROUPS
from jurybox.core.voting.names import counted, listed

_MARGIN_OF_LABELS = 0.05
_MARGIN_OF_GRADES = 0.025
"""How far behind a person a panel may be, and still be as good. On a scale from 1 to 5 this is a tenth of a point."""
_LOW_ALPHA = 0.4

_VERDICTS: dict[PersonVerdict, str] = {
    "better": "The panel agrees with a person more often than two people agree with each other.",
    "as_good": "The panel is as good as a person, to within {margin:g} percentage points.",
    "worse": "The panel is not as good as a person. Two people agree with each other more often than with the panel.",
    "too_early": "It is too early to tell whether the panel is as good as a person.",
}


def verdict_of(figures: AnnotatorFigures, compared: int, groups: int) -> PersonVerdict:
    """Return the verdict that the interval of `panel_minus_person` gives, on so many items in so many groups.

    The panel is as good as a person where the interval holds 0, and rules out that it is behind by the margin.
    """
    interval = figures["panel_minus_person_interval"]
    if interval is None or compared < FEWEST_OUTCOMES or groups < FEWEST_GROUPS:
        return "too_early"
    low, high = interval
    return "better" if low > 0 else "worse" if high < 0 else "as_good" if low > -_margin(figures) else "too_early"


def describe(figures: AnnotatorFigures, *, is_typical: bool) -> str:
    """Return the verdict as a sentence, followed by what it rests on or lacks, and by any reason to doubt it."""
    sentences = [_VERDICTS[figures["verdict"]].format(margin=100 * _margin(figures))]
    if not figures["items"]:
        return f"{sentences[0]} To find out, have two people answer the same items, each on their own."
    if figures["panel_minus_person"] is None:
        return f"{sentences[0]} The judges gave no label or grade for the items that two people have answered."
    sentences.append(
        f"On {counted(figures['items'], 'item')}, the agreement between the panel and a person is "
        f"{figures['panel_agreement']:.1%}. Between two people, it is {figures['agreement']:.1%}."
    )
    if figures["verdict"] == "too_early":
        sentences.append("Have two people answer more items.")
    elif (alpha := figures["alpha"]) is not None and alpha < _LOW_ALPHA and figures["verdict"] != "worse":
        sentences.append(
            f"That is a low bar, since the people agree little beyond chance: their alpha is {alpha:z.2f}."
        )
    if not is_typical:
        sentences.append(
            "The judges' votes on these items are unlike their votes on the rest, so this may not hold for other items."
        )
    return " ".join(sentences)


def with_worse_criteria(note: str, criteria: list[CriterionAnnotators]) -> str:
    """Return the note on all items, led by a sentence that names any criterion on which the panel is `worse`."""
    worse = [each["criterion"] for each in criteria if each["verdict"] == "worse"]
    if not worse:
        return note
    named = [name for name in worse if name is not None]
    where = [f"the {'criteria' if named[1:] else 'criterion'} {listed(named)}"] if named else []
    where += ["the items that have no criterion"] if None in worse else []
    return (
        f"The panel is not as good as a person on {', or on '.join(where)}. "
        f"Over all criteria together, {note[0].lower()}{note[1:]}"
    )


def _margin(figures: AnnotatorFigures) -> float:
    """Return the margin for these items, which is the narrower one where any of them is graded."""
    return _MARGIN_OF_GRADES if figures["graded"] else _MARGIN_OF_LABELS
