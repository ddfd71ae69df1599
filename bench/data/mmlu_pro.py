"""Nine models' answers to MMLU-Pro, read by the same code as `jurybox bench fetch`."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from bench.data.reading import find_files
from bench.run import Row
from jurybox.features.benchmarks.fetch import mmlu_pro
from jurybox.features.benchmarks.fetch.source import DataSource


class _Clone(DataSource):
    """A source whose files are in a folder instead of on a server."""

    def __init__(self, folder: Path) -> None:
        super().__init__(str(folder))
        self._folder = folder

    def get(self, path: str, query: Mapping[str, str | int] | None = None) -> bytes:
        return (self._folder / path).read_bytes()


def rows(clone: Path) -> Iterator[Row]:
    """Yield a row for each question whose options and answer are the same in all nine models' archives."""
    find_files(clone, "eval_results/*.zip")  # The reader would report the wrong folder as a damaged archive.
    with _Clone(clone) as source:
        yield from mmlu_pro.votes(source, lambda _: None)
