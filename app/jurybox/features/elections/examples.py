"""The bodies that /docs offers."""

MERGE_GATE = {
    "rule": "majority",
    "profile": {
        "candidates": ["approve", "reject"],
        "ballots": [
            {"voter": "security", "choice": "approve"},
            {"voter": "speed", "choice": "reject", "reason": "one query per row"},
            {"voter": "style", "failed": "timeout"},
        ],
    },
    "panel": "merge-gate",
    "metadata": {"pull_request": 412},
}
RANKED_DRAFTS = {
    "rule": "borda",
    "profile": {
        "ballots": [
            {"voter": "editor", "ranking": ["short", "formal", "playful"], "weight": 2},
            {"voter": "legal", "ranking": ["formal", ["short", "playful"]]},
            {"voter": "support", "ranking": ["playful", "short"]},
        ]
    },
}
POOLED_BELIEFS = {
    "rule": "opinion_pool",
    "profile": {
        "ballots": [
            {"distribution": {"bug": 0.55, "clean": 0.45}},
            {"distribution": {"bug": 0.55, "clean": 0.45}},
            {"distribution": {"bug": 0.1, "clean": 0.9}},
        ]
    },
}
SAMPLED_ANSWERS = {
    "rule": "plurality",
    "profile": {"ballots": [{"answer": text} for text in ("7", "seven", "The answer is 7.", "8", "8")]},
}

ELECTIONS = {
    "A merge gate, where one reviewer timed out": MERGE_GATE,
    "Ranked drafts": RANKED_DRAFTS,
    "Pooled beliefs": POOLED_BELIEFS,
    "Five samples of one model": SAMPLED_ANSWERS,
}
