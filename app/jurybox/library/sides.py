"""Reads the files of two systems into one record, in which they can be compared."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from msgspec.structs import replace as replace_fields

from jurybox.core.errors import InvalidInput, Suggestion, quote
from jurybox.core.formats.recorded import File, Notes, ReadOptions, RecordedRow, read_files
from jurybox.core.record.panel_record import spelt_as_in
from jurybox.core.voting.names import fold, listed


class SystemSource(NamedTuple):
    """Where one side of a comparison comes from."""

    role: str
    """`base` or `new`."""
    file: File
    system: str | None
    """The system to take from the file, which may be left out where the file has only one."""

    @property
    def title(self) -> str:
        """Return the name under which a reader knows this side."""
        return self.system or self.file.name


def system_names(base: SystemSource, new: SystemSource, options: ReadOptions) -> tuple[str, str]:
    """Return the two sides' names in the record: their own where those differ, and otherwise `base` and `new`."""
    first, second = (side.system or next(read_files([side.file], options)).item.system for side in (base, new))
    return (first, second) if first and second and fold(first) != fold(second) else (base.role, new.role)


def rows_of_sides(
    sources: Sequence[SystemSource], names: Sequence[str], options: ReadOptions, notes: Notes | None
) -> Iterator[RecordedRow]:
    """Yield the rows of each source's system, under the name that `system_names` gave it."""
    for source, name in zip(sources, names, strict=True):
        systems: dict[str | None, str] = {}
        for row in read_files([source.file], options, notes):
            system = row.item.system and fold(row.item.system)
            systems.setdefault(system, row.item.system or "")
            if system == (fold(source.system) if source.system else next(iter(systems))):
                yield replace(row, item=replace_fields(row.item, system=name))
        _refuse_unclear_system(source, list(systems.values()))


def _refuse_unclear_system(source: SystemSource, systems: Sequence[str]) -> None:
    """Raise InvalidInput where the file lacks the system that was named, or has several and none was named."""
    named = listed([*filter(None, systems)]) or "none"
    if source.system is None and len(systems) > 1:
        suggestion = Suggestion.of("To choose one", **{source.role: "SYSTEM"})
        raise InvalidInput.at([source.file.name], f"The file has several systems: {named}.", suggestion)
    if source.system is not None and spelt_as_in(systems, source.system) not in systems:
        raise InvalidInput.at([source.file.name], f"The file has no system {quote(source.system)}. It has {named}.")
