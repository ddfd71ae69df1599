"""Scores a file of votes for `jurybox bench run`, and prints and saves the report."""

import json
import sys
from contextlib import suppress
from pathlib import Path

from jurybox import __version__
from jurybox.cli.bench.progress import showing_progress
from jurybox.cli.reading import as_flags
from jurybox.core.formats.options import ReadOptions
from jurybox.core.rule_comparison import BenchmarkReport, Origin, score_file
from jurybox.features.benchmarks.markdown import render_markdown
from jurybox.infra import clock
from jurybox.infra.errors import Problem


def score(data: bytes, source: str, seed: int, options: ReadOptions) -> BenchmarkReport:
    """Score every rule on a file of recorded votes, showing progress, and return the benchmark's report."""
    name = source.encode(errors="backslashreplace").decode()  # a file's name need not be valid Unicode
    with showing_progress("Scoring") as progress:
        origin = Origin(name, clock.rfc3339(clock.now()), __version__)
        return score_file(data, origin, seed=seed, progress=progress, options=options, write_options=as_flags)


def publish(report: BenchmarkReport, folder: Path | None, *, as_json: bool) -> None:
    """Print the report, and then save it and its chart in `folder`, if given. A full disk thus cannot lose it."""
    table = render_markdown(report).encode()
    document = json.dumps({"reading": report.get("reading"), **report}, indent=2, allow_nan=False).encode() + b"\n"
    sys.stdout.buffer.write(document if as_json else table)
    sys.stdout.buffer.flush()
    if folder:
        from jurybox.features.benchmarks.chart import render_chart

        save(folder / "report.json", document)
        save(folder / "report.md", table)
        save(folder / "plot.png", render_chart(report))
        print(f"Wrote report.json, report.md and plot.png to {folder}.", file=sys.stderr)


def make_folder(folder: Path) -> None:
    """Create the folder and its parents if they are missing, or raise a Problem that says why it cannot."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as failure:
        raise Problem(f"Cannot make the folder {folder}: {failure.strerror}.") from None


def save(path: Path, contents: bytes) -> None:
    """Write a file so that it appears whole or not at all, or raise a Problem that says why it cannot be written."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.write_bytes(contents)
        partial.replace(path)
    except OSError as failure:
        with suppress(OSError):
            partial.unlink()
        raise Problem(f"Cannot write {path}: {failure.strerror}.") from None
