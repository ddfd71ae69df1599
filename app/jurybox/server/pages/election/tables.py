"""Builds a result's standings, head-to-head matrix and rounds. With many candidates, the matrix shows the leaders."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from jurybox.core.voting import Result
from jurybox.server.pages.charts import Cell, Matrix
from jurybox.server.pages.text import clip, number

Pairwise = Mapping[str, Mapping[str, float]]

_IN_THE_MATRIX = 12
_ROUNDS = 8


class ScoreRow(NamedTuple):
    """One candidate's row in the standings."""

    name: str
    place: str
    """The candidate's place, such as `2` or `2=` for a tie. It is blank where the rule gives no order."""
    score: float | None


class RuleGroup(NamedTuple):
    """A set of winners, and the rules that elect exactly those."""

    winners: tuple[str, ...]
    rules: list[str]


def standings(result: Result) -> list[ScoreRow]:
    """Return the candidates, best first. The list is empty where the rule gives neither an order nor scores."""
    scores, found = result["scores"] or {}, list[ScoreRow]()
    for tier in result["tiers"] or ():
        place = f"{len(found) + 1}{'=' if len(tier) > 1 else ''}"
        found += [ScoreRow(name, place, scores.get(name)) for name in tier]
    # A runoff has no order, but those who lasted longest belong at the top.
    lasted = {
        name: (turn, votes)
        for turn, round in enumerate(result["details"].get("rounds") or ())
        for name, votes in round.get("scores", {}).items()
    }
    unplaced = scores.keys() - {standing.name for standing in found}
    rest = sorted(sorted(unplaced), key=lambda name: lasted.get(name, (0, scores[name] or 0)), reverse=True)
    return found + [ScoreRow(name, "", scores[name]) for name in rest]


def head_to_head(pairwise: Pairwise, order: Sequence[str]) -> Matrix:
    """Return the matrix of the leading candidates' duels, in this `order`, or if it is empty by rivals beaten."""

    def beaten(name: str) -> int:
        return sum([weight > pairwise[rival][name] for rival, weight in pairwise[name].items()])

    names = (order or sorted(pairwise, key=beaten, reverse=True))[:_IN_THE_MATRIX]
    rows = [[None if a == b else _duel(a, b, pairwise[a][b], pairwise[b][a]) for b in names] for a in names]
    return Matrix(names, rows, len(pairwise))


def runoff_rounds(rounds: Sequence[Mapping[str, Any]]) -> list[tuple[int, Mapping[str, Any]]]:
    """Return a runoff's first round and its last few, each with its number."""
    numbered = list(enumerate(rounds, 1))
    return numbered[:1] + numbered[1:][1 - _ROUNDS :]


def rules_by_winners(result: Result, winners_by_rule: Mapping[str, Sequence[str] | None]) -> list[RuleGroup]:
    """Group the rules by whom they elect. The largest group comes first, and rules that elect nobody come last."""
    rules = defaultdict(list)
    # The election's own rule keeps its real result, since an analysis leaves out `jury`, the quorum and the veto.
    for rule, winners in {**winners_by_rule, result["rule"]: result["winners"]}.items():
        if winners is not None:
            rules[tuple(winners)].append(rule)
    return sorted(map(RuleGroup._make, rules.items()), key=lambda group: (not group.winners, -len(group.rules)))


def _duel(a: str, b: str, pro: float, con: float) -> Cell:
    """Return the matrix cell for candidate `a` against `b`, where weight `pro` prefers `a` and `con` prefers `b`."""
    style, verb = ("won", "beats") if pro > con else ("lost", "loses to") if pro < con else ("drawn", "draws with")
    return Cell(number(pro), style, f"{clip(a, 60)} {verb} {clip(b, 60)}, {number(pro)} to {number(con)}")
