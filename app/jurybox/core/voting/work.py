"""Work limits. They count steps, never time, so that a request has the same fate on every machine."""

from jurybox.core.errors import InvalidInput, Loc


class WorkLimitExceeded(InvalidInput):
    """The input is valid, but an exact answer would take too long."""


class Budget:
    """The steps that a search has left. A step is roughly a tenth of a microsecond.

    Steps are also charged to the budget that this one is `within`, if any.
    """

    def __init__(self, steps: int, loc: Loc, refusal: str, within: "Budget | None" = None) -> None:
        self._within = within
        self._left = steps
        self._loc = loc
        self._refusal = refusal

    def spend(self, steps: int) -> None:
        if self._within is not None:
            self._within.spend(steps)
        self._left -= steps
        if self._left < 0:
            raise WorkLimitExceeded.at(self._loc, self._refusal)


def branch_budget(rule: str, steps: int, within: Budget | None) -> Budget:
    """The budget for following every branch of a rule's internal ties."""
    return Budget(
        steps,
        ("options", "internal_ties"),
        f"Following every tie of '{rule}' passes its work limit. "
        "Set options.internal_ties to 'lexicographic' or 'random' to follow one branch.",
        within,
    )
