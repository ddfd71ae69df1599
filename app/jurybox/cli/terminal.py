"""Makes users' text safe to print on a terminal."""

import sys


def printable(text: str) -> str:
    """Spell out the control characters that a terminal would obey, and any character that it cannot show."""
    text = "".join(sign if sign.isprintable() else ascii(sign)[1:-1] for sign in text)
    return text.encode(sys.stdout.encoding, errors="backslashreplace").decode(sys.stdout.encoding)
