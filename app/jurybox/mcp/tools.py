"""The tools, built from the rule table. Their names and arguments are those of the voting-mcp package."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field, TypeAdapter

from jurybox.core.voting import (
    Limits,
    ProfileRequest,
    Result,
    RuleDescription,
    RuleOptions,
    TieBreak,
    describe_rules,
    tally,
)
from jurybox.core.voting.analysis import Analysis, AnalysisRequest, analyse
from jurybox.core.voting.request import Seed
from jurybox.core.voting.validation import StrictModel, validate

INSTRUCTIONS = (
    "These tools count votes exactly. To combine several answers to one question, use `plurality`, or "
    "use `majority` if you would rather have no decision than a weak one. For stated probabilities, "
    "use `opinion_pool`. For rankings, use `condorcet` or `borda`. `aggregate_rule` offers every "
    "rule, and `analysis` shows whether the rules agree. Read a result's `status` before you act on "
    "it: `tie` means that the voters did not settle the question, even if a tie-break picked a "
    "`winner`."
)

_OWN_TOOL = ("borda", "copeland", "condorcet", "approval", "stv", "opinion_pool", "plurality", "majority")
_RULES = {rule["name"]: rule for rule in describe_rules() if rule["name"] != "jury"}  # a jury needs a stored record
_EXAMPLES = {
    "choice": '{"choice": "A"}, or free text as {"answer": "It is 7."}',
    "ranking": '{"ranking": ["A", "B", "C"]}, best first',
    "pairs": '{"ranking": ["A", "B", "C"]}, best first',
    "approval": '{"approved": ["A", "C"]}',
    "distribution": '{"distribution": {"A": 0.7, "B": 0.3}}',
}
_READING_THE_RESULT = (
    "`winners` holds all co-winners and `winner` the one to act on. `status` is `decided`, `tie` (even when the "
    "tie-break picked one) or `no_winner`, and `note` explains the last two."
)
_ANALYSIS = (
    "Tells whether the voters chose the winner, or the rule did. Use it before trusting a close vote among three or "
    "more candidates. It counts the profile by every rule that can read it: where `rules_agree` is false, the choice "
    "of rule decides. It also finds a majority `cycle`, `spoilers` (losers whose withdrawal changes the winner), "
    "`pivotal_voters` and `manipulations` (lies that would pay). Voters are given by their position in `ballots`, "
    "from 0. A part that passes its work limit is null and named in `skipped`."
)

if TYPE_CHECKING:
    StatelessRule = str
else:
    StatelessRule = Literal[tuple(_RULES)]


class CountArguments(StrictModel):
    """The arguments of a tool that counts a profile under one fixed rule."""

    profile: ProfileRequest
    tie_break: TieBreak = Field(
        default="none",
        description="How to pick `winner` from tied `winners`. `lexicographic` picks the name that sorts first, "
        "`random` uses `seed`, and `none` picks no winner. Keep `none` for an approval vote, since "
        "'approve' sorts before 'reject'.",
    )
    seed: Seed = Field(default=0, description="The seed for a random tie-break. The same seed gives the same pick.")


class AnyRuleArguments(CountArguments):
    """The arguments of the tool that counts a profile under a rule of the caller's choice."""

    rule: StatelessRule = Field(description="How to count.")
    options: RuleOptions = Field(default=None, description="The rule's own settings.")


@dataclass(frozen=True, slots=True)
class Tool:
    """One MCP tool: its name, its description, the types of its arguments and result, and its function."""

    name: str
    description: str
    arguments: type[StrictModel]
    result: TypeAdapter[Any]
    call: Callable[[dict[str, Any], Limits], Mapping[str, Any]]
    """The function that runs the tool. It takes unchecked arguments, and raises InvalidInput for bad ones."""


def _describe_rule_tool(rule: RuleDescription) -> str:
    """Write the description of one rule's tool: its summary, its weakness, its ballots and how to read its result."""
    return (
        f"{rule['summary']} Its weakness: {rule['weakness']}\n\n"
        f"A ballot is like {_EXAMPLES[rule['reads'][0]]}; the kinds accepted are {', '.join(rule['ballots'])}. "
        'Record a voter that gave no answer as {"failed": true}.\n\n' + _READING_THE_RESULT
    )


def _describe_aggregate_tool() -> str:
    """Write the description of the tool `aggregate_rule`, which lists every rule by the ballots that it reads.

    It gives only the names of rules and options, because a client cuts a description off at 2,048 characters.
    """
    by_ballot = defaultdict(list)
    for rule in _RULES.values():
        by_ballot[rule["reads"][0]].append(rule["name"] + _own_options(rule))
    lines = [f"- {kind}: {', '.join(names)}" for kind, names in by_ballot.items()]
    opening = (
        "Counts ballots under any rule. The rules are listed below by the kind of ballot that they "
        "read, with their `options` in brackets. Rules that read pairs take rankings or comparisons."
    )
    return "\n".join([opening, "", *lines, "", _READING_THE_RESULT])


def _own_options(rule: RuleDescription) -> str:
    """Format the names of a rule's options as " (a, b)", except those that group answers, or return "" for none."""
    own = [name for name in rule["options"].get("properties", ()) if name not in ("matching", "same")]
    return f" ({', '.join(own)})" if own else ""


def _counting_tool(name: str, description: str, shape: type[CountArguments], **fixed_arguments: str) -> Tool:
    """Build a tool that validates its arguments as `shape` and counts the election, with `fixed_arguments` added."""

    def count(arguments: dict[str, Any], limits: Limits) -> Result:
        """Validate the tool's arguments, and count the election with the tool's default tie-break and seed."""
        checked = validate(shape, arguments)
        return tally(
            arguments | fixed_arguments | {"tie_break": checked.tie_break, "seed": checked.seed}, limits=limits
        )

    return Tool(name, description, shape, TypeAdapter(Result), count)


TOOLS = {
    tool.name: tool
    for tool in (
        *(_counting_tool(name, _describe_rule_tool(_RULES[name]), CountArguments, rule=name) for name in _OWN_TOOL),
        _counting_tool("aggregate_rule", _describe_aggregate_tool(), AnyRuleArguments),
        Tool("analysis", _ANALYSIS, AnalysisRequest, TypeAdapter(Analysis), analyse),
    )
}
