"""Reads an item as a person labels it: what was asked and what may be answered, with nothing that a judge said."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from jurybox.core.formats.strict_json import written
from jurybox.core.tasks import Task
from jurybox.core.tasks.shown import shown_keys
from jurybox.features.elections import store
from jurybox.features.elections.choices import choices_of
from jurybox.features.panels.withdrawals import withdrawn_at
from jurybox.infra.storage import chain
from jurybox.infra.storage.records import LogRecord

_NO_TASK = Task()
_IN_ASKED = ("question", "response", "rubric")
_READ_AT_ONCE = 100


class ItemToLabel(NamedTuple):
    """An election's item as it is shown to the person who gives its outcome."""

    election: str
    item: str | None
    criterion: str | None
    text: dict[str, str]
    """The parts of the item's text, such as its question and response, by name and in reading order."""
    candidates: list[str]
    """The candidates that the request declared. Any others would give away the judges' answers."""
    choices: dict[str, str]
    """The text behind each of an ensemble's letters."""
    scale: tuple[float, float] | None
    lists: dict[str, list[str]]
    """The entries of each part of the text that is a list or a mapping, such as a question's options."""

    @property
    def labels(self) -> list[str]:
        """The allowed answers in words: the texts of an ensemble's letters, or else the candidates."""
        return list(self.choices.values()) or self.candidates


def item_of(election: LogRecord, task: Task | None = None) -> ItemToLabel:
    """Return what a person needs to see of a stored election in order to label it.

    The text has the fields that the panel's task shows, in its order, and whatever else an ensemble was asked.
    """
    contents = election.contents()
    request, asked = contents["request"], contents.get("kept", {}).get("asked")
    scale, metadata = request.get("scale"), request.get("metadata") or {}
    asked_text = _asked_text(asked or {})
    fields = metadata | asked_text
    shown = {name: fields[key] for name, key in shown_keys(task or _NO_TASK, fields).items()}
    return ItemToLabel(
        election.subject,
        request.get("item"),
        request.get("criterion"),
        _parts(shown, list(shown)) | asked_text,
        [written(name) for name in request["profile"].get("candidates") or ()],
        choices_of(contents),
        (float(scale[0]), float(scale[1])) if scale else None,
        {name: _entries(value) for name, value in shown.items() if isinstance(value, list | dict)},
    )


def first_of_criterion(connection: Connection, panel: str, criterion: str | None) -> list[LogRecord]:
    """Return a list of the panel's first election with this criterion, which is empty if there is none."""
    index, digest = store.elections.c, criterion and store.item_digest(criterion)
    query = select(index.sequence).where(index.panel == panel, index.criterion_digest == digest)
    query = query.where(index.sequence > withdrawn_at(connection, panel)).order_by(index.sequence).limit(1)
    return chain.records_at(connection, connection.scalars(query).all())


def records_in_order(connection: Connection, places: Sequence[int]) -> Iterator[LogRecord]:
    """Yield the log's records with these sequence numbers, in this order, with only a few in memory at a time."""
    for start in range(0, len(places), _READ_AT_ONCE):
        part = places[start : start + _READ_AT_ONCE]
        found = {record.sequence: record for record in chain.records_at(connection, part)}
        yield from (found[place] for place in part)


def _asked_text(asked: Mapping[str, Any]) -> dict[str, str]:
    """Return what an ensemble was asked, as named parts of text, with any responses and chat messages."""
    text = _parts(asked, _IN_ASKED)
    if responses := asked.get("responses"):
        text["responses"] = "\n\n".join(f"{name}: {response}" for name, response in responses.items())
    if messages := asked.get("messages"):
        text["messages"] = "\n\n".join(map(_message, messages))
    return text


def _message(message: Mapping[str, Any]) -> str:
    """Format a chat message as `role: content`."""
    content = message.get("content") or message.get("tool_calls") or ""
    if isinstance(content, list):
        content = "\n".join(map(_content_part, content))
    return f"{message.get('role')}: {written(content)}"


def _content_part(part: Any) -> str:
    """Return one part of a chat message as text. An image or a sound is shown only by its type, in brackets."""
    if isinstance(part, dict) and "function" not in part:
        return written(part.get("text", f"[{part.get('type')}]"))
    return written(part)


def _entries(value: list[Any] | dict[str, Any]) -> list[str]:
    """Return each entry of a list as text, or each of a mapping as `name: value`."""
    if isinstance(value, dict):
        return [f"{name}: {written(entry)}" for name, entry in value.items()]
    return [written(entry) for entry in value]


def _parts(source: Mapping[str, Any], names: Sequence[str]) -> dict[str, str]:
    """Return, as text, each of the named fields that `source` has and that is not empty."""
    return {name: written(source[name]) for name in names if source.get(name) not in (None, "")}
