"""Works out the figures of `jurybox report` from files of recorded votes."""

import shlex
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import accumulate
from math import ceil
from pathlib import Path
from typing import NamedTuple

from jurybox.cli.bench.progress import showing_progress
from jurybox.cli.reading import as_flags
from jurybox.cli.terminal import printable
from jurybox.core.comparison.findings import SystemFindings, find_about_systems
from jurybox.core.errors import InvalidInput
from jurybox.core.formats.lines import decode
from jurybox.core.formats.recorded import File, ReadOptions, RecordedRow
from jurybox.core.items import ListedItem, worst_items
from jurybox.core.jury.calibration import Calibration
from jurybox.core.jury.fitting.fit import fit
from jurybox.core.jury.plan import Plan, plan, read_prices
from jurybox.core.jury.report import Report, report
from jurybox.core.jury.summary import against_plain_vote, summarise
from jurybox.core.tasks.yaml_text import read_yaml
from jurybox.core.voting.names import counted
from jurybox.library.history import PanelFiles, read_history
from jurybox.library.items import items_from

_ENOUGH_OUTCOMES = 100
_WORST_ITEMS = 20
_READ, _FITTED = 0.5, 0.9
"""Roughly what share of the command's time has passed once the files are read, and once the jury is fitted."""


class FileAnalysis(NamedTuple):
    """All that `jurybox report` found. `reading` says how the files were read."""

    reading: str
    report: Report
    findings: SystemFindings
    calibration: Calibration | None
    plan: Plan | None
    worst_items: list[ListedItem]


class _Overlap:
    """Finds two files that have the same item of the same system, as two runs' files do when they name no system."""

    def __init__(self) -> None:
        self._first_file: dict[tuple[str | None, ...], str] = {}
        self._files: tuple[str, str] | None = None

    def add(self, row: RecordedRow) -> None:
        """Note which file has the row's item."""
        if row.item.item is not None and self._files is None:
            first = self._first_file.setdefault((row.item.item, row.item.system, row.item.criterion), row.file)
            if first != row.file:
                self._files = first, row.file

    def warnings(self) -> Iterator[str]:
        """Yield a warning that points to `jurybox compare`, if two files overlap."""
        if self._files:
            yield (
                f"{' and '.join(self._files)} have some of the same items, and no `system` tells them apart, so they "
                f"count as one system. To compare them, run: jurybox compare {shlex.join(self._files)}"
            )


def analyse_files(
    files: Sequence[File],
    options: ReadOptions,
    versus: str | None,
    *,
    replaces: bool,
    knows_fit: bool,
    lists_items: bool,
    prices: Mapping[str, float] | None,
) -> FileAnalysis:
    """Read the files, and work out all that the report says of them.

    There is a calibration if one can be fitted, a plan if there are `prices`, and the worst items with `lists_items`.

    Progress, and what was assumed in reading, go to standard error. With `knows_fit`, the report's advice allows for
    the calibration, as a server's does once that is active. Without it, the report is that of `Panel.report`.
    """
    with showing_progress("Reporting") as progress:
        show_progress, overlap = _progress_by_line(files, progress), _Overlap()

        def on_row(row: RecordedRow) -> None:
            show_progress(row)
            if len(files) > 1:
                overlap.add(row)

        record, items, notes = read_history(files, options, replaces=replaces, on_row=on_row)
        try:
            planned = None if prices is None else plan(record, prices)
        except InvalidInput as error:
            raise error.relocated(lambda loc: ("--costs", *loc[1:])) from None
        systems, calibration = find_about_systems(record, versus, options.task, items.__getitem__), None
        with suppress(InvalidInput):  # No row has both a vote and an outcome.
            calibration = fit(record)
        progress(_FITTED)
        found = report(record, calibration=calibration if knows_fit else None)
        worst = worst_items(record, _WORST_ITEMS if lists_items else 0)
        listed = items_from(PanelFiles(files, options), worst, is_selected=True)
    for warning in [*notes.describe_warnings(as_flags), *overlap.warnings()]:
        print(f"jurybox: {printable(warning)}", file=sys.stderr)
    return FileAnalysis(notes.reading, found, systems, calibration, planned, listed)


def read_price_file(path: Path) -> dict[str, float]:
    """Read the judges' prices from the file that `--costs` names. A fault in it is located under the file's name."""
    try:
        return read_prices(read_yaml(decode(path.read_bytes())))
    except InvalidInput as error:
        raise error.under(str(path)) from None


def steps_for_a_file(report: Report, calibration: Calibration | None, panel_read: str) -> Iterator[str]:
    """Yield advice on how to label items and use the jury, for a reader who has a file and no server.

    `panel_read` is the Python call that reads the reader's files with the reader's options.
    """
    if report["fair"] < _ENOUGH_OUTCOMES and report["labelled"] < report["elections"]:
        # A sample is drawn from all the items, so it must be larger to hold enough that lack an outcome.
        items, missing = report["elections"], _ENOUGH_OUTCOMES - report["fair"]
        size = min(ceil(missing * items / (items - report["fair"])), items)
        overlap = ", some of which may be labelled already" if report["labelled"] else ""
        yield (
            "To choose the items to label, import the votes into a server, and draw a sample on the panel's page. Or, "
            f"in Python, `{panel_read}.sample({size})` draws {counted(size, 'item')} at random{overlap}. The manual's "
            'page "Getting outcomes" says how to send the answers back.'
        )
    if not calibration or report["labelled"] < _ENOUGH_OUTCOMES:
        return
    summary, held_out = summarise(calibration), calibration.held_out
    is_clearly_better = against_plain_vote(summary) == "better" and (
        not held_out or held_out.gain_over_plurality[0] > 0
    )
    if is_clearly_better or summary["certified"]:
        aim = "" if is_clearly_better else " at a guaranteed error rate"
        limit = "" if is_clearly_better else f', "options": {{"max_error": {summary["certified"][0]["max_error"]:g}}}'
        graded = "" if held_out else ', "criterion": criterion, "scale": scale'
        parts = "ballots" if held_out else "criterion, scale and ballots"
        request = f'{{"rule": "jury"{graded}, "profile": {{"ballots": ballots}}{limit}}}'
        yield (
            f"A jury, which is a vote that weighs the judges by their record, could decide new items{aim}. In Python, "
            f"get the jury from `{panel_read}.fit()`. Then pass a new item's {parts} to "
            f"`jurybox.tally({request}, jury=jury)`."
        )


def _progress_by_line(files: Sequence[File], progress: Callable[[float], None]) -> Callable[[RecordedRow], None]:
    """Return a function to call with each row read, which reports progress by the row's line among all the files'."""
    *starts, lines = accumulate((file.data.count(b"\n") + 1 for file in files), initial=0)
    start_of = dict(zip((file.name for file in files), starts, strict=True))
    return lambda row: progress(_READ * min((start_of.get(row.file, 0) + row.line) / lines, 1))
