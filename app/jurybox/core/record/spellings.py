"""Gives each label, system and criterion of a record one spelling, so that no figure depends on how it was typed."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from jurybox.core.record.arrays import Flags, Indices, rows_owned_by
from jurybox.core.record.observation import ELSEWHERE
from jurybox.core.record.panel_record import NONE, PanelRecord
from jurybox.core.tasks.vocabulary import MOST_LABELS, are_booleans, digested_label_keys
from jurybox.core.voting.names import best_spelling, fold
from jurybox.core.voting.stand_ins import is_stand_in, spelling_digest

_MOST_NAMES = 1_000
"""A criterion with more candidates than this holds free text, whose answers are never compared across items."""


def with_one_spelling(record: PanelRecord) -> PanelRecord:
    """Return the record with each of its labels, systems, criteria, authors and people under its commonest spelling."""
    names, elections = record.names, record.elections
    systems, system = _merge_spellings(names.systems, elections.system)
    criteria, criterion = _merge_spellings(names.criteria, elections.criterion)
    authors, author = _merge_spellings(names.authors, record.facts.author)
    people, person = _merge_spellings(names.people, record.annotations.person)
    record = replace(
        record,
        names=names._replace(systems=systems, criteria=criteria, authors=authors, people=people),
        annotations=record.annotations._replace(person=person),
        elections=elections._replace(system=system, criterion=criterion),
        facts=record.facts._replace(author=author),
    )
    return _with_joined_labels(_with_stand_ins_joined(record))


def _with_stand_ins_joined(record: PanelRecord) -> PanelRecord:
    """Replace each stand-in by its text, where another election of the record still has that very text."""
    names = record.names.candidates
    if not any(map(is_stand_in, names)):
        return record
    digests = list(map(spelling_digest, names))
    texts = {digest: name for digest, name in zip(digests, names, strict=True) if not is_stand_in(name)}
    spelt = [texts.get(digest, name) for digest, name in zip(digests, names, strict=True)]
    kept = sorted(set(spelt))
    place, (_, answer, answer_name) = _positions(spelt, kept), record.given_answers()
    return replace(
        record.with_given_answers(answer, place[answer_name]),
        names=record.names._replace(candidates=kept),
        candidate_names=place[record.candidate_names],
    )


def _merge_spellings(names: list[str], column: Indices) -> tuple[list[str], Indices]:
    """Merge the names that differ only in case or Unicode form, and renumber their column."""
    keys = list(map(fold, names))
    if len(set(keys)) == len(keys):
        return names, column
    spelt = _commonest_spellings(names, keys, np.bincount(column[column != NONE], minlength=len(names)))
    kept = sorted(set(spelt))
    return kept, _positions(spelt, kept)[column]


def _with_joined_labels(record: PanelRecord) -> PanelRecord:
    """Merge the candidates' names that are one label by `label_keys`, in the candidates, outcomes and annotations."""
    names, elections = record.names.candidates, record.elections
    if len(names) > _MOST_NAMES and not record.names.criteria:
        return record
    if len(names) <= _MOST_NAMES and len(set(_keys(names, as_booleans=True))) == len(names):
        return record
    owner = np.repeat(np.arange(len(record)), elections.candidates)
    election, answer, answer_name = record.given_answers()
    named = np.flatnonzero(answer_name != NONE)
    used = np.concatenate([record.candidate_names, answer_name[named]])
    criterion = elections.criterion[np.concatenate([owner, election[named]])].astype(np.int64) + 1
    pairs, pair_of_use, times = np.unique(criterion * len(names) + used, return_inverse=True, return_counts=True)
    spellings = [names[name] for name in (pairs % len(names)).tolist()]
    keys, is_boolean = _keys_by_criterion(spellings, pairs // len(names))
    choose = _best_label if len(spellings) <= 2 * MOST_LABELS else _best_answer
    labels = _commonest_spellings(spellings, keys, times, choose)
    kept = sorted({*labels, *spellings})
    as_written, joined = (_positions(each, kept)[pair_of_use] for each in (spellings, labels))
    # An election that told two spellings apart, as `matching: exact` does, keeps both.
    _, place, sharers = np.unique(owner * len(kept) + joined[: len(owner)], return_inverse=True, return_counts=True)
    candidates = np.where(sharers[place] > 1, as_written[: len(owner)], joined[: len(owner)])

    answer_name[named] = joined[len(owner) :]
    # An outcome `1` that no ballot spelt that way is still the candidate `True`.
    stray = np.flatnonzero(answer == ELSEWHERE)
    row, of_stray = rows_owned_by(owner, election[stray])
    is_meant = (candidates[row] == answer_name[stray[of_stray]]) & is_boolean[pair_of_use[row]]
    answer[stray[of_stray[is_meant]]] = (row - record.candidate_starts[owner[row]])[is_meant]
    answer_name[answer >= 0] = candidates[(record.candidate_starts[election] + answer)[answer >= 0]]

    in_use = np.unique(np.concatenate([candidates, answer_name[named]]))
    answer_name[named] = np.searchsorted(in_use, answer_name[named])
    return replace(
        record.with_given_answers(answer, answer_name),
        names=record.names._replace(candidates=[kept[at] for at in in_use.tolist()]),
        candidate_names=np.searchsorted(in_use, candidates).astype(np.int32),
    )


def _keys_by_criterion(spellings: list[str], criterion: Indices) -> tuple[list[str], Flags]:
    """Return the key of each spelling among those of its criterion, and whether those are all booleans."""
    keys, is_boolean = [], []
    for places in np.split(np.arange(len(spellings)), np.flatnonzero(np.diff(criterion)) + 1):
        own = [spellings[at] for at in places.tolist()]
        has_labels = len(own) <= _MOST_NAMES
        has_booleans = has_labels and are_booleans(own)
        keys += _keys(own, as_booleans=has_booleans) if has_labels else [f"free text {name}" for name in own]
        is_boolean += [has_booleans] * len(own)
    return keys, np.array(is_boolean, bool)


def _keys(names: Sequence[str], *, as_booleans: bool) -> list[str]:
    """Return each name's key as a label. Only with `as_booleans` do `yes`, `y` and `1` get the key of `true`."""
    if as_booleans:
        return [digested_label_keys([name])[0] for name in names]
    return digested_label_keys([*names, "other"])[:-1]


def _best_label(uses: Mapping[str, int]) -> str:
    """Choose among the spellings of a label, given their counts. A stand-in is chosen only where all are stand-ins."""
    return best_spelling({name: times for name, times in uses.items() if not is_stand_in(name)} or uses)


def _best_answer(uses: Mapping[str, int]) -> str:
    """Choose the commonest spelling of one of many answers. Digests settle a tie, as they can after an erasure."""
    return min(uses, key=lambda name: (-uses[name], spelling_digest(name))) if len(uses) > 1 else next(iter(uses))


def _commonest_spellings(
    spellings: Sequence[str],
    keys: Sequence[str],
    times: Indices,
    choose: Callable[[Mapping[str, int]], str] = best_spelling,
) -> list[str]:
    """Return, for each spelling, the most used spelling with the same key. `times` counts the uses of each."""
    uses: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for spelling, key, count in zip(spellings, keys, times.tolist(), strict=True):
        uses[key][spelling] += count
    best = {key: choose(counts) for key, counts in uses.items()}
    return [best[key] for key in keys]


def _positions(names: Sequence[str], ordered: Sequence[str]) -> Indices:
    """Return each name's position in `ordered`. A final `NONE` is appended, so indexing by `NONE` gives `NONE`."""
    position = {name: at for at, name in enumerate(ordered)}
    return np.array([*map(position.__getitem__, names), NONE], np.int32)
