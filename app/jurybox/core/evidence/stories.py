"""The comparison of sources' titles, to find copies of one article and reports of one story.

Every pair of titles is compared at once, as matrices.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA, Postfix, Prefix
from rapidfuzz.process import cdist

from jurybox.core.evidence.spans import DateSpan
from jurybox.core.evidence.titles import Title

NEAR_IDENTICAL = 0.8
"""The share of all the stems of two titles that must be in both, for them to be near-identical."""
EXTENDED = 0.7
"""The share of a title's stems that a shorter title must have to be a copy, where that has no other stems."""
SAME_STORY = 0.5
"""The share of a title's stems, on average, that must be in the other, for two published within a day."""
FEWEST_SHARED_STEMS = 3
_SHORTEST_MISSPELT_WORD = 5

Pairs = NDArray[np.bool_]
"""A square matrix that says, for each pair of titles, whether something holds of that pair."""
Counts = NDArray[np.int32]


class Likeness(NamedTuple):
    """The pairs of titles that are near-identical, and the pairs that tell the same story."""

    near_identical: Pairs
    same_story: Pairs


def compare_titles(titles: Sequence[Title], dates: Sequence[DateSpan | None]) -> Likeness:
    """Find the pairs of titles that are near-identical or tell the same story, given when each appeared.

    However alike their words, titles that differ in a figure, a name, a negation or a direction are never matched.
    """
    stems = [set(title.stems) for title in titles]
    shared, sizes = _overlaps(stems, stems), _sizes(stems)
    together, smaller = np.add.outer(sizes, sizes), np.minimum.outer(sizes, sizes)
    figures = [title.figures for title in titles]
    shared_figures, figure_counts = _overlaps(figures, figures), _sizes(figures)
    # One title may leave out a figure that the other gives, but each may not have one of its own.
    compatible = (shared_figures == np.minimum.outer(figure_counts, figure_counts)) & _agree_in_polarity(titles)
    misspelt = _one_typo_apart(titles)
    compatible &= ~_name_different_things(titles, stems) & (misspelt | ~_differ_only_in_subject(titles))

    alike = (shared >= NEAR_IDENTICAL * (together - shared)) | misspelt
    extended = (shared == smaller) & (shared > FEWEST_SHARED_STEMS) & (shared >= EXTENDED * (together - smaller))
    near_identical = (alike & np.equal.outer(figure_counts, figure_counts)) | extended | _one_is_cut_short(titles)

    in_common = shared + shared_figures
    related = 2 * in_common >= SAME_STORY * (together + np.add.outer(figure_counts, figure_counts))
    same_story = _within_a_day(dates) & related & (in_common >= FEWEST_SHARED_STEMS) & (shared > 1)
    return Likeness(compatible & near_identical, compatible & same_story)


def _sizes(collections: Sequence[Collection[Hashable]]) -> Counts:
    """Return the length of each collection, as an array."""
    return np.array([len(members) for members in collections], dtype=np.int32)


def _overlaps(rows: Sequence[Collection[Hashable]], columns: Sequence[Collection[Hashable]]) -> Counts:
    """Return a matrix of how many members each set in `rows` shares with each set in `columns`.

    Each row's set must be a subset of the column's set at the same index.
    """
    counts = Counter(member for members in columns for member in members)
    places = {member: place for place, member in enumerate(m for m, count in counts.items() if count > 1)}

    def membership_matrix(sets: Sequence[Collection[Hashable]]) -> NDArray[np.float32]:
        """Return a 0-or-1 matrix with a row for each set, and a column for each member that several sets share."""
        matrix = np.zeros((len(sets), len(places)), dtype=np.float32)
        matrix.flat[[row * len(places) + places[m] for row, held in enumerate(sets) for m in held if m in places]] = 1
        return matrix

    held = membership_matrix(columns)
    return ((held if rows is columns else membership_matrix(rows)) @ held.T).astype(np.int32)


def _agree_in_polarity(titles: Sequence[Title]) -> Pairs:
    """Mark the pairs of titles that are both negated or both not, and do not speak of opposite directions."""
    negated = np.array([title.polarity.is_negated for title in titles])
    directions = np.array([title.polarity.direction for title in titles], dtype=np.int8)
    pairs: Pairs = np.equal.outer(negated, negated) & (np.multiply.outer(directions, directions) >= 0)
    return pairs


def _name_different_things(titles: Sequence[Title], stems: Sequence[set[str]]) -> Pairs:
    """Mark the pairs of titles in which each has a proper name that the other does not mention."""
    names = [title.names for title in titles]
    if not any(names):
        return np.zeros((len(titles), len(titles)), dtype=np.bool_)
    has_own = _overlaps(names, stems) < _sizes(names)[:, np.newaxis]
    return has_own & has_own.T


def _differ_only_in_subject(titles: Sequence[Title]) -> Pairs:
    """Mark the pairs of titles that are the same but for the first word, and so say one thing of two subjects.

    A first word has a capital in any case, so `Title.names` never includes it.
    """
    sequences = _numbered_stems(titles)
    heads = _sizes(sequences)[:, np.newaxis] - cdist(sequences, sequences, scorer=Postfix.similarity)
    is_subject = (heads > 0) & (heads <= np.array([title.subject_length for title in titles])[:, np.newaxis])
    pairs: Pairs = is_subject & is_subject.T
    return pairs


def _one_is_cut_short(titles: Sequence[Title]) -> Pairs:
    """Mark the pairs of titles in which one ends in an ellipsis, and the other begins with all of it."""
    pairs = np.zeros((len(titles), len(titles)), dtype=np.bool_)
    if cut := [
        row for row, title in enumerate(titles) if title.is_cut_short and len(title.stems) >= FEWEST_SHARED_STEMS
    ]:
        sequences = _numbered_stems(titles)
        openings = [sequences[row] for row in cut]
        pairs[cut] = cdist(openings, sequences, scorer=Prefix.similarity) == _sizes(openings)[:, np.newaxis]
    return pairs | pairs.T


def _numbered_stems(titles: Sequence[Title]) -> list[list[int]]:
    """Return each title as a list of integers, with one integer for each distinct stem."""
    numbers: dict[str, int] = {}
    return [[numbers.setdefault(stem, len(numbers)) for stem in title.stems] for title in titles]


def _one_typo_apart(titles: Sequence[Title]) -> Pairs:
    """Mark the pairs of titles that differ by at most one typing error, in a long word.

    So "container" matches "contianer", but "Iran" does not match "Iraq".
    """
    long_words = [" ".join(t for t in title.stems if len(t) >= _SHORTEST_MISSPELT_WORD) for title in titles]
    outlines: dict[tuple[str, ...], int] = {}
    outline_of = [
        outlines.setdefault(tuple(t if len(t) < _SHORTEST_MISSPELT_WORD else "" for t in title.stems), len(outlines))
        for title in titles
    ]
    has_context = np.array([len(title.stems) >= FEWEST_SHARED_STEMS for title in titles])
    slips = cdist(long_words, long_words, scorer=OSA.distance, score_cutoff=1)
    pairs: Pairs = (slips <= 1) & np.equal.outer(outline_of, outline_of) & has_context
    return pairs


def _within_a_day(dates: Sequence[DateSpan | None]) -> Pairs:
    """Mark the pairs of dates that are single days, at most one day apart.

    Two that are both written 03/04/2025 count, since they agree on either reading.
    """
    ends = [
        (day.first.toordinal(), day.latest_end.toordinal()) if day and day.readings else (np.nan,) * 2 for day in dates
    ]
    earliest, latest = (np.abs(np.subtract.outer(days, days)) <= 1 for days in np.array(ends, dtype=np.float32).T)
    pairs: Pairs = earliest & latest
    return pairs
