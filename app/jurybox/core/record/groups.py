"""Finds the items that are not independent, where the caller gave no `group` or left some out.

The answers of several systems to one id are a group, and so are the versions of one item. Items with the same question
are a group too, unless that leaves too few groups for an interval, as a system prompt under the key `prompt` would.
"""

from collections.abc import Sequence

import numpy as np

from jurybox.core.record.arrays import Indices
from jurybox.core.record.observation import Observation
from jurybox.core.record.panel_record import NONE

FEWEST_GROUPS = 5
"""No interval rests on fewer independent groups than this."""

_NO_LINK = 0


def links_of(observations: Sequence[Observation]) -> Indices:
    """Return two hashes for each election: one of its id, and one of its question. Equal hashes link two elections."""
    ids = [
        _NO_LINK if item.item is None or item.group else hash((item.item, None if item.system else item.criterion))
        for item in [each.item for each in observations]
    ]
    questions = [hash(each.question) if each.question else _NO_LINK for each in observations]
    return np.array([ids, questions], np.int64).T


def with_linked_groups(names: list[str], group: Indices, links: Indices) -> tuple[list[str], Indices]:
    """Join the given groups and the linked elections. Return the groups' names, and each election's group.

    A group that nobody named has an empty name. An election that is in no group keeps `NONE`.
    """
    given = _pairs_sharing(group.astype(np.int64) - NONE)
    by_id, by_question = (_pairs_sharing(column) for column in links.T)
    unit = _components(len(group), given, by_id, by_question) if by_question.size else None
    if unit is None or unit.max() + 1 < FEWEST_GROUPS:
        if not by_id.size:
            return names, group
        unit = _components(len(group), given, by_id)
    is_grouped = (np.bincount(unit)[unit] > 1) | (group != NONE)
    _, first, number = np.unique(unit[is_grouped], return_index=True, return_inverse=True)
    joined = np.full(len(group), NONE, np.int32)
    joined[is_grouped] = number
    return ["" if at == NONE else names[at] for at in group[is_grouped][first].tolist()], joined


def _pairs_sharing(link: Indices) -> Indices:
    """Return pairs of positions, as two rows, that chain together all the elections with the same link."""
    linked = np.flatnonzero(link != _NO_LINK)
    order = linked[np.argsort(link[linked])]
    return np.stack([order[:-1], order[1:]])[:, link[order[:-1]] == link[order[1:]]]


def _components(elections: int, *pairs: Indices) -> Indices:
    """Return each election's connected component, in the graph whose edges are these pairs of elections.

    The components are numbered in the order of their first elections.
    """
    from scipy.sparse import coo_array  # Slow to import, and most records have no links.
    from scipy.sparse.csgraph import connected_components

    first, second = np.concatenate(pairs, axis=1)
    graph = coo_array((np.ones(len(first), bool), (first, second)), shape=(elections, elections))
    return np.asarray(connected_components(graph, directed=False)[1])
