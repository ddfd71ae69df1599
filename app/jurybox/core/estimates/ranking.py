"""Builds the leaderboard: ratings by the judges, beside ratings by the outcomes."""

from collections.abc import Iterator
from math import log

import numpy as np

from jurybox.core.errors import InvalidInput
from jurybox.core.estimates.battles import Battles, battles_in
from jurybox.core.estimates.bradley_terry import fit_strengths
from jurybox.core.estimates.quantities import position_in
from jurybox.core.estimates.shapes import Leaderboard, Rating, Standing
from jurybox.core.record.arrays import Flags, Floats
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.stats.fairness_notes import fairness_notes
from jurybox.core.stats.intervals import RISK, student
from jurybox.core.stats.sampling import Design
from jurybox.core.voting.names import counted

MOST_SYSTEMS = 1_000
FEWEST_OUTCOMES = 10

_MEAN = 1000
_POINTS = 400 / log(10)
_FEW_UNITS = 10
_MOST_NAMED = 8


class _Ratings:
    """The ratings of the systems that fought in some battles."""

    def __init__(self, battles: Battles, kept: Flags, score: Floats, design: Design) -> None:
        present, sides = np.unique(np.concatenate([battles.first[kept], battles.second[kept]]), return_inverse=True)
        if len(present) > MOST_SYSTEMS:
            message = (
                f"A leaderboard holds at most {MOST_SYSTEMS:,} systems, and these battles have {len(present):,}. If "
                "the candidates are responses, give each one an `author` that names its system."
            )
            raise InvalidInput.at((), message)
        self.names = [battles.systems[at] for at in present]
        self._comparisons, design = np.bincount(sides), design[battles.election[kept]]
        first, second = np.split(sides, 2)
        self._fit = fit_strengths(first, second, score[kept], design, len(present))
        unit = np.arange(len(first)) if design.units is None else design.units
        own, sizes = np.unique(np.tile(unit, 2).astype(np.int64) * len(present) + sides, return_counts=True)
        # Each system's effective number of groups (Kish), which one large group brings down.
        self._units = self._comparisons**2 / np.bincount(own % len(present), sizes**2)

    def rating(self, at: int) -> Rating:
        """Return one system's rating, with its interval and its number of comparisons."""
        rating = _MEAN + _POINTS * float(self._fit.values[at])
        reach = _POINTS * student(max(self._units[at] - 1, 1)) * float(np.sqrt(self._fit.covariance[at, at]))
        return Rating(comparisons=int(self._comparisons[at]), rating=rating, interval=(rating - reach, rating + reach))

    def ranks(self, at: int) -> tuple[int, int]:
        """Return the best and the worst rank that a system may have.

        It ranks below those that are clearly better and above those clearly worse, all tested at once.
        """
        fit, rivals = self._fit, len(self.names) - 1
        variance = np.maximum(fit.covariance[at, at] + fit.covariance.diagonal() - 2 * fit.covariance[at], 0)
        reach = student(max(self._units[at] - 1, 1), RISK / rivals) * np.sqrt(variance)
        lead = np.where(fit.league == fit.league[at], fit.values[at] - fit.values, 0)
        return 1 + int((lead < -reach).sum()), len(self.names) - int((lead > reach).sum())

    def notes(self, by: str) -> Iterator[str]:
        """Yield notes on systems that never lost or never won, and on sets of systems that never met. `by` names the
        source.
        """
        fit = self._fit
        for flags, verb, end in ((fit.unbeaten, "lost to", "upper"), (fit.winless, "beat", "lower")):
            if flags.any():
                yield (
                    f"By {by}, {self._names_of(flags)} never {verb} any other system, so the battles set no {end} "
                    "limit on the rating. One imagined draw was added for each system, to keep the ratings finite."
                )
        if leagues := int(fit.league.max()):
            sets = "; ".join(self._names_of(fit.league == league) for league in range(min(leagues + 1, _MOST_NAMED)))
            yield (
                f"By {by}, the systems fall into {leagues + 1:,} sets that never met: {sets}. Each set has a mean "
                f"rating of {_MEAN}, and ratings cannot be compared between sets."
            )

    def notes_on_few_comparisons(self) -> Iterator[str]:
        """Yield a note that names the systems with too few independent comparisons for a sure interval."""
        if (flags := self._units < _FEW_UNITS).any():
            names = self._names_of(flags)
            yield f"Intervals are rough for {names}: each has under {_FEW_UNITS} independent comparisons."

    def _names_of(self, flags: Flags) -> str:
        """List the first few of the flagged systems for a note, and say how many more there are."""
        names = [name for name, flag in zip(self.names, flags, strict=True) if flag]
        more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
        return ", ".join(names[:_MOST_NAMED]) + more


def leaderboard(record: PanelRecord, criterion: str | None = None) -> Leaderboard:
    """Rate and rank the systems by the judges' pairwise verdicts, beside their ratings by the fair outcomes.

    The leaderboard has no systems where no election is pairwise. With a `criterion`, only its battles count.

    Raises:
        InvalidInput: There are too many systems, or there is no such criterion.
    """
    record = record.latest_versions()
    if criterion is not None:
        position_in("criterion", criterion, record.names.criteria, record.elections.criterion)
        record = record.narrowed(criterion=criterion)
    battles, design = battles_in(record), Design.of(record)
    if not (is_judged := ~np.isnan(battles.judged)).any():
        note = (
            "No election is pairwise, so there is nothing to rank. A pairwise election has `comparisons`, or exactly "
            "two candidates that each have an `author`."
        )
        return Leaderboard(systems=[], notes=[note])
    judged = _Ratings(battles, is_judged, battles.judged, Design(np.ones(len(record)), design.units))
    notes = [
        "The judges' intervals show what ratings and ranks the judges would give on many more comparisons. They do "
        "not allow for the judges' biases. Only the ratings by outcomes are free of those biases.",
        *judged.notes("the judges"),
        *judged.notes_on_few_comparisons(),
    ]
    if (criteria := len(np.unique(record.elections.criterion[battles.election]))) > 1:
        notes.append(f"The battles of {criteria:,} criteria are pooled. Give a `criterion` to rate the systems on one.")
    by_outcomes: dict[str, Rating] = {}
    if (is_fair := ~np.isnan(battles.outcome) & record.elections.fair[battles.election]).any():
        table = _Ratings(battles, is_fair, battles.outcome, design)
        ratings = {name: table.rating(at) for at, name in enumerate(table.names)}
        by_outcomes = {name: rating for name, rating in ratings.items() if rating["comparisons"] >= FEWEST_OUTCOMES}
        notes += table.notes("the outcomes") if by_outcomes else ()
        if by_outcomes and table.names != judged.names:
            notes.append(
                "The outcomes rate other systems than the judges do. Each set of ratings has its own mean of "
                f"{_MEAN}, so the two cannot be compared directly."
            )
    if lacking := len(set(judged.names) - set(by_outcomes)):
        notes.append(
            f"A rating by outcomes needs {FEWEST_OUTCOMES} fair outcomes for the system. That leaves "
            f"{counted(lacking, 'system')} without one."
        )
    if by_outcomes and (skipped := int(record.elections.skipped[np.unique(battles.election)].sum())):
        notes.append(f"People skipped {counted(skipped, 'sampled item')}, which ratings by outcomes leave out.")
    standings: list[Standing] = [
        {"system": name, **judged.rating(at), "rank_interval": judged.ranks(at), "by_outcomes": by_outcomes.get(name)}
        for at, name in enumerate(judged.names)
    ]
    standings.sort(key=lambda standing: -round(standing["rating"], 6))
    return Leaderboard(systems=standings, notes=[*notes, *fairness_notes(record)])
