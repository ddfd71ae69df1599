"""Public data sets, downloaded from their publishers and converted to the files that a benchmark reads."""

import random
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from jurybox.core.formats.strict_json import dumps
from jurybox.core.rule_comparison import Progress
from jurybox.features.benchmarks.fetch import arc, mmlu_pro
from jurybox.features.benchmarks.fetch.source import DataSource


class DataSet(NamedTuple):
    """A public data set: where it is published, the function that yields its rows, and whom to credit."""

    base_url: str
    rows: Callable[[DataSource, Progress], Iterable[dict[str, Any]]]
    credit: str


DATA_SETS = {
    "mmlu_pro_9": DataSet(mmlu_pro.BASE_URL, mmlu_pro.votes, mmlu_pro.CREDIT),
    "mmlu_pro": DataSet(mmlu_pro.BASE_URL, mmlu_pro.questions, mmlu_pro.CREDIT),
    "arc_challenge": DataSet(arc.BASE_URL, arc.questions, arc.CREDIT),
}


def fetch(data_set: DataSet, progress: Progress) -> bytes:
    """Download a data set, and return it as a JSON Lines file.

    Its rows are shuffled, always alike, so that the first few span every subject.
    """
    with DataSource(data_set.base_url) as source:
        rows = list(data_set.rows(source, progress))
        if not rows:
            raise source.unexpected("", "it holds no questions")
    random.Random(0).shuffle(rows)
    return b"".join(dumps(row) + b"\n" for row in rows)
