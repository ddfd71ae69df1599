"""Defines people's answers as the audit log holds them. An answer is either an annotation or an outcome."""

import unicodedata
from datetime import datetime
from typing import NamedTuple, Self

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.formats.strict_json import loads_stored
from jurybox.core.record.content import digest
from jurybox.core.voting.names import fold
from jurybox.features.elections import store
from jurybox.features.elections.marks import UNMARKED, OutcomeMark
from jurybox.infra.storage.records import Entry, LogRecord, only

ANNOTATION = "annotation"
OUTCOME = "outcome"

LONGEST_NAME = 200
LONGEST_COMMENT = 10_000

_FLAGS = {
    "is_grade": "grade",
    "is_candidate": "candidate",
    "is_imported": "imported",
    "is_derived": "from_annotations",
    "is_withdrawn": "withdrawn",
    "is_final": "final",
}
"""The key under which a record holds each of an `Answer`'s flags, where it is true."""
_TEXTLESS = frozenset({"truth", "by", *OutcomeMark._fields, *_FLAGS.values()})
"""The fields of an answer's record that stay when its text is erased."""


def checked_name(by: str | None) -> str | None:
    """Return a person's name, trimmed, or None for a blank one. InvalidInput means that it is unfit."""
    by = (by or "").strip()
    if len(by) > LONGEST_NAME or any(unicodedata.category(each) == "Cc" for each in by):
        raise InvalidInput.at(["by"], f"A name is one line of at most {LONGEST_NAME} characters; got {quote(by)}.")
    return by or None


class Person(NamedTuple):
    """Whoever gave an answer: the name that they gave, and the name of the API key that they used."""

    by: str | None
    key: str

    @property
    def identity(self) -> str:
        """Return a digest that is equal for one person, however they capitalise their name."""
        return digest(ascii((fold(self.by or ""), self.key)))

    def __str__(self) -> str:
        return f"the key {quote(self.key)}" if self.by is None else quote(self.by)


class Answer(NamedTuple):
    """An answer that has been matched to an election's candidates. It can be logged as an annotation or an outcome."""

    truth: str
    """The candidate or the grade that the answer means."""
    given: object
    """The answer as it was sent."""
    mark: OutcomeMark = UNMARKED
    by: str | None = None
    comment: str | None = None
    is_grade: bool = False
    """True where the election has a scale, so that several people's answers are averaged."""
    is_candidate: bool = False
    """True where `truth` is one of the election's candidates, and so differs from every other one of them."""
    is_imported: bool = False
    """True for an answer that came with recorded votes, and for an annotation that came in a sheet."""
    is_derived: bool = False
    """True for an outcome that is the result of the item's annotations, and so is not the last word."""
    is_withdrawn: bool = False
    is_final: bool = False
    """True for an annotation whose author has since seen the judges' votes, and so may not change or withdraw it."""
    stand_in: str | None = None
    """What replaces `truth` when the text is erased. It is None where `truth` is a label or a grade, which stays."""

    def signed(self, by: str | None, comment: str | None) -> Self:
        """Return the answer with its author's name and comment, trimmed. InvalidInput means that one is unfit."""
        by, comment = checked_name(by), (comment or "").strip() or None
        if comment and len(comment) > LONGEST_COMMENT:
            message = f"The comment has {len(comment):,} characters, and the limit is {LONGEST_COMMENT:,}."
            raise InvalidInput.at(["comment"], message)
        return self._replace(by=by, comment=comment)

    def as_outcome(self, election_id: str, panel: str | None) -> Entry:
        """Return the entry that logs the answer as an election's outcome."""
        contents = self._replace(is_grade=False, is_candidate=False)._contents()
        index = store.outcome_row(election_id, panel, withdrawn=self.is_withdrawn)
        return Entry.of(OUTCOME, election_id, contents, textless=self._textless(contents), index=index)

    def as_annotation(self, election_id: str, panel: str | None, key: str) -> Entry:
        """Return the entry that logs the answer as an annotation of an election, sent with the API key `key`."""
        contents, index = self._contents(), store.annotation_row(panel, Person(self.by, key).identity)
        return Entry.of(ANNOTATION, election_id, contents, textless=self._textless(contents), index=index)

    @classmethod
    def stored_in(cls, payload: bytes) -> Self:
        """Read the answer in the payload of an annotation's or an outcome's record."""
        contents = loads_stored(payload)
        said = contents["truth"], contents.get("given"), OutcomeMark.stored_in(contents)
        flags = {flag: contents.get(key, False) for flag, key in _FLAGS.items()}
        return cls(*said, contents.get("by"), contents.get("comment"), **flags, stand_in=contents.get("stand_in"))

    def _contents(self) -> dict[str, object]:
        """Return the contents of the answer's record, without the fields that are not set."""
        optional: dict[str, object] = {"by": self.by, "comment": self.comment, "stand_in": self.stand_in}
        optional |= {key: getattr(self, flag) for flag, key in _FLAGS.items()}
        contents = {"truth": self.truth, "given": self.given, **self.mark.as_contents()}
        return contents | {key: value for key, value in optional.items() if value}

    def _textless(self, contents: dict[str, object]) -> dict[str, object] | None:
        """Return what stays of the answer's record without its text, or None where it holds none.

        What was `given` may be a whole reply, so it becomes the `truth` unless it is only another way to write that.
        """
        truth, given = self.stand_in or self.truth, self.given
        is_same = fold(given) == fold(truth) if isinstance(given, str) else not isinstance(given, dict | list)
        kept = only(contents, _TEXTLESS) | {"truth": truth, "given": given if is_same and not self.stand_in else truth}
        return None if kept == contents else kept


class LoggedAnswer(NamedTuple):
    """An annotation or an outcome, with where, when and by whom it was logged."""

    kind: str
    election: str
    answer: Answer
    key: str
    sequence: int
    created_at: datetime
    is_text_erased: bool = False

    @classmethod
    def of(cls, record: LogRecord) -> Self:
        """Read an annotation's or an outcome's record."""
        answer = Answer.stored_in(record.raw_contents())
        is_erased = record.text_erased_by is not None
        return cls(record.kind, record.subject, answer, record.actor, record.sequence, record.created_at, is_erased)

    @property
    def person(self) -> Person:
        """Return whoever gave the answer."""
        return Person(self.answer.by, self.key)

    @property
    def truth(self) -> str:
        """Return the candidate or the grade that the answer means."""
        return self.answer.truth

    @property
    def comment(self) -> str | None:
        """Return the comment that came with the answer, if any."""
        return self.answer.comment
