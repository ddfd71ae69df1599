"""What a reader tells its caller about how it understood a file."""

from dataclasses import dataclass, field

_MOST_WARNINGS = 50


@dataclass(slots=True)
class Notes:
    """It is filled in as the rows are read, and complete after the last."""

    read_as: dict[str, str] = field(default_factory=dict)
    """Each column's or key's role: one of `options.ROLES`, `voter` for a wide file's judge, or `metadata`."""
    _warnings: dict[str, str] = field(default_factory=dict)

    @property
    def warnings(self) -> list[str]:
        return list(self._warnings.values())

    def warn(self, message: str, line: int | None = None) -> None:
        """Keep a warning once, with the first line that it concerns."""
        if message not in self._warnings and len(self._warnings) < _MOST_WARNINGS:
            self._warnings[message] = message if line is None else f"{message} The first such row is on line {line}."
