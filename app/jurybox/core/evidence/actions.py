"""What a review may decide."""

from typing import Literal, get_args

Action = Literal["APPROVE", "REWRITE", "PULL_SOURCE", "ESCALATE", "BLOCK"]

ACTIONS: tuple[Action, ...] = get_args(Action)
"""Mildest first."""

MEANINGS: dict[Action, str] = {
    "APPROVE": "use it as it stands.",
    "REWRITE": "correct the wording first.",
    "PULL_SOURCE": "get a primary source first.",
    "ESCALATE": "have the accountable person decide.",
    "BLOCK": "do not use it.",
}


def strictness(action: Action) -> int:
    return ACTIONS.index(action)


def strictest(*actions: Action | None) -> Action:
    """The strictest of the actions that are given; APPROVE where there is none."""
    return max((action for action in actions if action), key=strictness, default="APPROVE")
