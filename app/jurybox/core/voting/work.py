"""Limits the work that a search or a whole request may take.

The limits count steps, never time, so that a request has the same fate on every machine.
"""

from collections.abc import Iterator, Sequence

from jurybox.core.errors import InvalidInput, Loc
from jurybox.core.voting.limits import spelt_limit

_GOLDEN_RATIO = 1.618033988749895
_SHARE_BEFORE_A_FORECAST = 0.03


class WorkLimitExceeded(InvalidInput):
    """The input is valid, but an exact answer would take too long."""


class WorkBudget:
    """A limit on the steps that a search may take. A step is roughly a tenth of a microsecond.

    Steps are also charged to the enclosing budget, `within`, if there is one. `loc` and `refusal` are the location and
    the message of the error that is raised once the steps run out.
    """

    def __init__(self, steps: int, loc: Loc, refusal: str, within: "WorkBudget | None" = None) -> None:
        self._within = within
        self._left = steps
        self._loc = loc
        self._refusal = refusal

    def spend(self, steps: int) -> None:
        """Charge steps to this budget and to the enclosing one, or raise WorkLimitExceeded if too few are left.

        Call it before doing the work: steps that are refused here are not charged to the enclosing budget.
        """
        self._left -= steps
        if self._left < 0:
            raise WorkLimitExceeded.at(self._loc, self._refusal)
        if self._within is not None:
            self._within.spend(steps)


class RequestBudget(WorkBudget):
    """The limit on all the work that one request may cause.

    Running out raises a plain InvalidInput. Rules answer a `WorkLimitExceeded` with a lesser result, and an election's
    result must not depend on what else was in its batch.
    """

    def __init__(self, steps: int) -> None:
        self._limit = spelt_limit(steps, "work")
        refusal = f"The request needs more steps of work than the limit of {self._limit}. Send less in one request."
        super().__init__(steps, (), refusal)
        self._steps = self._unpromised = steps

    def spend(self, steps: int) -> None:
        """Charge steps to the request, or raise InvalidInput if that passes its limit."""
        self._left -= steps
        self._refuse_below_zero(self._left)

    def expect(self, steps: int) -> None:
        """Note work that is sure to come, so that a request which cannot finish is refused before it starts."""
        self._unpromised -= steps
        self._refuse_below_zero(self._unpromised)

    def paced(self, expected: Sequence[int]) -> Iterator[int]:
        """Yield the positions of a batch's elections in the order to count them, refusing a hopeless batch early.

        `expected` holds the steps that each election is sure to take. A search's length is known only afterwards, so
        the elections done so far forecast the rest. The order is scattered, to make them a fair sample, and the longest
        is left out, so that one hard election does not condemn its batch.
        """
        searched = longest = 0
        for done, position in enumerate(sorted(range(len(expected)), key=lambda at: at * _GOLDEN_RATIO % 1)):
            if (sample := searched - longest) > _SHARE_BEFORE_A_FORECAST * self._steps:
                forecast = searched + sample * (len(expected) - done) // (done - 1)
                if forecast > self._unpromised:
                    raise InvalidInput.at(
                        (),
                        f"Going by {done:,} of its {len(expected):,} elections, the batch needs more steps of work "
                        f"than the limit of {self._limit}. Send smaller batches.",
                    )
            left = self._left
            yield position
            search = max(0, left - self._left - expected[position])
            searched, longest = searched + search, max(longest, search)

    def _refuse_below_zero(self, steps: int) -> None:
        """Raise InvalidInput for passing the work limit if the number of steps left is negative."""
        if steps < 0:
            raise InvalidInput.at((), self._refusal)


def branch_budget(rule: str, steps: int, within: WorkBudget | None) -> WorkBudget:
    """Return a budget for following every branch of a rule's internal ties, whose error suggests following only one."""
    return WorkBudget(
        steps,
        ("options", "internal_ties"),
        f"Trying every way of breaking the ties in '{rule}' exceeds its work limit. Set "
        "options.internal_ties to 'lexicographic' or 'random' to try only one.",
        within,
    )
