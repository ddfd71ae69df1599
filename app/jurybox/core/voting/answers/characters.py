"""Normalisation of the characters that Unicode can spell in several ways."""

import re
import unicodedata

_LOOK_ALIKES = str.maketrans(
    dict.fromkeys("−‐‑‒–﹣", "-")
    | dict.fromkeys("‘’‚‹›", "'")
    | dict.fromkeys("“”„«»「」", '"')
    | dict.fromkeys("⁄∕÷", "/")
    | dict.fromkeys("·⋅∗", "*")
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufe0f\ufeff", "")
    | {"。": ".", "٫": ".", "٬": ",", "≤": "<=", "≥": ">="}
)

# Compatibility normalisation alone would read 2³ as 23, and 1½ as 11/2.
_SUPERSCRIPT = re.compile("[⁰¹²³⁴-⁹⁺⁻ⁿⁱˣ]+")
_SUBSCRIPT = re.compile("[₀-₉₊₋ₙᵢₓ]+")
_VULGAR_FRACTION = re.compile("[¼-¾⅐-⅞]")
_THOUSANDS_SPACE = re.compile("(?<=[0-9])[\u00a0\u2009\u202f](?=[0-9]{3}(?![0-9]))")
_FOREIGN_DIGIT = re.compile(r"[^\D0-9]")

# Normalising sorts each run of combining marks in quadratic time. As in Unicode's stream-safe format (UAX #15),
# a combining grapheme joiner ends any run longer than a language has use for.
_LONG_RUN_OF_MARKS = re.compile(r"(?:[^\w\x00-\u02ff]|[\uff9e\uff9f]){30}")


def plain_characters(text: str) -> str:
    """Return `text` in normal form KC, with plain quotes and signs, and with raised and lowered digits as LaTeX."""
    if text.isascii():
        return text
    text = _THOUSANDS_SPACE.sub(",", text)
    text = _SUPERSCRIPT.sub(r"^{\g<0>}", text)
    text = _SUBSCRIPT.sub(r"_{\g<0>}", text)
    text = _VULGAR_FRACTION.sub(_as_latex_fraction, text)
    text = _LONG_RUN_OF_MARKS.sub("\\g<0>\u034f", text)
    text = unicodedata.normalize("NFKC", text).translate(_LOOK_ALIKES)
    return _FOREIGN_DIGIT.sub(lambda digit: str(int(digit[0])), text)


def _as_latex_fraction(fraction: re.Match[str]) -> str:
    r"""Rewrite a matched fraction character, such as ½, as \frac{1}{2}."""
    numerator, denominator = unicodedata.normalize("NFKC", fraction[0]).split("⁄")
    return rf"\frac{{{numerator}}}{{{denominator}}}"
