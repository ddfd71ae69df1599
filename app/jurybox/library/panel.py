"""Defines `Panel`, which holds and analyses a panel's record in the caller's own process."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from datetime import datetime
from os import PathLike
from pathlib import Path
from secrets import randbits
from typing import Any, Self, Unpack

from jurybox.core.comparison import ComparisonOptions, compare_systems
from jurybox.core.errors import InvalidInput
from jurybox.core.estimates import Quantity, leaderboard
from jurybox.core.estimates.quantities import Population
from jurybox.core.estimates.slices import Slicing, sliced_estimate
from jurybox.core.formats.recorded import File, ReadKeywords, ReadOptions
from jurybox.core.items import PANEL, ItemFilter
from jurybox.core.jury.fitting.fit import fit
from jurybox.core.jury.plan import plan, read_prices
from jurybox.core.jury.report import report
from jurybox.core.jury.samples import Purpose, SampleOrder, draw_sample
from jurybox.core.record.panel_record import NONE
from jurybox.core.voting.request import read_timestamp
from jurybox.library.history import PanelFiles, read_history
from jurybox.library.items import items_from
from jurybox.library.jury import Jury, calibration_of
from jurybox.library.replies import as_reply
from jurybox.library.rows import Rows, as_file
from jurybox.library.samples import with_answered
from jurybox.library.tasks import load_task

AnyPath = str | PathLike[str]

_LOG = logging.getLogger(__name__)
_SEED_BITS = 32


class Panel:
    """A panel's recorded votes, with the methods that analyse them.

    The same rows in the same order give the same figures as on a server.

    As in an import, a row whose `id` came before is skipped. Unless nearly every row has a `gold`, estimates and
    certificates need to know how those rows were chosen: pass `chosen_by="random"` or `chosen_by="outcome"`.

    Args:
        rows: Dicts in the recorded-votes format; or the rows of a long or a wide table, as dicts or as a pandas or
            Polars frame.
        replace: A row whose `id` came before takes the earlier one's place instead.
        **reading: As for `Panel.read`.

    Attributes:
        reading: How the rows were read: their judges, outcomes, labels and systems.
        warnings: What was assumed in reading the rows. Each is logged too.
        read_as: Each column's or key's role.

    Raises:
        InvalidInput: A row cannot be read. The fault gives its number, from 1, as its line.
    """

    def __init__(self, rows: Rows | Any, *, replace: bool = False, **reading: Unpack[ReadKeywords]) -> None:
        self._load([File("", as_file(rows))], _options(reading), replace)

    @classmethod
    def read(cls, *paths: AnyPath | Iterable[AnyPath], replace: bool = False, **reading: Unpack[ReadKeywords]) -> Self:
        """Read a panel from one or more files: recorded votes in any container, or an evaluation's logs.

        Args:
            replace: A row whose `id` came before takes the earlier one's place, and an outcome with no `by` in
                `outcomes` may overrule people's answers.
            **reading: The history route's `columns`, `voters`, `annotators`, `criteria`, `ignore`, `candidates`,
                `scale`, `missing`, `encoding` and `judges`, as text or as Python values; a `task`; and `outcomes`, the
                path of a file of outcomes to join to the votes, or a list of such paths.

        Raises:
            InvalidInput: The fault names the file and its line.
        """
        files = [Path(path) for each in paths for path in ([each] if isinstance(each, str | PathLike) else each)]
        if not files:
            raise TypeError("Panel.read needs at least one file.")
        panel = cls.__new__(cls)
        panel._load([File(str(file), file.read_bytes()) for file in files], _options(reading), replace)
        return panel

    def report(
        self,
        *,
        topic: str | None = None,
        since: datetime | str | None = None,
        criterion: str | None = None,
        jury: Jury | None = None,
    ) -> dict[str, Any]:
        """Report each judge's record and biases, and how alike the judges are, as `GET /v1/panels/{panel}` does.

        Args:
            topic: Count only the rows of this topic.
            since: Count only the rows that occurred at this time or later. One that gives no time occurred when it
                was read.
            criterion: Count only the rows of this criterion.
            jury: What a server would have as its active calibration. `warnings` and `next_steps` then allow for it.
        """
        start = _seconds(since, "since")
        return as_reply(report(self._record.filtered(topic, start, criterion), calibration=calibration_of(jury)))

    def items(
        self,
        *,
        system: str | None = None,
        criterion: str | None = None,
        topic: str | None = None,
        disputed: bool | None = None,
        wrong: str | None = None,
    ) -> list[dict[str, Any]]:
        """Return a flat dict for each item, as `GET /v1/panels/{panel}/items` does. `pandas.DataFrame` takes the list.

        Args:
            disputed: Keep only the items on which the judges differ or, with False, agree.
            wrong: Keep only this judge's mistakes or, with "panel", those of the judges' plurality or mean.

        Raises:
            InvalidInput: `wrong` names no judge.
        """
        wanted = ItemFilter(system, criterion, topic, disputed=disputed, wrong=wrong)
        if wrong not in (None, PANEL, *self._record.names.voters):
            raise wanted.unknown_judge()
        found = items_from(self._files, wanted.apply(self._record), is_selected=wanted.looks_at_votes)
        return [item.as_row() for item in found]

    def fit(self) -> Jury:
        """Learn the judges' weights from the rows that have a `gold` answer. There is one procedure, with no settings.

        Raises:
            InvalidInput: No row has both a vote and a `gold` answer.
        """
        return Jury(fit(self._record))

    def plan(self, costs: Mapping[str, float] | None = None) -> dict[str, Any]:
        """Find the best subsets of the judges, and what accuracy each budget buys, as the route `plan` does.

        Args:
            costs: The price of asking each judge once, in any unit. By default each costs 1.

        Raises:
            InvalidInput: A judge that has outcomes has no price, or a price is not a number from 0 up.
        """
        try:
            prices = None if costs is None else read_prices(costs)
        except InvalidInput as error:
            raise error.under("costs") from None
        return as_reply(plan(self._record, prices))

    def estimate(
        self,
        *,
        label: str | None = None,
        criterion: str | None = None,
        at_least: float | None = None,
        versus: str | None = None,
        population: Population = "similar",
        since: datetime | str | None = None,
        until: datetime | str | None = None,
        by: str | None = None,
    ) -> dict[str, Any]:
        """Estimate a share or a mean grade, overall and by system, both by the judges and corrected by the `gold`.

        With too little `gold`, `estimate` and `interval` are None, and `notes` says how much more it takes.

        Args:
            label: Estimate this label's share. Without it, the mean grade.
            criterion: Count only the rows of this criterion.
            at_least: Estimate the share of grades at or above this.
            versus: Add each system's difference from this one, paired by `group`.
            population: What the intervals are for: more `similar` items, or these very `items`.
            since: Count only the rows that occurred at this time or later.
            until: Count only the rows that occurred before this time.
            by: Add `slices`, by `topic`, `day`, `week`, `month` or a metadata key.

        Raises:
            InvalidInput: The rows have no such label, criterion or system.
        """
        quantity = Quantity(label, criterion, at_least, population)
        slicing = Slicing(_seconds(since, "since"), _seconds(until, "until"), by)
        return as_reply(sliced_estimate(self._record, quantity, versus, slicing, self._files.metadata_values))

    def compare(self, base: str, new: str, *, margin: float = 0, label: str | None = None) -> dict[str, Any]:
        """Say whether the system `new` is `worse` or `better` than `base`, as `jurybox compare --json` does.

        Items are paired by `group`, or else by id.

        Args:
            margin: How much worse `new` may be: as a share for labels, and in points for grades.
            label: The good label. By default it is the first of the task's labels, or else `pass`.

        Raises:
            InvalidInput: There are fewer than 20 pairs, or `new` left over a fifth of the base's items unanswered.
        """
        options = ComparisonOptions(margin, label, self._task)
        return as_reply(compare_systems(self._record, base, new, options, self._items.__getitem__))

    def leaderboard(self, *, criterion: str | None = None) -> dict[str, Any]:
        """Return Bradley-Terry ratings by the judges, beside those by the `gold`. With no pairwise row it is empty."""
        return as_reply(leaderboard(self._record, criterion))

    def sample(
        self,
        size: int = 100,
        *,
        purpose: Purpose = "measure",
        seed: int | None = None,
        system: str | None = None,
        criterion: str | None = None,
        systems: Sequence[str] | None = None,
        max_error: float | None = None,
        topic: str | None = None,
    ) -> dict[str, Any]:
        """Draw items to label, each with its `item`, `criterion` and `row`, counted from 0. The panel is unchanged.

        Once the answers are in the rows, read those again and pass the sample to `with_samples`.

        Args:
            size: Where fewer items qualify, all are drawn.
            purpose: `measure` draws uniformly, and any first part of it is fair too. `teach` takes the unlabelled
                items that would most improve the next fit; their outcomes would bias an accuracy or an estimate.
                `compare` draws whole pairs. `certify` draws where a certificate needs outcomes.
            seed: If omitted, one is drawn and returned.
            system: Draw only from this system's items.
            criterion: Draw only from this criterion's items.
            systems: The two systems of a `compare` sample.
            max_error: The error rate that a `certify` sample is for.
            topic: Draw only from this topic's items.

        Raises:
            InvalidInput: There is nothing to draw.
        """
        record, seed = self._record, randbits(_SEED_BITS) if seed is None else int(seed)
        order = SampleOrder(purpose, size, seed, system, criterion, systems, max_error, topic)
        positions, design = draw_sample(record, order)
        drawn = record.take(positions)
        criteria = {NONE: None} | dict(enumerate(record.names.criteria))
        columns = drawn.elections.key.tolist(), drawn.elections.criterion.tolist(), drawn.has_outcome.tolist()
        items = [
            {
                "item": self._items[row].item.item,
                "system": self._items[row].item.system,
                "criterion": criteria[at],
                "row": row,
                "labelled": labelled,
            }
            for row, at, labelled in zip(*columns, strict=True)
        ]
        labelled = int(drawn.has_outcome.sum())
        sample = {"purpose": purpose, "seed": seed, "size": len(items), "labelled": labelled, "items": items}
        return sample | {"design": as_reply(design._asdict() | {"rows": len(self._items)})}

    def with_samples(self, *samples: Mapping[str, Any]) -> Self:
        """Return a copy of the panel in which these samples' outcomes count as they would on a server.

        Each is what `sample` returned for the same rows in the same order, before its items had their `gold`. The
        outcomes of a `teach` sample then only teach. The others are fair, and weigh by their chance of being drawn.

        Raises:
            InvalidInput: A sample was drawn from other rows.
        """
        panel = copy(self)
        for sample in samples:
            panel._record = with_answered(panel._record, [each.item for each in self._items], sample)
        return panel

    def __repr__(self) -> str:
        return f"<jurybox.Panel of {len(self._record):,} elections, {self._record.has_outcome.sum():,} with an outcome>"

    def _load(self, files: list[File], options: ReadOptions, replace: bool) -> None:
        """Read the files into this panel's record, and log any warnings."""
        self._record, self._items, notes = read_history(files, options, replaces=replace)
        self._task, self._files = options.task, PanelFiles(files, options)
        self.reading, self.warnings, self.read_as = notes.reading, notes.warnings, notes.read_as
        for warning in self.warnings:
            _LOG.warning("%s", warning)


def _seconds(time: datetime | str | None, keyword: str) -> float | None:
    """Return a keyword's time in seconds since 1970, or raise InvalidInput about that keyword."""
    try:
        return None if time is None else read_timestamp(time).timestamp()
    except InvalidInput as error:
        raise error.under(keyword) from None


def _options(reading: ReadKeywords) -> ReadOptions:
    """Check the keywords for reading rows, and load the files that `task` and `outcomes` name."""
    outcomes = reading.get("outcomes")
    sources: Any = outcomes if isinstance(outcomes, list | tuple) and not isinstance(outcomes, File) else [outcomes]
    sheets = [
        File(str(each), Path(each).read_bytes()) if isinstance(each, str | PathLike) else each for each in sources
    ]
    return ReadOptions.of(
        **reading | {"task": load_task(reading.get("task")), "outcomes": None if outcomes is None else sheets}
    )
