"""Rules that scored the very same, as a dozen do on single choices. People see them as one row or bar."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from jurybox.core.rule_comparison import RuleScore


class Twins(NamedTuple):
    """Rules that scored the very same: the first one's score, and the names of the others."""

    score: RuleScore
    others: list[str]


def as_twins(results: Sequence[RuleScore]) -> list[Twins]:
    """Group the rules whose figures are identical, keeping their order. A rule that learns always stands alone."""
    alike: dict[object, list[RuleScore]] = defaultdict(list)
    for score in results:
        figures = score["accuracy"], *score["interval"], score["tie_rate"], score["no_winner_rate"]
        alike[score["rule"] if score["learned"] else figures].append(score)
    return [Twins(first, [other["rule"] for other in others]) for first, *others in alike.values()]
