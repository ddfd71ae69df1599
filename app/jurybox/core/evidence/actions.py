"""The actions that a review may decide on, and their order of strictness."""

from typing import Literal, get_args

Action = Literal["APPROVE", "REWRITE", "PULL_SOURCE", "ESCALATE", "BLOCK"]

ACTIONS: tuple[Action, ...] = get_args(Action)
"""The actions, in order from the mildest to the strictest."""

MEANINGS: dict[Action, str] = {
    "APPROVE": "use it as it stands.",
    "REWRITE": "correct the wording first.",
    "PULL_SOURCE": "get a primary source first.",
    "ESCALATE": "have the accountable person decide.",
    "BLOCK": "do not use it.",
}


def strictness(action: Action) -> int:
    """Return an action's rank, from 0 for APPROVE up to 4 for BLOCK."""
    return ACTIONS.index(action)


def strictest(*actions: Action | None) -> Action:
    """Return the strictest of the actions, ignoring None. Return APPROVE where there is none."""
    return max((action for action in actions if action), key=strictness, default="APPROVE")
