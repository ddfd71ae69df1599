"""Separates what a model's reply decides from how it is worded, so that an ensemble can vote on the decision.

`Decisions` reads the members' replies together and gives the answer for each one's ballot. Once the election is
counted, it chooses the reply to return from among the winner's backers. Everything follows from the schemas and the
replies, and nothing from what a field is called.
"""

from jurybox.core.decisions.decisions import Decisions
from jurybox.core.decisions.outcomes import decision_in
from jurybox.core.decisions.replies import ExpectedReply, JsonReply, MemberReply, ToolCall, ToolCalls
from jurybox.core.decisions.validity import valid_reply

__all__ = [
    "Decisions",
    "ExpectedReply",
    "JsonReply",
    "MemberReply",
    "ToolCall",
    "ToolCalls",
    "decision_in",
    "valid_reply",
]
