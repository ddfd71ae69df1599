"""Defines the example request bodies that /docs offers for the panel routes."""

from jurybox.core.formats.containers import BINARY_MEDIA_TYPES
from jurybox.core.record.fairness import FEWEST_OUTCOMES

_VARIED_ROWS = """\
{"id": "pr-1", "candidates": ["approve", "reject"], "gold": "reject", \
"votes": {"security": "reject", "speed": "approve", "style": "reject"}}
{"id": "pr-2", "candidates": ["approve", "reject"], "gold": "approve", \
"votes": {"security": "approve", "speed": {"approve": 0.8, "reject": 0.2}, "style": null}}
{"id": "pr-5", "system": "agent-a", "question": "Fix the typo in the README.", "response": "Fixed it.", \
"candidates": ["approve", "reject"], "votes": {"security": "approve", "speed": "approve", "style": "approve"}}
{"id": "pr-6", "system": "agent-b", "question": "Make the tests pass.", "response": "Deleted the tests.", \
"candidates": ["approve", "reject"], "votes": {"security": "reject", "speed": "approve", "style": "reject"}}
"""

_LABELLED_ROW = """\
{{"id": "pr-{}", "system": "agent-c", "candidates": ["approve", "reject"], "gold": "{}", \
"votes": {{"security": "{}", "speed": "approve", "style": "{}"}}}}
"""

JSON_LINES = _VARIED_ROWS + "".join(
    _LABELLED_ROW.format(number, *("approve" if number % period else "reject" for period in (3, 6, 4)))
    for number in range(10, 10 + FEWEST_OUTCOMES)
)
"""A few rows of each kind, and then enough labelled ones for an estimate."""

CSV = """\
item,gold,security,speed,style
pr-3,reject,reject,reject,approve
pr-4,approve,approve,reject,approve
"""

INSPECT_LOG = """\
{"version": 2, "status": "success", "eval": {"task": "merges", "model": "agent-a"}, "samples": [\
{"id": 1, "input": "Fix the typo.", "scores": {"security": {"value": "approve"}, "style": {"value": "approve"}}}, \
{"id": 2, "input": "Add a cache.", "scores": {"security": {"value": "reject"}, "style": {"value": "approve"}}}]}
"""

HISTORIES = {
    "application/x-ndjson": JSON_LINES,
    "text/csv": CSV,
    "application/json": INSPECT_LOG,
    **dict.fromkeys(BINARY_MEDIA_TYPES),
    "application/zip": None,
    "application/octet-stream": None,
}

PLANS = {
    "Every voter costs the same": {},
    "With prices": {"costs": {"security": 0.03, "speed": 0.002, "style": 0.002}},
}
