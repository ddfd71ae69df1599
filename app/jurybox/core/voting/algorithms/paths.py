"""Widest paths through the majority graph, which Schulze's rule and ranked pairs both rest on."""

from typing import TYPE_CHECKING

from jurybox.core.voting.pairwise import Matrix

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Strengths = NDArray[np.int32]


def victory_strengths(margins: Matrix) -> "Strengths":
    """Each victory's rank among the margins, from 1, and 0 elsewhere: the same order, in numbers that fit an array."""
    import numpy as np

    victories = sorted({margin for row in margins for margin in row if margin > 0})
    ranks = {margin: rank for rank, margin in enumerate(victories, 1)}
    return np.array([[ranks.get(margin, 0) for margin in row] for row in margins], dtype=np.int32)


def widest_paths(strengths: "Strengths") -> "Strengths":
    """For each a and b, the greatest strength that the weakest link of a path from a to b can have (Floyd-Warshall)."""
    import numpy as np

    widest = strengths.copy()
    for via in range(len(widest)):
        np.maximum(widest, np.minimum(widest[:, via, None], widest[via]), out=widest)
    return widest
