"""Peels what surrounds an answer: prefaces, quotes, Markdown, maths delimiters and closing punctuation."""

import re
from itertools import pairwise

# Each layer costs a pass over the text, so their number is bounded.
_MOST_LAYERS = 12

_PAIRS = (
    ("**", "**"),
    ("*", "*"),
    ("_", "_"),
    ("`", "`"),
    ('"', '"'),
    ("'", "'"),
    ("$$", "$$"),
    ("$", "$"),
    ("\\(", "\\)"),
    ("\\[", "\\]"),
    ("<answer>", "</answer>"),
    ("<b>", "</b>"),
    ("<strong>", "</strong>"),
    ("\\begin{equation}", "\\end{equation}"),
    ("\\begin{equation*}", "\\end{equation*}"),
)
_OPENERS = tuple(opener for opener, _ in _PAIRS)
_FRAME = re.compile(
    r"""```(?:[a-z]*+\n)?(?P<fenced>[^`]*+)```
      | __(?!(?-i:[a-z_]++)$)(?P<bold>[^_]++)__                     # but __init__ is a name
      | (?:\#{1,6}|[*•])[ ](?P<marked>[^\n]++)
      | \{\s*+"(?:final_)?answer"\s*+:\s*+(?P<json>"[^"]*+"|[-+.\w]++)\s*+\}
      | (?P<before_postface>[^ ]++) [ ]is[ ](?:the|my)[ ] (?:(?:final|correct|right)[ ])? answer
      | (?P<cut_from_json>[^"]++)",""",
    re.IGNORECASE | re.VERBOSE,
)

# A preface opens a sentence or draws a conclusion, so "I doubt that the answer is 7" has none.
_PREFACE = re.compile(
    r"""(?: ^ | (?<=\n) | (?<=[.!?][ ]) | (?<=[,;][ ])(?=so[ ]|thus|therefore|hence) )
        (?:\#{1,6}[ ])? (?P<bold>\*\*)?
        (?: (?: so|thus|therefore|hence|finally|consequently|well|sure|ok|okay|in[ ](?:conclusion|summary)
              | based[ ]on[ ](?:this|that|the[ ]above) ),?[ ] )?
        (?: I[ ](?:think|believe)[ ](?:that[ ])? )?
        (?: (?:the|my|our)[ ] )? (?: (?:final|correct|right|best)[ ] )?
        (?: answer | (?<=final[ ])result | (?<=the[ ])result | (?:(?<=correct[ ])|(?<=best[ ]))(?:option|choice) )
        (?: [ ]to[ ](?:the|this|your)[ ](?:question|problem) )?
        (?: (?:'s(?=[ ]-?[0-9])|[ ]is|[ ](?:would|should|must)[ ]be)\b (?::|\.{3}(?=[ ]))?
          | (?P<closed>\*\*)?[ ]?[:=\n] )""",
    re.IGNORECASE | re.VERBOSE,
)
_OPENING_WORDS = re.compile(
    r"""(?: (?:therefore|thus|hence|so),
          | (?:ans|result|solution):
          | I[ ](?:think|believe)[ ]it(?:[ ]is|'s)
          | (?: it(?:[ ]is|'s) | I[ ]think | the[ ]solution[ ]is | therefore | thus | hence ) (?=[ ]-?[0-9])
          | it(?:[ ]is|'s) (?=[ ]\S++$)
          | I(?:[ ]would|'d)?[ ](?:choose|pick|say)
        )[ ]""",
    re.IGNORECASE | re.VERBOSE,
)
_EXPLANATION = re.compile(r"(?<=\n)(?:\*\*)?(?:explanation|reasoning|rationale)(?:\*\*)?:", re.IGNORECASE)
_SPACES = re.compile(r"[ \t]{2,}|\t")
_SIGN_OFF = "I hope it is correct."

_BOX = re.compile(r"\\(?:boxed|fbox) ?\{")
_BRACE = re.compile(r"\\.|[{}]")
_LEADS_TO_BOX = re.compile(r"(?:\b(?:is|are|get|equals)|[:.\n])[\s$*]*+(?:\\{1,2}[(\[]\s*+)?\\?$")
_DOUBT = re.compile(r"\b(?:not|no|never|cannot|wrong|incorrect|doubt|false)\b|n't", re.IGNORECASE)
_LOOK_BACK = 80
_UNFILLED_BOXES = ("answer", "your answer", "final answer")

_FACTORIAL = re.compile(r"(?:[0-9)}!]|\b[a-z])!$")


def unwrap(text: str) -> str:
    """Return the answer that `text` states, without its packaging; it is empty where there was only packaging."""
    text = _SPACES.sub(" ", text.rpartition("</think>")[2]).replace("\r\n", "\n")
    text = text.strip().removesuffix(_SIGN_OFF).rstrip()
    for _ in range(_MOST_LAYERS):
        for peel in (_frame, _closing_punctuation, _pair, _preface, _box):
            inner = peel(text)
            if inner is not None:
                text = inner.strip()
                break
        else:
            break
    return text


def _frame(text: str) -> str | None:
    frame = _FRAME.fullmatch(text)
    return "".join(frame.groups("")) if frame else None


def _closing_punctuation(text: str) -> str | None:
    if text.endswith((".", ",", ";")) and not text.endswith(("..", "\\,", "\\;")):
        return text[:-1]
    if text.endswith("!") and not _FACTORIAL.search(text.rstrip("!")[-2:] + "!"):
        return text.rstrip("!")
    return None


def _pair(text: str) -> str | None:
    if not text.startswith(_OPENERS):
        return None
    for opener, closer in _PAIRS:
        if text.startswith(opener) and text.endswith(closer):
            inner = text[len(opener) : -len(closer)]
            if closer not in inner.replace("\\$", ""):
                return inner
    if text.startswith("***") and text.endswith("***"):
        return text[2:-2]
    return None


def _preface(text: str) -> str | None:
    if opening := _OPENING_WORDS.match(text):
        return text[opening.end() :]
    lowered = text.lower()
    if not any(word in lowered for word in ("answer", "result", "option", "choice")):
        return None
    prefaces = list(_PREFACE.finditer(text))
    if not prefaces:
        return None
    last = prefaces[-1]
    stated = text[last.end() :]
    if last["bold"] and not last["closed"]:
        stated = stated.replace("**", "", 1)
    # "Part 1. Answer: 3. Part 2. Answer: 4" states two things; a preface that merely repeats the last word does not.
    if len(prefaces) > 1 and any(_differs(text, *pair, stated) for pair in pairwise(prefaces)):
        return None
    return _EXPLANATION.split(stated, maxsplit=1)[0].strip() or stated


def _differs(text: str, preface: re.Match[str], following: re.Match[str], stated: str) -> bool:
    earlier = text[preface.end() : following.start()].strip(" \n*.")
    return bool(earlier) and earlier != stated.strip(" \n*.")


def _box(text: str) -> str | None:
    r"""The content of the first \boxed{}, where the text builds up to it and ends with it."""
    box = _BOX.search(text)
    if not box:
        return None
    end = _closing_brace(text, box.end())
    if end is None or text[end + 1 :].strip(" \n$*.\\)]"):
        return None
    lead = text[max(0, box.start() - _LOOK_BACK) : box.start()]
    if lead.strip("\\") and (not _LEADS_TO_BOX.search(lead) or _DOUBT.search(lead.rpartition(". ")[2])):
        return None
    content = text[box.end() : end]
    return "" if content.lower() in _UNFILLED_BOXES else content


def _closing_brace(text: str, start: int) -> int | None:
    depth = 1
    for brace in _BRACE.finditer(text, start):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if depth == 0:
            return brace.start()
    return None
