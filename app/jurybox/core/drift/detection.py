"""Finds the judges that have changed, and tells them from the judges that only sit beside a changed one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from jurybox.core.drift.change_point import FEWEST_BALLOTS, ChangePoint, ElectionLayout, find_change
from jurybox.core.drift.known_changes import known_drift
from jurybox.core.drift.onset import onset_at
from jurybox.core.drift.shapes import Drift, is_slight_agreement
from jurybox.core.drift.signals import MOST_PEERS, JudgeSignals, WatchedSeries
from jurybox.core.record.arrays import Indices
from jurybox.core.record.panel_record import PanelRecord
from jurybox.core.stats.folds import units
from jurybox.core.stats.representative import measurable

WINDOW = 4_000
"""The search reads this many elections from each side of the calibration or, with none, twice as many of the latest."""

_RISK = 1e-4
"""The risk of a false alarm in one test of one signal, over all judges. It is tiny because a panel is tested endlessly.
"""
_MOST_STRATA = 200
_SMALLEST_STRATUM = 20
_MOST_BLAMED = 5
_CONFIRMING = 1_000
"""A drift is checked again with each peer left out, and may then take this many times the usual risk."""
_OWN_LEAD = 1.5

SeriesSource = Callable[[int, Sequence[int]], Iterable[WatchedSeries]]
"""A method of `JudgeSignals`, which takes a judge and its peers and yields the series to test."""


class _ScoredDrift(NamedTuple):
    evidence: float
    drift: Drift


def find_drift(record: PanelRecord, calibrated_at: float | None = None) -> list[Drift]:
    """Return the judges' changes since the calibration or, with none, within the record, sorted by voter."""
    found = list(known_drift(record, calibrated_at, 2 * WINDOW))
    record, baseline = _window(measurable(record), calibrated_at)
    if baseline < len(record):
        found += [*_DriftSearch(record, baseline).changes(), *_served_model_changes(record, baseline)]
    return sorted(found, key=lambda drift: (drift["voter"], drift["signal"]))


def _window(record: PanelRecord, calibrated_at: float | None) -> tuple[PanelRecord, int]:
    """Return the elections to search, in the order in which they were asked, and how many precede the calibration."""
    order = np.argsort(record.elections.time, kind="stable")
    if calibrated_at is None:
        return record.take(order[-2 * WINDOW :]), 0
    before, after = np.split(order, [np.count_nonzero(record.elections.time <= calibrated_at)])
    return record.take(np.concatenate([before[-WINDOW:], after[-WINDOW:]])), min(len(before), WINDOW)


class _DriftSearch:
    """Tests the series of every judge in a record, and decides which judges have changed."""

    def __init__(self, record: PanelRecord, baseline: int) -> None:
        self._record, self._signals = record, JudgeSignals(record)
        unit = np.unique(units(record), return_inverse=True)[1] if record.names.groups else None
        self._layout = ElectionLayout(_strata(record), unit, baseline)
        self._judges = range(len(self._signals.voters))

    def changes(self) -> Iterator[Drift]:
        """Yield every drift that the judges' votes show.

        A changed judge makes its peers look changed too. So the most clearly changed judge is set aside, and the rest
        are tested again without it, until none shows a change.
        """
        signals, blamed = self._signals, list[int]()
        for watch in (signals.leanings, signals.agreements):
            while len(blamed) < _MOST_BLAMED and (culprits := self._most_clearly_changed(watch, blamed)):
                blamed += culprits
        for judge in self._judges:
            # Two judges that have only each other are both named for their agreement.
            peers = self._peers(judge, blamed) or self._peers(judge, [])
            watches = (signals.leanings, signals.agreements) if judge in blamed else ()
            found = [
                each.drift for watch in (*watches, signals.results) for each in self._drifts_of(watch, judge, peers)
            ]
            # A new lean changes whom it sides with, which says nothing more unless its agreement has moved.
            yield from [drift for drift in found if not is_slight_agreement(drift)] or found

    def _most_clearly_changed(self, watch: SeriesSource, blamed: Sequence[int]) -> list[int]:
        """Return the judge, not yet blamed, with the strongest evidence of a change, or all that tie for that."""
        evidence = {}
        for judge in (judge for judge in self._judges if judge not in blamed):
            peers = self._peers(judge, blamed)
            if (findings := self._drifts_of(watch, judge, peers)) and self._holds_without_any_one_peer(
                watch, judge, peers
            ):
                evidence[judge] = max(finding.evidence for finding in findings)
        return [judge for judge, its in evidence.items() if np.isclose(its, max(evidence.values()))]

    def _holds_without_any_one_peer(self, watch: SeriesSource, judge: int, peers: Sequence[int]) -> bool:
        """Return whether the judge's change remains whichever peer is left out. If not, it is that peer's change."""
        rests = ([peer for peer in peers if peer != absent] for absent in peers[:MOST_PEERS])
        return len(peers) < 2 or all(self._drifts_of(watch, judge, rest, _CONFIRMING * _RISK) for rest in rests)

    def _peers(self, judge: int, blamed: Sequence[int]) -> list[int]:
        """Return the other judges, except those that are already blamed for a change."""
        return [peer for peer in self._judges if peer != judge and peer not in blamed]

    def _drifts_of(
        self, watch: SeriesSource, judge: int, peers: Sequence[int], risk: float = _RISK
    ) -> list[_ScoredDrift]:
        """Test the series that `watch` gives for one judge, and return the strongest drift of each signal.

        Where two labels have equal evidence, the one that the judge now gives more often is reported.
        """
        voter, found = self._record.names.voters[self._signals.voters[judge]], []
        for watched in watch(judge, peers):
            change = find_change(watched.series, self._layout, risk * watched.share_of_risk / len(self._judges))
            if change and (watched.is_relative or _has_moved_itself(watched, change)):
                drift = Drift(
                    voter=voter,
                    signal=watched.signal,
                    **onset_at(self._record, watched.series.elections[change.at]),
                    before=float(watched.shown[: change.at].mean()),
                    after=float(watched.shown[change.at :].mean()),
                    label=watched.label,
                    criterion=None,
                )
                found.append(_ScoredDrift(change.evidence, drift))
        found.sort(key=lambda each: (round(each.evidence, 6), float(each.drift["after"]) > float(each.drift["before"])))
        return list({finding.drift["signal"]: finding for finding in found}.values())


def _has_moved_itself(watched: WatchedSeries, change: ChangePoint) -> bool:
    """Return whether the judge's own figure has moved clearly further than its peers' figure.

    Where only the items have changed, the two move about as far.
    """
    own, peers = (
        np.square(values[change.at :].mean(axis=0) - values[: change.at].mean(axis=0)).mean() ** 0.5
        for values in (watched.series.values, watched.series.peers)
    )
    return bool(own > _OWN_LEAD * peers)


def _strata(record: PanelRecord) -> Indices:
    """Return each election's stratum: one for each common pair of a topic and a criterion, and 0 for all the rest."""
    columns = record.elections
    pair = (columns.topic.astype(np.int64) + 1) * (len(record.names.criteria) + 1) + columns.criterion + 1
    _, stratum, sizes = np.unique(pair, return_inverse=True, return_counts=True)
    common = np.argsort(-sizes, kind="stable")[:_MOST_STRATA]
    common = common[sizes[common] >= _SMALLEST_STRATUM]
    numbers = np.zeros(len(sizes), np.int64)
    numbers[common] = 1 + np.arange(len(common))
    return numbers[stratum]


def _served_model_changes(record: PanelRecord, baseline: int) -> Iterator[Drift]:
    """Yield a drift for each judge whose endpoint began, after the baseline, to serve a model that is new to it."""
    seat, model = record.served_models
    voter, names = record.seats.voter[seat], record.names
    for at in np.unique(voter[voter > 0]):
        models, elections = model[voter == at], record.seat_election[seat[voter == at]]
        first = int((models == models[-1]).argmax())
        # A router's two names that have always taken turns are no change.
        is_new = first >= FEWEST_BALLOTS or (first and (models[first:] == models[-1]).all())
        if is_new and elections[first] >= baseline:
            yield Drift(
                voter=names.voters[at],
                signal="served_model",
                **onset_at(record, elections[first]),
                before=names.served_models[models[first - 1]],
                after=names.served_models[models[-1]],
                label=None,
                criterion=None,
            )
