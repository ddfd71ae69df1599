"""Example requests for elections, which the interactive API reference at /docs offers."""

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
SUPERMAJORITY = {
    "rule": "threshold",
    "options": {"min_weight": 2},
    "profile": {"ballots": [{"choice": "ship"}, {"choice": "ship"}, {"abstain": "my own work"}]},
}
LEARNED_JURY = {
    "rule": "jury",
    "panel": "merge-gate",
    "profile": {
        "candidates": ["approve", "reject"],
        "ballots": [
            {"voter": "security", "choice": "reject"},
            {"voter": "speed", "choice": "approve"},
            {"voter": "style", "choice": "reject"},
        ],
    },
}
APPROVED_TOOLS = {
    "rule": "approval",
    "profile": {"ballots": [{"approved": ["search", "calculator"]}, {"approved": ["search"]}]},
}
SCORED_DRAFTS = {
    "rule": "score_mean",
    "profile": {"ballots": [{"scores": {"short": 8, "formal": 6}}, {"scores": {"short": 7, "formal": 7}}]},
}
SITTINGS = {
    "rule": "copeland",
    "profile": {
        "ballots": [
            {
                "voter": "judge",
                "comparisons": [
                    {"first": "old", "second": "new", "winner": "new"},
                    {"first": "new", "second": "old", "winner": "new"},
                ],
            }
        ]
    },
}
GRADES = {
    "rule": "estimate_mean",
    "scale": [1, 5],
    "criterion": "coherence",
    "system": "prompt-v2",
    "profile": {"ballots": [{"estimate": 4}, {"estimate": 5}, {"estimate": 3}]},
}
PREMISES = {
    "rule": "premise_wise",
    "options": {"conclusion": {"all": ["tested", "documented"]}},
    "profile": {
        "ballots": [
            {"judgements": {"tested": True, "documented": True}},
            {"judgements": {"tested": True, "documented": False}},
            {"judgements": {"tested": False, "documented": True}},
        ]
    },
}

ELECTIONS = {
    "A merge gate, where one reviewer timed out": MERGE_GATE,
    "Ranked drafts": RANKED_DRAFTS,
    "Pooled beliefs": POOLED_BELIEFS,
    "Five samples of one model": SAMPLED_ANSWERS,
    "A supermajority, with options": SUPERMAJORITY,
    "A learned jury (equal weights until the panel is calibrated)": LEARNED_JURY,
    "Approved tools": APPROVED_TOOLS,
    "Scored drafts": SCORED_DRAFTS,
    "Pairs compared in both orders": SITTINGS,
    "Grades from 1 to 5": GRADES,
    "Premises and a conclusion": PREMISES,
}
