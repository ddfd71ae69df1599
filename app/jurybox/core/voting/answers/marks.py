r"""Finds the places where a text marks something as its answer: tags, \boxed, ####, JSON and labelled lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal

from jurybox.core.voting.answers.json_text import as_text, decode, object_spans

Kind = Literal["tag", "box", "json", "line", "sentence", "broken"]

_LOOK_BACK = 80
_MOST_WEIGHED = 100
_ASIDE = re.compile(
    r"reason|expla|rationale|justif|thought|think|analysis|step|work(?:ing)?s?$|calculation|derivation|scratch|confidence"
    r"|^why$"
)

_HASHES = re.compile(r"(?<!\S)####[ ]?(?P<value>[^#\s][^\n#]*+#?)(?=\s*+\Z|\s*+(?i:confidence|explanation):)")
_BOX_OR_BRACE = re.compile(r"(?P<box>\\{1,2}(?:boxed|fbox|framebox) ?\{)|\\.|[{}]")
_UNFILLED_BOXES = ("answer", "your answer", "final answer")
_OPERAND_BEFORE = re.compile(r"(?:[0-9)}]|(?:[-+/^_<>×±{√]|\bor|\\(?:times|cdot|pm|[lgn]eq?|sqrt))[ $]*+)\Z")
_BULLET = re.compile(r"(?:\A|\n) *+- \$*+\Z|(?:=>|->|</?\w++>)[ $]*+\Z")
_OPERAND_AFTER = re.compile(
    r"[\w(!]|[ $]*+(?:[+/^_>×=?]|<[ =0-9]|- ?[0-9]|\\(?:times|cdot|pi|sqrt|frac)|(?:or|thousand|[mb]illion)\b)"
)
_SIGN_AFTER = re.compile(r" ?\\?%")

_CLAUSE_END = re.compile(r"(?<!e\.g)[.!?;] |\n|\b(?:so|but|thus|therefore|hence)\b", re.IGNORECASE)
_NOT_ITS_OWN = re.compile(
    r"""\b(?: says?|said|states|claims?|outputs|writes|wrote|prints|concludes|ends[ ]with|quot(?:es?|ing)|example|e\.g
            | (?:response|assistant)[ ]\w[ ](?:gives|gave|returns|answers|has|contains)
            | draft|maybe|perhaps|tentative\w*+|preliminary|initial(?:ly|[ ](?:answer|guess))
            | at[ ]first | first[ ](?:guess|attempt|try)
            | I[ ](?:first[ ])?thought|tempt\w++ )\b""",
    re.IGNORECASE | re.VERBOSE,
)
_CONDITION = re.compile(r"\b(?:if|unless|when|otherwise|else|for|assuming|suppos\w++|case|according)\b", re.IGNORECASE)
_DENIED = re.compile(r"(?:\b(?:not|never|cannot|wrong|incorrect|doubt)\b|n't)[^,:=]*+:?[\s$]*+\Z", re.IGNORECASE)
_DENIED_AFTER = re.compile(
    r"[ $`\"',]*+(?:which |that |but (?:that|this|it) )?(?:is|was|would be|seems)(?: wrong| incorrect| not|n't)\b"
)


@dataclass(frozen=True, slots=True)
class AnswerMark:
    """A place where a text flags something as its answer. A *label* is a mark such as "Answer:" or "The answer is"."""

    kind: Kind
    start: int
    end: int
    """The position at which the mark ends. For a label, `read_final` decides where the value after it stops."""
    value: str | None = None
    """The marked answer, or for broken JSON what is wrong. It is None for a label, and for a box within a formula."""
    is_final: bool = False
    """Whether the mark calls itself final, as "Final answer:" does."""
    fields: dict[str, Any] | None = None

    @property
    def is_label(self) -> bool:
        """Return whether the mark is words that introduce an answer, such as "Answer:", rather than enclosing it."""
        return self.kind in ("line", "sentence")


def find_marks(text: str, keys: tuple[str, ...], further_keys: tuple[str, ...]) -> list[AnswerMark]:
    """Return the last marks of an answer in a text, in order, except any that is nested, quoted or called a draft.

    `keys` are the words for what was asked, which serve as JSON keys, tags and labels alike. `further_keys`
    serve as JSON keys alone.
    """
    found = [
        *_json_marks(text, keys + further_keys),
        *_tag_marks(text, keys),
        *_box_marks(text),
        *_label_marks(text, keys),
    ]
    marks: list[AnswerMark] = []
    position = 0
    for mark in sorted(found, key=lambda mark: (mark.start, not mark.is_label)):
        if mark.start >= position:
            position = mark.end
            if mark.fields is None or not mark.fields.keys().isdisjoint(keys + further_keys):
                marks.append(mark)
    return [mark for mark in marks[-_MOST_WEIGHED:] if _is_asserted(mark, text)]


def object_mark(start: int, written: str, decoded: dict[str, Any], keys: tuple[str, ...]) -> AnswerMark:
    """Return the mark for a JSON object that was found in a text.

    If the object holds one answer under `keys` and otherwise only remarks, such as a reason, the mark's value is that
    answer. For any other object, the value is the whole object as written.
    """
    fields = {key.lower(): value for key, value in decoded.items()}
    essential = [key for key in fields if not _ASIDE.search(key)]
    if len(essential) == 1 and essential[0] in keys:
        answer = fields[essential[0]]
        return AnswerMark("json", start, start + len(written), "" if answer is None else as_text(answer), fields=fields)
    return AnswerMark("json", start, start + len(written), written, fields=fields)


def _is_asserted(mark: AnswerMark, text: str) -> bool:
    """Return whether the writer gives a mark as its own answer, not as a quote, a draft, a condition or a denial."""
    if mark.kind == "broken" or (mark.is_label and mark.is_final):
        return True
    lead = text[max(0, mark.start - _LOOK_BACK) : mark.start]
    if lead.rpartition("\n")[2].startswith("> "):
        return False
    clause = _CLAUSE_END.split(lead)[-1]
    if mark.is_label:
        return not (_NOT_ITS_OWN.search(clause) or _CONDITION.search(clause))
    return not (_NOT_ITS_OWN.search(clause) or _DENIED.search(clause) or _DENIED_AFTER.match(text, mark.end))


def _json_marks(text: str, keys: tuple[str, ...]) -> Iterator[AnswerMark]:
    """Yield a mark for each JSON object in the text. One that is cut off or malformed has the kind `broken`."""
    for start, end in object_spans(text):
        if end is not None and (decoded := decode(text[start:end])) is not None:
            yield object_mark(start, text[start:end], decoded, keys)
        else:
            yield AnswerMark("broken", start, start + 1, "truncated" if end is None else "malformed JSON")


def _tag_marks(text: str, keys: tuple[str, ...]) -> Iterator[AnswerMark]:
    """Yield a mark for each tagged answer in the text, such as <answer>7</answer>, [[A]] or "#### 7"."""
    for pattern in (*_tag_patterns(keys), _HASHES):
        for tag in pattern.finditer(text):
            yield AnswerMark("tag", *tag.span(), tag["value"].strip(), is_final=True)


@cache
def _tag_patterns(keys: tuple[str, ...]) -> tuple[re.Pattern[str], ...]:
    """Compile the patterns for answers in tags named after `keys`, in double brackets, and after [RESULT]."""
    names = rf"(?:final[-_ ]?)?(?:{'|'.join(keys)})|final|solution|result"
    element = rf"<(?P<name>{names})>(?P<value>(?:[^<]++|<(?!/?(?:{names})>))*+)</(?P=name)>"
    bracketed = rf"\[(?P<name>{names})\](?P<value>(?:[^[]++|\[(?!/?(?:{names})\]))*+)\[/(?P=name)\]"
    # MT-Bench's judges write [[A]] or [[7]], and Prometheus's [RESULT] 4. Elsewhere [[7]] is a citation or a matrix.
    short = r"[0-9]{1,3}(?:\.[0-9]++)?" if "grade" in keys else "[a-z]|tie"
    brackets = rf"(?<![\w\]])\[\[(?P<value>{short})\]\](?!\()"
    result = rf"\[RESULT\]:? ?(?P<value>{short})(?=\.?\s*+\Z)"
    return tuple(re.compile(pattern, re.IGNORECASE) for pattern in (element, bracketed, brackets, result))


def _box_marks(text: str) -> Iterator[AnswerMark]:
    r"""Yield a mark for each outermost LaTeX box in the text, such as \boxed{7}."""
    if "box" not in text:
        return
    opened: list[re.Match[str]] = []
    outermost: list[tuple[re.Match[str], int]] = []
    for token in _BOX_OR_BRACE.finditer(text):
        if token["box"] or token[0] == "{":
            opened.append(token)
        elif token[0] == "}" and opened and (opener := opened.pop())["box"]:
            while outermost and outermost[-1][0].start() > opener.start():
                outermost.pop()
            outermost.append((opener, token.end()))
    yield from (_box_mark(text, opener, end) for opener, end in outermost)


def _box_mark(text: str, opener: re.Match[str], end: int) -> AnswerMark:
    """Return the mark for one LaTeX box. Its value is None if the box is only an operand of a larger formula."""
    mark = AnswerMark("box", opener.start(), end)
    lead = text[max(0, mark.start - _LOOK_BACK) : mark.start]
    if (_OPERAND_BEFORE.search(lead) and not _BULLET.search(lead)) or _OPERAND_AFTER.match(text, end):
        return mark
    content = text[opener.end() : end - 1]
    if content.lower() in _UNFILLED_BOXES:
        return replace(mark, value="")
    return replace(mark, value=content + "%" if _SIGN_AFTER.match(text, end) else content)


def _label_marks(text: str, keys: tuple[str, ...]) -> Iterator[AnswerMark]:
    """Yield a mark for each label in the text, such as "Answer:" or "The answer is", with no value as yet."""
    for label in _label_pattern(keys).finditer(text):
        starts_line = text[max(0, label.start() - 1) : label.start()] in ("", "\n")
        is_line = starts_line and label["colon"] is not None
        words = label[0].lower()
        yield AnswerMark(
            "line" if is_line else "sentence",
            *label.span(),
            is_final="final" in words.replace("finally", "") or (is_line and "verdict" in words),
        )


@cache
def _label_pattern(keys: tuple[str, ...]) -> re.Pattern[str]:
    """Compile the pattern for labels that introduce an answer, such as "Answer:", from the words in `keys`.

    A label opens a sentence or draws a conclusion, so "I doubt that the answer is 7" has none.
    """
    choosing = r"| I(?:[ ]would|[ ]will|'d|'ll)?[ ](?:choose|pick|select|go[ ]with)\b" if "choice" in keys else ""
    return re.compile(
        rf"""(?: ^ | (?<=\n) | (?<=[.!?][ ])
              | (?<=[,;—-][ ])(?=so[ ]|thus|therefore|hence|but[ ]|the[ ]|my[ ]|final[ ]) )
        [ ]?(?:(?:\#{{1,6}}|[-*])[ ])? (?:\*\*)?
        (?: (?: so|thus|therefore|hence|finally|consequently|well|sure|ok|okay|overall|in[ ](?:conclusion|summary)
              | clearly|obviously|but|(?:this|that)[ ]means|based[ ]on[ ](?:this|that|the[ ]above) ),?[ ] )?
        (?: I(?:[ ]think|[ ]believe|(?:'m|[ ]am)[ ](?:confident|sure))[ ](?:that[ ])? )?
        (?: (?:(?:the|my|our)[ ])? (?:(?:final|correct|right|best|exact|selected|chosen)[ ])?
            (?: {"|".join(keys)} | (?<=final[ ])(?:result|decision|choice) | (?<!,[ ]the[ ])(?<=the[ ])result
              | (?:(?<=correct[ ])|(?<=best[ ])|(?<=selected[ ])|(?<=chosen[ ]))(?:option|choice) | final(?=:) )
            (?:[ ]to[ ](?:the|this|your)[ ](?:question|problem))?
            (?: (?:'s(?=[ ]-?[0-9])|[ ]is|[ ](?:would|should|must)[ ]be)\b (?::|\.{{3}}(?=[ ]))?
              | (?:\*\*)?[ ]?(?P<colon>[:=\n]|(?<=[ ])[-—](?=[ ])) )
          {choosing} )""",
        re.IGNORECASE | re.VERBOSE,
    )
