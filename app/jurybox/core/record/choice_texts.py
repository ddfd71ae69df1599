"""Identifies an ensemble's choices by their texts, where a panel offers the same choices for its items.

An ensemble votes in letters. With `choices: [pass, fail]` on every item, the letters hide that the panel has two
labels.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from jurybox.core.record.arrays import Indices
from jurybox.core.record.observation import Observation
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.voting.names import fold

_NO_TEXTS = 0


def offers_of(observations: Sequence[Observation]) -> Indices:
    """Return a hash for each election, which is equal where the same texts were offered, in any order."""
    return np.array(
        [_hash_choices(each.choice_texts) if each.choice_texts else _NO_TEXTS for each in observations], np.int64
    )


def with_choices_named(record: PanelRecord, texts: Indices, offers: Indices) -> PanelRecord:
    """Replace letters by their texts, in each criterion where most of the lettered elections make the same offer.

    `texts` is parallel to `record.candidate_names`. It takes most elections and not all, so that one stray question
    cannot take a panel's labels away.
    """
    elections = record.elections
    lettered = np.flatnonzero(elections.lettered)
    asked = list(zip(elections.criterion[lettered].tolist(), offers[lettered].tolist(), strict=True))
    sizes, times = Counter(criterion for criterion, _ in asked), Counter(asked)
    is_named = np.zeros(len(record), bool)
    is_named[lettered] = [pair[1] != _NO_TEXTS and 2 * times[pair] > sizes[pair[0]] for pair in asked]
    candidate_names = np.where(np.repeat(is_named, elections.candidates), texts, record.candidate_names)
    election, candidate, name = record.given_answers()
    is_renamed = is_named[election] & (candidate >= 0)
    name[is_renamed] = texts[(record.candidate_starts[election] + candidate)[is_renamed]]
    elections = elections._replace(lettered=elections.lettered & ~is_named)
    return replace(record, elections=elections, candidate_names=candidate_names).with_given_answers(candidate, name)


@lru_cache(maxsize=256)
def _hash_choices(texts: tuple[str, ...]) -> int:
    """Return a hash of the texts that an election offered as choices, ignoring their order and case."""
    return hash(frozenset(map(fold, texts)))
