"""Holds the notes in which a reader tells its caller how it understood a file."""

from dataclasses import dataclass, field

from jurybox.core.errors import Fault, OptionWriter, Suggested, as_parameters

_MOST_WARNINGS = 50


@dataclass(slots=True)
class Notes:
    """The roles and the warnings of one reading. They are complete only once the last row has been read."""

    read_as: dict[str, str] = field(default_factory=dict)
    """Each column's or key's role: one of `options.ROLES`, `voter` for a wide file's judge, `criteria` or
    `metadata`.
    """
    reading: str = ""
    """The sentences that say how the file was read: its judges, its outcomes, its labels and its systems."""
    _warnings: dict[str, Fault] = field(default_factory=dict)

    @property
    def warnings(self) -> list[str]:
        """The warnings, with their suggested options written as a route and Python name them."""
        return self.describe_warnings(as_parameters)

    def describe_warnings(self, write: OptionWriter) -> list[str]:
        """Return the warnings, with their suggested options written by `write`."""
        return [warning.describe(write) for warning in self._warnings.values()]

    def warn(self, message: str, line: int | None = None, suggest: Suggested = None) -> None:
        """Keep a warning once, with the first line that it concerns and the options that would settle it."""
        if message not in self._warnings and len(self._warnings) < _MOST_WARNINGS:
            where = "" if line is None else f" The first such row is on line {line}."
            self._warnings[message] = Fault.at((), message + where, suggest)
