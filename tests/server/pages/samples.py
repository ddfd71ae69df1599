"""An election for any rule, about any names; and a history with something for every chart."""

from jurybox.core.voting import RULES


def election_under(rule, a="patch", b="revert", c="wait", voters=("x", "y", "z")):
    """`a` wins under every rule that elects a name. One more seat abstains, and one fails where `a` can bear it."""
    marks = {
        "choice": [{"choice": a}, {"choice": a}, {"choice": b}],
        "opinion": [{"choice": a}, {"choice": a}, {"distribution": {a: 0.5, b: 0.5}}],
        "approval": [{"approved": [a, b]}, {"approved": [a, c]}, {"approved": []}],
        "ranking": [{"ranking": [a, b, c]}, {"ranking": [a, [b, c]]}, {"ranking": [b, a]}],
        "pairs": [
            {"ranking": [a, b, c]},
            {"ranking": [a, c, b]},
            {"comparisons": [{"first": c, "second": b, "winner": b}]},
        ],
        "distribution": [{"distribution": {a: 0.7, b: 0.2, c: 0.1}}] * 3,
        "scores": [{"scores": {a: 9, b: -2}}, {"scores": {a: 7.5, c: 0}}, {"scores": {a: 8}}],
        "estimate": [{"estimate": 10}, {"estimate": 20}, {"estimate": 30}],
        "judgements": [{"judgements": {a: True, b: True}}] * 2 + [{"judgements": {a: True, b: False}}],
    }[RULES[rule].reads]
    options = {
        "threshold": {"min_weight": 2},
        "sequential": {"agenda": [c, b, a]},
        "dictator": {"voter": voters[0]},
        "log_odds": {"accuracy": dict.fromkeys(voters, 0.8)},
        "premise_wise": {"conclusion": {"all": [a, b]}},
        "conclusion_wise": {"conclusion": {"all": [a, b]}},
    }.get(rule, {})
    ballots = [{"voter": voter, "reason": c, "cites": [b]} | mark for voter, mark in zip(voters, marks, strict=True)]
    if rule == "unanimity":
        ballots.pop()
    elif rule != "majority":
        ballots.append({"failed": c})
    return {"rule": rule, "options": options, "panel": "p", "profile": {"ballots": [*ballots, {"abstain": b}]}}


def verdicts_and_grades():
    for n in range(40):
        truth, common = "fail" if n % 4 == 0 else "pass", {"system": f"v{n % 2}"}
        yield {"candidates": ["pass", "fail"], "gold": truth, "votes": {"sure": truth, "harsh": "fail"}} | common
        yield {
            "scale": [1, 5],
            "criterion": "wit",
            "gold": 3 + n % 2,
            "votes": {"sure": 3 + n % 2, "harsh": 1 + n % 2},
        } | common
