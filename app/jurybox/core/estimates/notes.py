"""Writes the notes that a reader needs in order to interpret an estimate."""

from collections.abc import Iterator, Mapping

import numpy as np

from jurybox.core.estimates.correction import effective_units
from jurybox.core.estimates.parts import SystemEstimate
from jurybox.core.estimates.recall import FEWEST_OF_A_LABEL
from jurybox.core.record.fairness import FEWEST_OUTCOMES
from jurybox.core.voting.names import counted

_MOST_NAMED = 20
_FEW_GROUPS = 10


def outcome_notes(
    overall: SystemEstimate, systems: Mapping[str, SystemEstimate], favoured: str | None
) -> Iterator[str]:
    """Yield notes on the outcomes behind an estimate: where they are too few, uneven, skipped or out of date.

    `favoured` is a system that has more than its share of the overall estimate's outcomes.
    """
    figures = overall.figures
    if overall.examples and not overall.span:
        yield from _notes_on_examples(overall, systems)
        return
    if not any(part.figures["fair"] for part in (overall, *systems.values())):
        yield (
            "There are no fair outcomes, such as a person's labels on a random sample, so this is only what the "
            "judges say. Judges are often all too harsh or all too lenient, and more votes would not reveal that. "
            f"Label {FEWEST_OUTCOMES} or more items, drawn at random."
        )
        return
    if not overall.span:
        more = overall.outcomes_lacking()
        yield f"There are too few outcomes to correct the overall figure. It needs {more}, from items chosen at random."
    if favoured is not None:
        yield (
            f"The outcomes do not look like a random sample: they favour {favoured}, so the overall estimate may be "
            f"biased. Label {FEWEST_OUTCOMES} or more items of every system, drawn at random."
        )
    if overall.span and (groups := effective_units(overall.units)) < _FEW_GROUPS:
        yield (
            "Intervals are rough, because the items' groups are so few or so unequal in size that they count as only "
            f"{groups:.0f} independent observations."
        )
    yield from _notes_on_skipped(overall, systems)
    if uncovered := max(figures["uncovered"], sum(part.figures["uncovered"] for part in systems.values())):
        yield (
            f"Estimates leave out {counted(uncovered, 'item')} that had no chance of being labelled. That happens when "
            "an item is added after the labelling, for example."
        )
    if lacking := [f"{name} needs {part.outcomes_lacking()}" for name, part in systems.items() if not part.span]:
        more = f", and {len(lacking) - _MOST_NAMED:,} others need more too" if len(lacking) > _MOST_NAMED else ""
        yield (
            "To correct a system's figure, a person must label some of that system's items, chosen at random: "
            f"{', '.join(lacking[:_MOST_NAMED])}{more}."
        )


def _notes_on_skipped(overall: SystemEstimate, systems: Mapping[str, SystemEstimate]) -> Iterator[str]:
    """Yield notes on the items whose extremes the intervals span: those that a sample passed over, and the blanks."""
    parts = [overall], systems.values()
    if skipped := max(sum(part.figures["skipped"] - part.blanks for part in each) for each in parts):
        yield (
            f"People skipped {counted(skipped, 'sampled item')}. The intervals are widened to cover any "
            "outcome that a skipped item might have."
        )
    if blanks := max(sum(part.blanks for part in each) for each in parts):
        yield (
            f"The intervals allow for any possible answer on the {counted(blanks, 'unlabelled item')}. To narrow the "
            "intervals, label every item. If you chose the labelled items at random, you can instead pass "
            "`chosen_by=random`, or `--chosen-by random` on the command line."
        )


def _notes_on_examples(overall: SystemEstimate, systems: Mapping[str, SystemEstimate]) -> Iterator[str]:
    """Yield notes on an estimate whose outcomes are examples that were chosen by outcome."""
    needs = f"{FEWEST_OUTCOMES} examples, with at least {FEWEST_OF_A_LABEL} of every label"
    if not overall.rests_on_examples:
        yield (
            f"Examples that were chosen by outcome can correct only a label's share, and that needs {needs}. Label "
            "more examples, or label a random `measure` sample."
        )
        return
    yield (
        f"The estimate is corrected by how the judges vote on each label, in the {overall.examples:,} examples that "
        "were chosen by outcome. The correction holds only if those examples are typical of their labels, and are "
        "not just the clearest cases."
    )
    if lacking := sum(part.figures["interval"] is None for part in systems.values()):
        yield (
            f"Each system's estimate needs its own {needs}. That leaves {counted(lacking, 'system')} without an "
            "estimate."
        )


def pairing_notes(systems: Mapping[str, SystemEstimate], versus: str) -> Iterator[str]:
    """Yield a note where some systems were not judged on the same groups as `versus`, so are not wholly paired."""
    base = np.unique(systems[versus].units)
    compared = [part for part in systems.values() if part.span and systems[versus].span]
    if apart := sum(not np.array_equal(np.unique(part.units), base) for part in compared):
        yield (
            f"Differences are paired by `group`. {versus} and {counted(apart, 'other system')} were not judged on "
            "exactly the same groups, so those differences are not wholly paired, and may only show that one system "
            "had easier items."
        )
