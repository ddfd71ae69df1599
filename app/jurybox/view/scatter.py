"""A chart of a rate against a cost, with the positions that the terminal and the pages both draw."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil, floor, log, log10
from typing import NamedTuple

from jurybox.core.stats.intervals import Interval

_SLACK = 1.3  # the ratio by which the axis of costs passes its outermost points
_MOST_TICKS = 9


class Point(NamedTuple):
    """One way of deciding, with its cost and its rate."""

    name: str
    cost: float
    rate: float
    interval: Interval | None = None


@dataclass
class Scatter:
    """A curve of points, single points to compare it with, and one that sums those up. Costs are on a log scale.

    A position runs from 0 at the left or the top to 1 at the right or the bottom.
    """

    cost_title: str
    rate_title: str
    curve_title: str
    curve: Sequence[Point]
    singles_title: str
    singles: Sequence[Point]
    total: Point

    def x(self, cost: float) -> float:
        """Return how far across a cost lies. A cost of nothing is drawn at the left edge."""
        low, high = self._cost_range
        return (log(max(cost, low)) - log(low)) / (log(high) - log(low))

    def y(self, rate: float) -> float:
        """Return how far down a rate lies."""
        top, bottom = self.rate_ticks[-1], self.rate_ticks[0]
        return (top - rate) / (top - bottom)

    @cached_property
    def cost_ticks(self) -> list[float]:
        """The round costs at which the axis is marked."""
        low, high = self._cost_range
        powers = range(floor(log10(low)), ceil(log10(high)) + 1)
        for digits in (1, 2, 5), (1, 3), (1,):
            ticks = [tick for power in powers for digit in digits if low <= (tick := float(f"{digit}e{power}")) <= high]
            if len(ticks) <= _MOST_TICKS:
                break
        return ticks[:: ceil(len(ticks) / _MOST_TICKS)] if ticks else [self.total.cost]

    @cached_property
    def rate_ticks(self) -> list[float]:
        """The round rates at which the axis is marked, from the lowest to the highest."""
        rates = [point.rate for point in self._points] + [end for point in self.curve for end in point.interval or ()]
        low, high = round(100 * min(rates), 6), round(100 * max(rates), 6)
        step = next(step for step in (1, 2, 5, 10, 20) if high - low <= 6 * step)
        last = max(ceil(high / step), 1)
        return [tick * step / 100 for tick in range(min(floor(low / step), last - 1), last + 1)]

    @property
    def _points(self) -> list[Point]:
        """Return all the chart's points: the curve's, the single ones and the total."""
        return [*self.curve, *self.singles, self.total]

    @cached_property
    def _cost_range(self) -> tuple[float, float]:
        """Return the ends of the cost axis, which lie a little beyond the lowest and highest non-zero costs."""
        costs = [point.cost for point in self._points if point.cost] or [1.0]
        return min(costs) / _SLACK, max(costs) * _SLACK
