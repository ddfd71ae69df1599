"""Defines the mark by which an outcome's record says how its item was chosen for labelling."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from jurybox.core.errors import InvalidInput
from jurybox.core.record.fairness import Basis
from jurybox.core.tasks.task import ChosenBy

StoredChoice = Literal["random", "outcome", "complete", "unknown"] | None
"""A stored `chosen_by`. `complete` marks a row of an import in which nearly all of its system's rows had an outcome.
None marks an outcome of release 0.1 or 0.2, which took it for random."""


class OutcomeMark(NamedTuple):
    """How an outcome's item was chosen for labelling, as the audit log holds it."""

    selected: bool = False
    chosen_by: StoredChoice = "unknown"

    @classmethod
    def asked(cls, selected: bool, chosen_by: ChosenBy | None) -> "OutcomeMark":
        """Return the mark for a request's `selected` and `chosen_by`, or raise InvalidInput where it gives both."""
        if selected and chosen_by:
            message = (
                "Give either `selected` or `chosen_by`, not both. `selected` already says that the items "
                "were chosen by their votes."
            )
            raise InvalidInput.at(["chosen_by"], message)
        return cls(selected, chosen_by or "unknown")

    @classmethod
    def stored_in(cls, contents: Mapping[str, Any]) -> "OutcomeMark":
        """Read the mark in the contents of an outcome's record."""
        return cls(contents.get("selected", False), contents.get("chosen_by"))

    @property
    def declared(self) -> ChosenBy | None:
        """Return the `chosen_by` that the caller gave, if any."""
        return self.chosen_by if self.chosen_by in ("random", "outcome") else None

    @property
    def is_complete(self) -> bool:
        """Tell whether the outcome came in an import that was nearly all labelled, and was not `selected`."""
        return self.chosen_by == "complete" and not self.selected

    def replacing(self, earlier: "OutcomeMark | None") -> "OutcomeMark":
        """Return the mark for an outcome that corrects another. It keeps the earlier mark, unless it has its own."""
        return self if self.selected or self.declared else earlier or UNMARKED

    def restates(self, earlier: "OutcomeMark") -> bool:
        """Tell whether the mark has a new `chosen_by`, which is worth logging even for an unchanged outcome."""
        return self.declared not in (None, earlier.declared)

    def basis(self, by_task: ChosenBy | None) -> Basis:
        """Return how the item was chosen: by the caller's word, or else by the task's, or else as it was assumed."""
        return Basis.of(self.declared or by_task or self.chosen_by or "random")

    def counts_towards_complete(self, by_task: ChosenBy | None) -> bool:
        """Tell whether the outcome helps to make its panel completely labelled.

        Examples that were chosen by outcome do not, and nor does a file that holds only `selected` rows. Such items may
        be in the panel only because they were chosen.
        """
        return self.basis(by_task) != Basis.OUTCOME and self != (True, "complete")

    def as_contents(self) -> dict[str, object]:
        """Return the mark's fields for an outcome's record, without those that are not set."""
        return {name: value for name, value in self._asdict().items() if value}


UNMARKED = OutcomeMark()
