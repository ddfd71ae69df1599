"""Extraction of the final answer from a model's text. Every reader of a reply or a free-text ballot starts here.

A *mark* is a place where the text flags something as its answer, such as "Answer: 7" or a tag. The last mark is the
answer, unless the text then takes it back or an earlier mark has as good a claim. The time taken is linear in the
length of the text.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from jurybox.core.voting.answers.json_text import as_text, whole_json
from jurybox.core.voting.answers.marks import AnswerMark, find_marks, object_mark
from jurybox.core.voting.answers.reasoning import Unreadable, without_reasoning

ANSWER_KEYS = ("final_answer", "answer", "verdict")

_SPACES = re.compile(r"[ \t]{2,}|\t")
_FULL_STOP = re.compile(r"(?<=[^A-Z.])\.\Z")
_DECORATION = " \n*_`$.\"'"
_SECOND_THOUGHT = re.compile(
    r"""(?: ^ | [\n.!?,;(—…] | [ ]- ) [ *]{0,3} (?:(?:but|oh|no),?[ ])?
        (?: (?:wait|actually|hm++|oops|sorry|correction|hold[ ]on|scratch[ ]that|never[ ]?mind|I[ ]meant?|nope)\b
          | no[,.!:] | (?:edit|revised|update): )
      | \b(?: on[ ](?:second[ ]thoughts?|reflection) | reconsider\w*+
            | I[ ](?:was[ ]wrong|made[ ]an?[ ](?:mistake|error)|take[ ](?:it|that)[ ]back|should[ ]have[ ]said)
            | my[ ](?:mistake|bad) | I[ ]retract | (?:ignore|disregard)[ ](?:that|the[ ]above)
            | chang\w++[ ](?:my[ ]mind|my[ ]answer|it[ ]to) | it[ ](?:must|should|has[ ]to)[ ]be[ ]\S++\s*+$
            | (?:that|this)(?:'s|[ ]is|[ ]was|[ ]seems)[ ]
              (?:wrong|incorrect|mistaken|an?[ ](?:error|mis\w++)|not[ ](?:right|correct|it))
            | (?:that|this)[ ](?:isn't|can't[ ]be|cannot[ ]be)[ ](?:right|correct) )""",
    re.IGNORECASE | re.VERBOSE,
)
_NEXT_PART = re.compile(r"\b(?:part|question|problem|q) ?\(?(?:[0-9]|[a-h]\b)|(?<!\S)\(?[b-h]\)", re.IGNORECASE)
# A model with no stop sequence goes on to set itself another question, and answers that.
_NEW_QUESTION = re.compile(r"\n(?:Question|Problem|Q):")
_PROSE_BETWEEN = re.compile(r"[^\W\d]{2} [^\W\d]{2}|wrong|incorrect")
# Where a stated answer stops: at a labelled remark or, if it is short, at the sentence that explains it.
_REMARK = re.compile(
    r"""(?:\n|(?<=[.,;])[ ]|[ ]\() [-* ]{0,4}
        (?:explanation|reason(?:ing)?|rationale|justification|confidence(?:[ ]\w++)?|certainty|probability
           |sources?|note)
        (?:\*\*)?: | [ ]\(confidence[ ] | [ ]I[ ]hope[ ](?:it|this|that)[ ]""",
    re.IGNORECASE | re.VERBOSE,
)
_SHORT_THEN_PROSE = re.compile(
    r"""(?P<answer> (?:\S++[ ]){0,2}\S++(?<![:,]) (?=[ ]?\n) | \S*?[0-9a-z][*$]*+(?<![A-Z][a-z])\.(?=[ ]) )
            (?=\s++[A-Z][a-z']*+,?[ ]\S++[ ]\S)
      | (?P<reasoned> [^\s,]++ ) (?=,?[ ](?:because|since)[ ])""",
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Final:
    """The final answer that was found in a text, and how the text gave it."""

    text: str
    """The marked answer or, with no mark, the whole text without its reasoning."""
    is_marked: bool = False
    fields: dict[str, Any] | None = None
    """The JSON object that was the mark, with its keys in lower case."""
    after: str = ""
    """The text that follows the marked answer."""
    is_revised: bool = False
    """Whether an earlier mark gave a different answer."""
    is_called_final: bool = False
    """Whether the text itself calls the answer final, as "Final answer:" does."""


def _plain_spelling(value: str) -> object:
    """Return an answer without case or surrounding decoration. By default, two marks agree where this is equal."""
    return value.strip(_DECORATION).casefold()


def read_final(
    reply: str,
    keys: tuple[str, ...] = ANSWER_KEYS,
    meaning: Callable[[str], object] = _plain_spelling,
    *,
    further_keys: tuple[str, ...] = (),
) -> Final:
    """Find the final answer in a model's reply, or raise `Unreadable` if it is empty, cut off, or gives two answers.

    `keys` are the words for what was asked, such as "grade". `further_keys` count only as keys of JSON. Two marks agree
    where the function `meaning` gives the same value for both.
    """
    text = reply.strip()
    if (whole := whole_json(text)) is None:  # Otherwise any tag in it is quoted.
        text = without_reasoning(text)
        whole = whole_json(text)
    if isinstance(whole, dict):
        mark = object_mark(0, text, whole, keys + further_keys)
        return Final(mark.value or "", is_marked=True, fields=mark.fields)
    text = text.replace("\r\n", "\n")
    if "{" not in text:
        text = _SPACES.sub(" ", text)
    marks = list(_with_values(find_marks(text, keys, further_keys), text))
    if not marks:
        return Final(text)
    *earlier, last = marks
    _refuse_broken_json(marks, text)
    if last.value is None:
        return Final(text)
    after = text[last.end :]
    if _SECOND_THOUGHT.search(_REMARK.split(after, maxsplit=1)[0]):
        raise Unreadable("it takes its answer back, and marks no other")
    meant = meaning(_answer_of(last, keys))
    others = (mark for mark in reversed(earlier) if mark.kind != "broken")
    other = next((mark for mark in others if mark.value is None or meaning(_answer_of(mark, keys)) != meant), None)
    runs_on = not last.is_final and last.kind != "json" and _NEW_QUESTION.search(text, marks[0].end, last.start)
    if other and (runs_on or not _supersedes(last, other, text[other.end : last.start])):
        raise Unreadable("it gives two answers, and marks neither as final")
    return Final(last.value, True, last.fields, after, is_revised=other is not None, is_called_final=last.is_final)


def final_answer(reply: str) -> str:
    """Return a reply's marked final answer or, if it has no single one, the whole reply without its reasoning.

    Raise `Unreadable` where nothing is left.
    """
    with suppress(Unreadable):
        return read_final(reply).text
    return without_reasoning(reply)


def has_second_thoughts(text: str) -> bool:
    """Return whether the text takes back what was said before it, with words such as "wait" or "I was wrong"."""
    return bool(_SECOND_THOUGHT.search(text))


def _answer_of(mark: AnswerMark, keys: tuple[str, ...]) -> str:
    """Return the answer that a mark gives: the first of `keys` in its JSON object, or else the mark's own value."""
    fields = mark.fields or {}
    return next((as_text(fields[key]) for key in keys if key in fields), mark.value or "")


def _with_values(marks: list[AnswerMark], text: str) -> Iterator[AnswerMark]:
    """Yield the marks, giving each label such as "Answer:" the text that follows it as its value.

    A boxed answer on the label's own line is a part of that value, and not a mark of its own.
    """
    at, is_final = 0, False
    while at < len(marks):
        mark, at = marks[at], at + 1
        if mark.is_label:
            label_end, next_start = mark.end, marks[at].start if at < len(marks) else len(text)
            if at < len(marks) and not text[label_end:next_start].strip(" \n*`") and marks[at].kind != "box":
                is_final |= mark.is_final  # It only introduces the next mark.
                continue
            seen = label_end
            while at < len(marks) and marks[at].kind == "box" and not _has_line_break(text, seen, marks[at], label_end):
                seen, at = marks[at].end, at + 1
            mark = _with_stated_answer(mark, text[label_end : marks[at].start if at < len(marks) else len(text)], text)
        yield replace(mark, is_final=True) if is_final else mark
        is_final = False


def _has_line_break(text: str, start: int, mark: AnswerMark, label_end: int) -> bool:
    """Return whether a line break lies between `start` and the mark, ignoring any that directly follows the label."""
    between = text[start : mark.start]
    return "\n" in (between.lstrip(" \n*$\\[") if start == label_end else between)


def _with_stated_answer(label: AnswerMark, following: str, text: str) -> AnswerMark:
    """Return a label's mark with its value set to the answer in `following`, cut short before any explanation."""
    stated = following.lstrip()
    start = label.end + len(following) - len(stated)
    stated = _REMARK.split(stated, maxsplit=1)[0].strip() or stated
    opens_bold = text.count("**", label.start, label.end) == 1
    skipped = len(stated) - len(stated.removeprefix("**").lstrip()) if opens_bold else 0
    if short := _SHORT_THEN_PROSE.match(stated, skipped):
        stated = stated[: short.end()]
    value = stated.replace("**", "", 1) if opens_bold else stated
    return replace(label, end=start + len(stated), value=_FULL_STOP.sub("", value.strip()))


def _refuse_broken_json(marks: list[AnswerMark], text: str) -> None:
    """Raise `Unreadable` if the reply has broken JSON, unless its last mark clearly comes after that JSON.

    Neither a draft before the broken JSON nor a phrase within it may stand in for it.
    """
    last = marks[-1]
    broken = next((mark for mark in reversed(marks) if mark.kind == "broken"), None)
    if broken is None:
        return
    starts_line = text[broken.end : last.start].rstrip(" $*\\[(").endswith("\n")
    is_outside = starts_line or last.kind == "json" or (last.is_final and last.end == len(text))
    if last is broken or not is_outside:
        raise Unreadable(broken.value)


def _supersedes(last: AnswerMark, other: AnswerMark, between: str) -> bool:
    """Return whether the last mark replaces an earlier one that gave another answer.

    Otherwise it contradicts that mark, or answers another part of the question. `between` is the text between the two.
    """
    if last.kind == "json" or has_second_thoughts((other.value or "") + between):
        return True
    if last.is_final:
        return "\n" in between or last.kind != other.kind or not other.is_final
    if last.kind == "sentence":
        return False
    if last.kind != other.kind:
        return True
    return "\n" in between and bool(_PROSE_BETWEEN.search(between)) and not _NEXT_PART.search(between)
