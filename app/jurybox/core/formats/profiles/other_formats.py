"""Recognises formats of ballots that jurybox does not read, so that their refusal gives the real reason."""

import re
from itertools import islice

from jurybox.core.formats.lines import COMMENT, error_on_line, read_lines

_SAMPLE_LINES = 50
_BLT = re.compile(r"[0-9]++ ++[0-9]++\n(?:-[-0-9 ]++\n)?(?:\([^)\n]*+\) *+)?[0-9.]++(?: ++[-=0-9]++)*? ++0\n")
_ABIF = re.compile(r"^(?:=\S[^:\n]*+: *+\[|[0-9]++ *+[:*] *+[^\s0-9][^\n]*[>=/])", re.MULTILINE)


def refuse_other_formats(text: str) -> None:
    """Raise InvalidInput, with advice on converting it, for a file in the BLT or the ABIF format."""
    lines = (line.strip() for line in islice(read_lines(text), _SAMPLE_LINES))
    top = "".join(line[:200] + "\n" for line in lines if line and not line.startswith(COMMENT))
    for name, is_so in (("a BLT file", _BLT.match(top)), ("an ABIF file", _ABIF.match(top) or _has_abif_title(top))):
        if is_so:
            message = f"This is {name}, which jurybox does not read. Save it as PrefLib, or as CSV with count,ranking."
            raise error_on_line(1, message)


def _has_abif_title(top: str) -> bool:
    """Say whether a file's first lines are ABIF's metadata, followed by its candidates or ballots."""
    return top.startswith(("{", "@")) and bool(_ABIF.search(top))
