"""Finds people's answers in a row of recorded votes, whatever its format.

The readers leave people's columns and keys among a row's metadata, and `AnnotationReader` takes them from there.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple
from unicodedata import category

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.formats.cells import MISSING, read_written_grade
from jurybox.core.formats.csv_table import heading_key, heading_words
from jurybox.core.formats.literals import read_literal
from jurybox.core.formats.notes import Notes
from jurybox.core.formats.options import ReadOptions
from jurybox.core.formats.recorded.row import as_text
from jurybox.core.tasks.vocabulary import Vocabulary, is_non_answer
from jurybox.core.voting.limits import DEFAULT_LIMITS
from jurybox.core.voting.names import fold
from jurybox.core.voting.reading.text import read_name

COMMENT_HEADINGS = ("comment", "comments", "note", "notes")
PEOPLE_ROLES = ("annotations", "comments")
"""The roles whose value is an object with a text for each person."""

_MOST_SETS_OF_KEYS = 1_000
_PREFIX = "annotations."
"""What stands before a person's name in a heading, where pandas has flattened `annotations` into columns."""


class PeopleHeadings(NamedTuple):
    """The headings or keys under which a file gives people's answers. Each is None or empty where it gives none."""

    annotations: str | None
    comments: str | None
    by: str | None
    """The heading that says whose answer a row's `gold` is. `comments` then holds that person's comment."""
    answer_of: dict[str, str]
    comment_of: dict[str, str]
    """`answer_of` and `comment_of` are the headings of each person who has columns of their own."""

    @classmethod
    def among(cls, headings: Sequence[str], options: ReadOptions) -> "PeopleHeadings":
        """Find them among some headings.

        A person has a column of their own where the option `annotators` names it, or it is headed `annotations.NAME`.
        Their comments are then under `comments.NAME`, `NAME_comment` or the like.
        """
        headings = [each for each in headings if each not in options.ignore]
        by_key = {heading_key(each): each for each in headings}
        answer_of = {name: by_key[heading_key(name)] for name in options.annotators if heading_key(name) in by_key}
        if not any(path.startswith(_PREFIX) for path in options.columns.values()):  # Label Studio's keys begin so.
            flattened = [each for each in headings if each.lower().startswith(_PREFIX)]
            answer_of |= {each[len(_PREFIX) :]: each for each in flattened if each not in answer_of.values()}
        by_words = {tuple(heading_words(each)): each for each in headings}
        comment_of = {
            name: by_words[form]
            for name in (*options.annotators, *answer_of)
            for word in ("reason", *COMMENT_HEADINGS)
            for form in ((*heading_words(name), word), (word, *heading_words(name)))
            if form in by_words and len(form) > 1
        }
        annotations, by = by_key.get(heading_key(options.columns.get("annotations", "annotations"))), by_key.get("by")
        named = [heading_key(options.columns["comments"])] if "comments" in options.columns else COMMENT_HEADINGS
        comments = next((by_key[key] for key in named if key in by_key and (annotations or by)), None)
        return cls(annotations, comments, by, answer_of, comment_of)

    def all(self) -> list[str]:
        """Return every one of the headings."""
        shared = filter(None, (self.annotations, self.comments, self.by))
        return [*shared, *self.answer_of.values(), *self.comment_of.values()]


class AnnotationReader:
    """Moves people's answers and comments into the `annotations` and `comments` of a row that is being built."""

    def __init__(self, options: ReadOptions, notes: Notes, *, has_gold: bool) -> None:
        """Keep the options. Unless the file `has_gold`, a column `by` has no answer to speak of, and is metadata."""
        self._options, self._notes, self._has_gold = options, notes, has_gold
        self._headings_among = lru_cache(_MOST_SETS_OF_KEYS)(lambda keys: PeopleHeadings.among(keys, options))

    def gather(self, fields: dict[str, Any], *, searches_metadata: bool) -> None:
        """Collect, as written, what people said in the row's metadata, and the votes of those named as `annotators`."""
        answers, comments = fields.pop("annotations", {}), fields.pop("comments", {})
        if searches_metadata and (metadata := fields.get("metadata")):
            headings = self._headings_among(tuple(metadata))
            if any(headings):
                fields["metadata"] = dict(metadata)
                self._take_from_metadata(headings, fields, answers, comments)
        if self._options.annotators and "sittings" not in fields:
            self._take_from_votes(fields, answers, comments)
            in_order = {person: answers[person] for person in self._options.annotators if person in answers}
            answers = in_order | answers
        if answers:
            fields["annotations"], fields["comments"] = answers, comments

    def tidy(self, fields: dict[str, Any], criterion: str | None) -> None:
        """Check the gathered names, spell each grade as a number, and leave out the people who gave no answer."""
        declared, scale = self._options.declared_words(fields.get("candidates"), criterion), fields["scale"]
        answers, comments, names = {}, {}, dict[str, str]()
        for given, said in fields["annotations"].items():
            person, word = read_person(given, "annotations"), as_text(said, "annotations", given)
            if (first := names.setdefault(fold(person), given)) != given:
                raise InvalidInput.at(
                    ["annotations"],
                    f"{quote(first)} and {quote(given)} are one person, since letter case does not matter in a name. "
                    "Keep one of them.",
                )
            if word is None or self._options.is_missing(word):
                continue
            if is_no_answer(word, declared):
                if word.strip() not in MISSING:
                    self._notes.warn(f"Passed over the answers that say {quote(word)}, because that means no answer.")
                continue
            grade = read_written_grade(word, scale) if scale else None
            answers[person] = word if grade is None else str(grade)
            if (comment := as_text(fields["comments"].get(given), "comments", given) or "") not in MISSING:
                comments[person] = comment
        fields["annotations"], fields["comments"] = answers, comments

    def _take_from_metadata(
        self, headings: PeopleHeadings, fields: dict[str, Any], answers: dict[str, Any], comments: dict[str, Any]
    ) -> None:
        """Move what stands under people's headings out of the row's metadata, into `answers` and `comments`.

        Other tools use the key `annotations` for other things, so a value that is no object of plain values stays.
        """
        metadata = fields["metadata"]

        def take(heading: str, role: str) -> Any:
            """Remove and return the value under a heading, and note the heading's role."""
            self._notes.read_as[heading] = role
            return metadata.pop(heading)

        if headings.annotations and (found := _plain_object(metadata[headings.annotations])) is not None:
            take(headings.annotations, "annotations")
            answers |= found
            if headings.comments and (found := _plain_object(metadata[headings.comments])) is not None:
                take(headings.comments, "comments")
                comments |= found
        elif headings.annotations:
            self._notes.warn(
                f"{quote(headings.annotations)} was kept as metadata, since it is not an object of people's answers, "
                f'such as {{"Ann": "pass"}}.'
            )
        answers |= {person: _one_value(take(at, "annotations"), at) for person, at in headings.answer_of.items()}
        comments |= {person: _one_value(take(at, "comments"), at) for person, at in headings.comment_of.items()}
        if headings.by and self._has_gold:
            by = as_text(_one_value(take(headings.by, "by"), headings.by), headings.by) or ""
            if by.strip() not in MISSING:
                answers[by] = fields.pop("gold", None)
                if headings.comments and headings.comments in metadata:
                    comments[by] = _one_value(take(headings.comments, "comments"), headings.comments)

    def _take_from_votes(self, fields: dict[str, Any], answers: dict[str, Any], comments: dict[str, Any]) -> None:
        """Move the votes and reasons of the voters whom `annotators` names into `answers` and `comments`."""
        voters = {fold(voter): voter for voter in fields["votes"]}
        for person in self._options.annotators:
            if (voter := voters.get(fold(person))) is not None:
                answers[person] = fields["votes"][voter]
                comments.setdefault(person, fields.get("reasons", {}).get(voter))
                for role in fields.keys() & {"votes", "swapped", "reasons"}:
                    fields[role] = fields[role] and {name: each for name, each in fields[role].items() if name != voter}


def is_no_answer(word: str, declared: Sequence[str]) -> bool:
    """Tell whether a person's word, such as `N/A` or `skip`, gives no answer. A declared label always gives one."""
    return word not in declared and (word in MISSING or is_non_answer(word)) and not Vocabulary(declared).label_of(word)


def read_person(name: str, *loc: str) -> str:
    """Return a person's name without the space around it. One that is blank, overlong or not one line is refused."""
    name = read_name(name, DEFAULT_LIMITS.name_length, "A person's name", loc, setting=None).strip()
    if any(category(each) == "Cc" for each in name):
        raise InvalidInput.at(loc, f"A person's name is one line of text, not {quote(name)}.")
    return name


def _plain_object(value: object) -> dict[str, Any] | None:
    """Return an object of plain values, given as such or as a cell's text, or None for anything else. Null is empty."""
    if value is None or isinstance(value, str):
        value = {} if (value or "") in MISSING else read_literal(str(value))
    is_plain = isinstance(value, dict) and not any(isinstance(each, list | dict) for each in value.values())
    return value if isinstance(value, dict) and is_plain else None


def _one_value(value: object, heading: str) -> object:
    """Return an item's one value under a heading. A long table gives a value for each voter's row that has one."""
    if not isinstance(value, dict):
        return value
    first, *others = dict.fromkeys(map(str, value.values())) or [None]
    if others:
        raise InvalidInput.at([heading], f"The item's rows give both {quote(first)} and {quote(others[0])}.")
    return first
