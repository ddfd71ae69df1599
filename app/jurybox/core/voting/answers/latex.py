r"""Rewrites LaTeX as the plain text that one would type for it: \frac{\pi}{2} as π/2. Nothing is evaluated."""

import re
import unicodedata
from collections import deque

_DEEPEST = 16

_FRACTIONS = frozenset({r"\frac", r"\dfrac", r"\tfrac", r"\cfrac", r"\nicefrac"})
_FONTS = frozenset(
    "\\" + name for name in ("text", "textbf", "textit", "textrm", "mathrm", "mathbf", "mathit", "mbox", "operatorname")
)
_BOXES = frozenset({r"\boxed", r"\fbox"})
_FUNCTIONS = ("sin", "cos", "tan", "cot", "sec", "csc", "arcsin", "arccos", "arctan", "ln", "log", "exp")
_GREEK = {
    unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda"): letter
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
}
_SYMBOLS = (
    {rf"\{name}": f" {name} " for name in _FUNCTIONS}
    | dict.fromkeys((r"\left", r"\right", r"\displaystyle", r"\!", r"\(", r"\)", r"\[", r"\]"), "")
    | dict.fromkeys((r"\,", r"\;", r"\:", "\\ ", r"\quad", r"\qquad", "~"), " ")
    | {rf"\{sign}": sign for sign in "$%&#"}
    | {r"\cdot": "*", r"\times": "×", r"\div": "/", r"\pm": "±", r"\infty": "∞", r"\degree": "°"}
    | {r"\le": "<=", r"\leq": "<=", r"\ge": ">=", r"\geq": ">=", r"\ne": "≠", r"\neq": "≠", r"\cup": "∪", r"\cap": "∩"}
    | {r"\lt": "<", r"\gt": ">", r"\leqslant": "<=", r"\geqslant": ">=", r"\approx": "≈", r"\equiv": "≡", r"\mp": "∓"}
    | {r"\in": "∈", r"\notin": "∉", r"\subset": "⊂", r"\subseteq": "⊆", r"\emptyset": "∅", r"\varnothing": "∅"}
    | {r"\to": "→", r"\rightarrow": "→", r"\Rightarrow": "⇒", r"\angle": "∠", r"\partial": "∂", r"\nabla": "∇"}
    | {rf"\{name}": letter for name, letter in _GREEK.items()}
    | {rf"\{name.title()}": letter.upper() for name, letter in _GREEK.items()}
    | {rf"\var{name}": _GREEK[name] for name in ("epsilon", "theta", "phi", "rho")}
)
_COMMANDS = _FRACTIONS | _FONTS | _BOXES | _SYMBOLS.keys() | {r"\sqrt", r"\circ"}

_ESCAPED_TWICE = re.compile(r"(?<!\\)\\(\\(?:[a-zA-Z]++|[()\[\]]))")
_THOUSANDS = re.compile(r"(?<=[0-9])(?:\{,\}|,\\! ?|\\,)(?=[0-9]{3}(?![0-9]))")
_SPACED_MINUS = re.compile(r"^- (?=\\[dt]?frac)")
_DEGREES = re.compile(r"\^(?:\\circ|\{\\circ\})")
_TOKEN = re.compile(r"\\[a-zA-Z]++|\\.|(?<=√)[0-9.]++|.", re.DOTALL)
_ATOM = re.compile(r"[0-9.]++|[^\W\d]|sqrt\([^()]*+\)")
_PRODUCT = re.compile(r"-?(?:[\w.]|\^\w|(?<=sqrt)\([^()]*+\))++")
_WHOLE_NUMBER = re.compile(r" ?-?[0-9]++ ?")
_SIMPLE_FRACTION = re.compile(r"[0-9]++/[0-9]++")
_ENDS_TERM = frozenset([*"+-=,;<>)]}", r"\)", r"\]", r"\}", r"\right"])
_STARTS_TERM = frozenset("+-=,;<>([{")


class _MalformedError(Exception):
    """The braces do not match, or nest too deeply."""


def plain_maths(text: str) -> str:
    """Return `text` without LaTeX's notation. Unknown commands stay, and so does all of a malformed formula."""
    source = _ESCAPED_TWICE.sub(lambda command: command[1] if command[1] in _COMMANDS else command[0], text)
    source = _DEGREES.sub("°", _THOUSANDS.sub(",", _SPACED_MINUS.sub("-", source)))
    try:
        return _read_sequence(deque(_TOKEN.findall(source)), depth=0)
    except _MalformedError:
        return text


def _read_sequence(tokens: deque[str], depth: int) -> str:
    """Consume LaTeX tokens up to the brace that closes this group, or to the end, and return them as plain text."""
    parts: list[str] = []
    while tokens:
        token = tokens.popleft()
        if token == "}":
            if depth == 0:
                raise _MalformedError
            return "".join(parts)
        part = _read_fraction(parts, tokens, depth) if token in _FRACTIONS else _read_token(token, tokens, depth)
        if part and not (part.isspace() and parts and parts[-1].isspace()):
            parts.append(part)
    if depth:
        raise _MalformedError
    return "".join(parts)


def _read_token(token: str, tokens: deque[str], depth: int) -> str:
    """Return one LaTeX token as plain text, consuming from `tokens` any argument that it takes."""
    if token == "{":
        return "{" + _read_group(tokens, depth) + "}"
    if token in _FONTS:
        return _read_argument(tokens, depth)
    if token in _BOXES:
        return "(" + _read_argument(tokens, depth) + ")"
    if token in (r"\sqrt", "√"):
        return "sqrt" if _peek(tokens) in ("(", "[") else f"sqrt({_read_argument(tokens, depth).strip()})"
    if token in ("^", "_") and _peek(tokens) == "{":
        script = _read_argument(tokens, depth).strip()
        # 2^{3}4 is not 2^34, nor e^{2}x certainly e^2x.
        is_bare = _ATOM.fullmatch(script.removeprefix("-")) and not (tokens and tokens[0].isalnum())
        return token + (script if is_bare else f"({script})")
    if token in (r"\{", r"\}"):
        return token[1]
    return _SYMBOLS.get(token, token + " " if len(token) > 2 and token[0] == "\\" else token)


def _read_fraction(before: list[str], tokens: deque[str], depth: int) -> str:
    """Consume the two arguments of a LaTeX fraction and return it as a/b, with brackets where they are needed.

    `before` is the plain text so far, which decides the brackets and whether this is part of a mixed number.
    """
    numerator, denominator = _read_argument(tokens, depth).strip(), _read_argument(tokens, depth).strip()
    if numerator.isdigit() and denominator.startswith("-") and denominator[1:].isdigit():
        numerator, denominator = f"-{numerator}", denominator[1:]
    if not _PRODUCT.fullmatch(numerator):
        numerator = f"({numerator})"
    if not _ATOM.fullmatch(denominator):
        denominator = f"({denominator})"
    fraction = f"{numerator}/{denominator}"
    lead = "".join(before[-20:])
    is_last = _peek(tokens) in _ENDS_TERM or not tokens
    if is_last and len(before) < 20 and _WHOLE_NUMBER.fullmatch(lead) and _SIMPLE_FRACTION.fullmatch(fraction):
        return " " + fraction  # a mixed number
    lead = lead.rstrip()
    is_first = not lead or (lead[-1] in _STARTS_TERM and not lead.endswith(("^-", "/-")))
    return fraction if is_first and is_last else f"({fraction})"


def _read_argument(tokens: deque[str], depth: int) -> str:
    """Consume one argument of a LaTeX command, a braced group or a single token, and return it as plain text."""
    if not _peek(tokens):
        raise _MalformedError
    token = tokens.popleft()
    if token == "{":
        return _read_group(tokens, depth)
    if token in _SYMBOLS or _ATOM.fullmatch(token):
        return _SYMBOLS.get(token, token)
    raise _MalformedError


def _read_group(tokens: deque[str], depth: int) -> str:
    """Consume the rest of a braced LaTeX group and return it as plain text. Refuse one that nests too deeply."""
    if depth == _DEEPEST:
        raise _MalformedError
    return _read_sequence(tokens, depth + 1)


def _peek(tokens: deque[str]) -> str:
    """Drop leading spaces, which mean nothing in a formula, and return the next token unconsumed ("" at the end)."""
    while tokens and tokens[0].isspace():
        tokens.popleft()
    return tokens[0] if tokens else ""
