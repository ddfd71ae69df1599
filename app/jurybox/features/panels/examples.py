"""The bodies that /docs offers."""

JSON_LINES = """\
{"id": "pr-1", "candidates": ["approve", "reject"], "gold": "reject", \
"votes": {"security": "reject", "speed": "approve", "style": "reject"}}
{"id": "pr-2", "candidates": ["approve", "reject"], "gold": "approve", \
"votes": {"security": "approve", "speed": {"approve": 0.8, "reject": 0.2}, "style": null}}
"""

CSV = """\
item,gold,security,speed,style
pr-3,reject,reject,reject,approve
pr-4,approve,approve,reject,approve
"""

HISTORIES = {"application/x-ndjson": JSON_LINES, "text/csv": CSV}

PLANS = {
    "Every voter costs the same": {},
    "With prices": {"costs": {"security": 0.03, "speed": 0.002, "style": 0.002}},
}
