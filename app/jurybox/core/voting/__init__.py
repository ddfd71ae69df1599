"""Voting with no I/O: this package validates an election's ballots and counts them under a rule.

`read_contest` turns a request into a `Contest`, which holds a `Profile` (the ballots, over numbered candidates) and a
`Rule` from the registry. `count` turns the contest into a `Result`, and `tally` does both steps.
"""

from jurybox.core.errors import Fault, InvalidInput
from jurybox.core.voting.ballots import Ballot, Comparison, ProfileRequest
from jurybox.core.voting.contest import Contest, read_contest, resolve_truth
from jurybox.core.voting.counting import count, tally
from jurybox.core.voting.descriptions import RuleDescription, describe_rules
from jurybox.core.voting.item import Item, ItemFields
from jurybox.core.voting.limits import Limits
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.reading import Unheard, read_profile
from jurybox.core.voting.registry import RULES
from jurybox.core.voting.request import (
    CandidateInfo,
    ElectionRequest,
    ElectionSettings,
    PanelName,
    RuleName,
    RuleOptions,
)
from jurybox.core.voting.result import Result, Status, TieBreak, Turnout
from jurybox.core.voting.rule_api.context import JuryModel, JuryVerdict, RuleContext
from jurybox.core.voting.rule_api.rule import Rule
from jurybox.core.voting.rule_api.verdict import Verdict
from jurybox.core.voting.seats import Seat, read_seats
from jurybox.core.voting.votes import Sitting
from jurybox.core.voting.work import RequestBudget, WorkLimitExceeded

__all__ = [
    "RULES",
    "Ballot",
    "CandidateInfo",
    "Comparison",
    "Contest",
    "ElectionRequest",
    "ElectionSettings",
    "Fault",
    "InvalidInput",
    "Item",
    "ItemFields",
    "JuryModel",
    "JuryVerdict",
    "Limits",
    "PanelName",
    "Profile",
    "ProfileRequest",
    "RequestBudget",
    "Result",
    "Rule",
    "RuleContext",
    "RuleDescription",
    "RuleName",
    "RuleOptions",
    "Seat",
    "Sitting",
    "Status",
    "TieBreak",
    "Turnout",
    "Unheard",
    "Verdict",
    "WorkLimitExceeded",
    "count",
    "describe_rules",
    "read_contest",
    "read_profile",
    "read_seats",
    "resolve_truth",
    "tally",
]
