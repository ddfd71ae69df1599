"""The example request bodies that /docs shows for the analysis routes."""

ANALYSES = {
    "Three rules, three winners": {
        "profile": {
            "ballots": [
                {"ranking": ["patch", "rewrite", "revert"], "weight": 6},
                {"ranking": ["revert", "patch", "rewrite"], "weight": 4},
                {"ranking": ["revert", "rewrite", "patch"], "weight": 3},
                {"ranking": ["rewrite", "patch", "revert"], "weight": 4},
                {"ranking": ["rewrite", "revert", "patch"], "weight": 2},
            ]
        }
    },
    "A spoiler under plurality": {
        "rule": "plurality",
        "axis": ["low", "medium", "high"],
        "profile": {
            "ballots": [
                {"ranking": ["low", "medium", "high"], "weight": 4},
                {"ranking": ["medium", "high", "low"], "weight": 2},
                {"ranking": ["high", "medium", "low"], "weight": 3},
            ]
        },
    },
}
DECISIONS = {
    "A merge gate": {"species": "judgement", "options": 2, "stakes": False},
    "Agents sharing out a budget": {"species": "preference", "options": 5, "stakes": True},
}
JURIES = {
    "Nine judges that err together": {"accuracy": 0.7, "size": 9, "correlation": 0.44},
    "Votes against errors": {"accuracy": 0.7, "target": 0.99, "cost_per_vote": 0.02, "cost_per_error": 2},
    "Some questions are hard": {"accuracy": 0.9, "hard_share": 0.25, "hard_accuracy": 0.4, "size": 21},
}
