"""Finds the samples that the rows of a sheet of outcomes answer."""

from collections import defaultdict

from sqlalchemy import Connection

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.formats.outcomes import OutcomeRow
from jurybox.core.jury.samples import Purpose
from jurybox.features.labelling.samples import answers_entry
from jurybox.features.panels.observations import sampling
from jurybox.features.panels.observations.sampling import StoredSample
from jurybox.infra import clock
from jurybox.infra.storage.records import Entry


class SampleAnswers:
    """Collects, for each sample that a sheet's rows name, the items that those rows answer."""

    def __init__(self, connection: Connection, panel: str, places: list[int], default: str | None) -> None:
        self._panel, self._default = panel, default
        self._samples = {each.record.subject: each for each in sampling.samples_of(connection, panel)}
        self._states = sampling.item_states(connection, places) if self._samples else {}
        self._drawn_as = {
            name: {item.election: at for at, item in sample.items.items()} for name, sample in self._samples.items()
        }
        self._overlaps = {name: sample.overlap for name, sample in self._samples.items()}
        self._answered: defaultdict[str, set[int]] = defaultdict(set)
        self.named: dict[str, int] = {}
        """The log position of each sample that a row has answered, by its id."""

    def drawn_for(self, row: OutcomeRow, place: int) -> tuple[StoredSample, int] | None:
        """Return the sample that a row answers, and the election that it drew for the item at this log position.

        A `sample` cell that holds no id is the user's own data, and names nothing.

        Raises:
            InvalidInput: The row names a sample that the panel lacks, was abandoned, or did not draw its item.
        """
        named = row.sample if row.sample and clock.is_id(row.sample) else None
        if named and named not in self._samples:
            raise InvalidInput.at((), f"The panel has no sample {quote(named)}. Correct or empty that cell.")
        name, election = named or self._default or "", self._states[place].election if place in self._states else place
        if (drawn := self._drawn_as.get(name, {}).get(election)) is None:
            if named and place in self._states:
                raise InvalidInput.at((), "The sample did not draw this item. Empty the row's `sample` cell.")
            return None
        if self._samples[name].is_abandoned:
            message = "The sample has been abandoned. To save this answer anyway, empty the row's `sample` cell."
            raise InvalidInput.at((), message)
        return self._samples[name], drawn

    def note(self, row: OutcomeRow, place: int) -> Purpose | None:
        """Note that a row answers the election at this log position, and return its sample's purpose, if it has one.

        Raises:
            InvalidInput: As in `drawn_for`, or the row would be the last word on an item that waits for two people.
        """
        if (found := self.drawn_for(row, place)) is None:
            return None
        sample, drawn = found
        name = sample.record.subject
        if row.by is None and drawn in self._overlaps[name] and sample.items[drawn].people < 2:
            raise InvalidInput.at(["by"], "This item needs two people's answers, so fill in your name under `by`.")
        self.named[name] = sample.record.sequence
        if sample.is_random and drawn not in sample.answered:
            self._answered[name].add(drawn)
        return sample.drawn.purpose

    def entries(self) -> list[Entry]:
        """Return an entry for each random sample that has newly answered items, which logs those items."""
        return [answers_entry(name, self._panel, sorted(drawn)) for name, drawn in self._answered.items()]
