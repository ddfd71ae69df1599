"""Finds the samples that the rows of a sheet of outcomes answer."""

from collections import defaultdict

from sqlalchemy import Connection

from jurybox.core.errors import quote
from jurybox.core.formats.lines import error_on_line
from jurybox.core.formats.outcomes import OutcomeRow
from jurybox.core.jury.samples import Purpose
from jurybox.features.labelling.samples import answers_entry
from jurybox.features.panels.observations import sampling
from jurybox.infra import clock
from jurybox.infra.storage.records import Entry


class SampleAnswers:
    """Collects, for each sample that a sheet's rows name, the items that those rows answer."""

    def __init__(self, connection: Connection, panel: str, places: list[int], default: str | None) -> None:
        self._default = default
        self._samples = {each.record.subject: each for each in sampling.samples_of(connection, panel)}
        self._states = sampling.item_states(connection, places) if self._samples else {}
        self._drawn_as = {
            name: {item.election: at for at, item in sample.items.items()} for name, sample in self._samples.items()
        }
        self._answered: defaultdict[str, set[int]] = defaultdict(set)

    def note(self, row: OutcomeRow, place: int) -> Purpose | None:
        """Note that a row answers the election at this log position, and return its sample's purpose, if it has one.

        A `sample` cell that holds no id is the user's own data, and names nothing.

        Raises:
            InvalidInput: The row names a sample that the panel lacks, or one that did not draw its item.
        """
        named = row.sample if row.sample and clock.is_id(row.sample) else None
        if named and named not in self._samples:
            raise error_on_line(row.line, f"The panel has no sample {quote(named)}. Correct or empty that cell.")
        name, election = named or self._default or "", self._states[place].election if place in self._states else place
        if (drawn := self._drawn_as.get(name, {}).get(election)) is None:
            if named and place in self._states:
                raise error_on_line(row.line, "The sample did not draw this item. Empty the row's `sample` cell.")
            return None
        sample = self._samples[name]
        if sample.is_random and drawn not in sample.answered:
            self._answered[name].add(drawn)
        return sample.drawn.purpose

    def entries(self) -> list[Entry]:
        """Return an entry for each random sample that has newly answered items, which logs those items."""
        return [
            answers_entry(name, self._samples[name].drawn.panel, sorted(drawn))
            for name, drawn in self._answered.items()
        ]

    def sources(self) -> list[int]:
        """Return the log positions of the samples that `entries` is about."""
        return [self._samples[name].record.sequence for name in self._answered]
