"""The test split of ARC-Challenge, from the `/rows` route of Hugging Face's dataset viewer."""

from collections.abc import Iterator
from typing import Any

import msgspec

from jurybox.core.rule_comparison import Progress
from jurybox.features.benchmarks.fetch.source import DataSource
from jurybox.features.ensembles.prompts import letter

BASE_URL = "https://datasets-server.huggingface.co"
CREDIT = "ARC-Challenge is by Clark et al. (2018), under CC BY-SA 4.0."

_QUERY: dict[str, str | int] = {"dataset": "allenai/ai2_arc", "config": "ARC-Challenge", "split": "test", "length": 100}


class _Choices(msgspec.Struct):
    text: list[str]
    label: list[str]


class _Question(msgspec.Struct, rename="camel"):
    id: str
    question: str
    choices: _Choices
    answer_key: str

    def __post_init__(self) -> None:
        """Refuse a question whose answer key or labels do not match its choices."""
        if self.answer_key not in self.choices.label or len(self.choices.label) != len(self.choices.text):
            raise ValueError("the answer key and the labels do not match the choices")


class _Row(msgspec.Struct):
    row: _Question


class _Page(msgspec.Struct):
    rows: list[_Row]
    num_rows_total: int


def questions(source: DataSource, progress: Progress) -> Iterator[dict[str, Any]]:
    """Download ARC-Challenge page by page, and yield each question with its options and answer.

    Some questions label their choices 1 to 4, so an answer's letter comes from its position.
    """
    offset, total = 0, 1
    while offset < total:
        try:
            page = msgspec.json.decode(source.get("rows", _QUERY | {"offset": offset}), type=_Page)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise source.unexpected("rows", error) from None
        if not page.rows:
            raise source.unexpected("rows", f"it ends after {offset:,} of {page.num_rows_total:,} rows")
        for question in (row.row for row in page.rows):
            answer = letter(question.choices.label.index(question.answer_key))
            yield {"id": question.id, "question": question.question, "options": question.choices.text, "answer": answer}
        offset, total = offset + len(page.rows), page.num_rows_total
        progress(offset / max(offset, total))
