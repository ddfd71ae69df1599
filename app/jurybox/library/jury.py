"""Defines `Jury`, which holds a fitted calibration in the caller's own process."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from jurybox.core.jury.calibration import Calibration
from jurybox.core.jury.jury_file import read_jury_file, write_jury_file
from jurybox.core.jury.summary import summarise
from jurybox.library.replies import as_reply

if TYPE_CHECKING:
    from jurybox.library.panel import Panel


@dataclass(frozen=True, slots=True, repr=False)
class Jury:
    """A fitted jury, which holds, frozen, what was learned from a panel's outcomes.

    `Panel.fit` and `Jury.load` make one, and `tally` uses it.
    """

    _calibration: Calibration

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read a file that `save` wrote, or a server's `jury.json`. It is plain data, and nothing in it is run.

        Raises:
            InvalidInput: The file is not a jury, or is in the format of a later release.
        """
        return cls(read_jury_file(Path(path).read_bytes()))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the jury to a JSON file, with which every later release makes the same decisions."""
        Path(path).write_bytes(write_jury_file(self._calibration))

    def summary(self) -> dict[str, Any]:
        """Return the jury's method, weights, held-out accuracies and certified error rates, as a server gives them."""
        summary = as_reply(summarise(self._calibration))
        del summary["version"]
        return summary

    def predict(self, panel: "Panel", **options: Any) -> list[dict[str, Any]]:
        """Decide each of a panel's items under rule `jury`, as `tally` would. `pandas.DataFrame` takes the list.

        Each dict has `item`, `system`, `criterion`, `winner`, `confidence`, `status` and `note`. A grade has a `value`
        in place of a `winner`, and `low` and `high` are the ends of its interval.

        Args:
            **options: The options of rule `jury`, such as `max_error`.

        Raises:
            InvalidInput: An option is unknown or suits none of the items, or the jury knows none of the panel's judges.
        """
        from jurybox.library.items import predictions  # `tally` needs a jury, but none of the readers of files.

        return predictions(panel._files, panel._record, self._calibration, options)

    def __repr__(self) -> str:
        return f"<jurybox.Jury fitted on {summarise(self._calibration)['outcomes']:,} outcomes>"


def calibration_of(jury: Jury | None) -> Calibration | None:
    """Return the calibration inside a caller's `jury=` argument, or raise TypeError if that is not a `Jury`."""
    if not isinstance(jury, Jury | None):
        raise TypeError(f"jury= takes a Jury from Panel.fit or Jury.load, not a {type(jury).__name__}.")
    return jury._calibration if jury else None
