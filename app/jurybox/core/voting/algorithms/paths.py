"""Widest paths through the majority graph, which Schulze's rule and ranked pairs both rest on."""

from typing import TYPE_CHECKING

from jurybox.core.voting.pairwise import Matrix

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Strengths = NDArray[np.int32]


def victory_strengths(margins: Matrix) -> "Strengths":
    """Replace each winning margin by its rank among all of them, from 1 for the narrowest, and other margins by 0.

    The order of the victories is kept, in numbers that are small enough for a NumPy array.
    """
    import numpy as np

    victories = sorted({margin for row in margins for margin in row if margin > 0})
    ranks = {margin: rank for rank, margin in enumerate(victories, 1)}
    return np.array([[ranks.get(margin, 0) for margin in row] for row in margins], dtype=np.int32)


def widest_paths(strengths: "Strengths") -> "Strengths":
    """Return, for each a and b, the strength of the widest path from a to b, by the Floyd-Warshall algorithm.

    A path is as strong as its weakest link, and the widest path is the strongest one.
    """
    import numpy as np

    widest = strengths.copy()
    for via in range(len(widest)):
        np.maximum(widest, np.minimum(widest[:, via, None], widest[via]), out=widest)
    return widest
