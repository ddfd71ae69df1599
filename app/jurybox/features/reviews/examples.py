"""The example request bodies that /docs shows for reviews. The report is invented."""

from typing import Any

_FERRY: dict[str, Any] = {
    "report": {
        "claims": [
            {
                "id": "C1",
                "text": "The island ferry carried 1.2 million passengers in 2024.",
                "verdict": "Supported",
                "sources": [
                    {"id": "S1", "title": "A busy summer ahead", "outlet": "Island Courier", "date": "2 May 2024"},
                    {"id": "S2", "title": "Ferry has its best year", "outlet": "Island Courier", "date": "2025-01-14"},
                    {"id": "S3", "title": "Ferry has its best year - Coast Wire", "date": "2025-01-15"},
                ],
            },
            {"id": "C2", "text": "Fares were frozen in 2024.", "verdict": "Not enough evidence", "sources": []},
        ],
    },
    "context": {"role": "analyst", "use": "council briefing", "stakes": "high", "accountable": "transport lead"},
}

REVIEWS = {
    "With no judges": _FERRY,
    "With your own judges": _FERRY
    | {
        "ballots": [
            {"voter": "legal", "choice": "BLOCK", "cites": ["C2"]},
            {"voter": "editor", "choice": "BLOCK"},
            {"voter": "finance", "failed": "timeout"},
        ],
        "panel": "briefings",
    },
}
ANSWERS = {"Confirmed": {"answer": "confirmed", "by": "transport lead", "text": "The fare table is unchanged."}}
