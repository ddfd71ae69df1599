"""The summary of a review in words, for a terminal."""

import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

from jurybox.core.evidence.actions import MEANINGS
from jurybox.core.evidence.source_check import ClaimAudit

_WIDTH = 100


def summarise(review: Mapping[str, Any], request: Mapping[str, Any]) -> str:
    """Write a review as text for a terminal. `review` is the API's reply as plain data, and `request` its request."""
    floor = f", floor {review['floor']}" if review["floor"] else ""
    changed = " The panel changed the action." if review["panel_added"] else ""
    lines = [
        f"{review['action']}: {MEANINGS[review['action']]}",
        f"Stakes {request['context']['stakes']}, baseline {review['baseline']}{floor}.{changed}",
        *review["reasons"],
    ]
    if election := review["election"]:
        votes = ", ".join(f"{action} {weight:g}" for action, weight in election["scores"].items() if weight)
        turnout = election["turnout"]
        lines.append(f"{turnout['counted']} of {turnout['seats']} judges voted{': ' if votes else ''}{votes}.")
    if size := review.get("effective_size"):
        lines.append(f"By its record, the panel is worth {size:.1f} independent judges.")
    for claim, audit in zip(request["report"]["claims"], review["claims"], strict=True):
        lines += ["", f"{audit['id']}: {claim['text']}", *(f"  {line}" for line in _describe_audit(audit))]
    for finding in request["report"].get("findings") or ():
        described = finding.get("text") or finding.get("category") or ""
        lines += ["", f"{finding['id']} ({finding['severity']}): {described}"]
    if question := review["question"]:
        lines += ["", f"Question for {question['to'] or 'the accountable person'}:", f"  {question['text']}"]
    return "\n".join(map(_wrapped, lines))


def _describe_audit(audit: ClaimAudit) -> Iterator[str]:
    """Yield the lines that describe a claim's audit: its verdict, and which sources were dropped, merged or undated."""
    verdict = audit["verdict"].replace("_", " ").capitalize()
    yield f"{verdict}. Sources: {audit['listed']} listed, {audit['usable']} usable, {audit['origins']} independent."
    if audit["verifier_flag"]:
        yield "The verdict is doubtful: its own remark gives the claim's figure."
    if audit["forecast"]:
        yield "A forecast, so no source is too early."
    yield from (f"Dropped {source['id']}. {source['reason']}" for source in audit["dropped"])
    yield from (reason for group in audit["groups"] for reason in group["reasons"])
    if audit["undated"]:
        yield f"Undated: {', '.join(audit['undated'])}."


def _wrapped(line: str) -> str:
    """Wrap one line to the summary's width, keeping its indent.

    Control characters are escaped, so that a report cannot redraw the terminal or forge a line.
    """
    indent = "  " if line.startswith("  ") else ""
    shown = "".join(sign if sign.isprintable() else ascii(sign)[1:-1] for sign in " ".join(line.split()))
    return textwrap.fill(shown, _WIDTH, initial_indent=indent, subsequent_indent=f"{indent}  ")
