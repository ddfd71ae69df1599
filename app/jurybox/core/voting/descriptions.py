"""Descriptions of the voting rules, as the API and the MCP tools list them."""

from typing import Annotated, Any

from pydantic import Field
from typing_extensions import TypedDict

from jurybox.core.voting.ballots import BallotKind
from jurybox.core.voting.conversions import CONVERSIONS
from jurybox.core.voting.registry import RULES
from jurybox.core.voting.rule_api.rule import Rule


class RuleDescription(TypedDict):
    """One rule: what it does, what it takes, what it guarantees and where it is weak."""

    name: str
    summary: str
    reads: Annotated[
        list[str],
        Field(description="The form of vote that the rule counts. Other kinds of ballot are converted to this form."),
    ]
    ballots: Annotated[list[BallotKind], Field(description="The kinds of ballot that the rule accepts as votes.")]
    options: Annotated[dict[str, Any], Field(description="The JSON Schema of the rule's `options`.")]
    axioms: Annotated[list[str], Field(description="The properties that the rule is tested to have.")]
    weakness: str


def describe_rules() -> list[RuleDescription]:
    """Return a description of every voting rule, in the order of the registry."""
    return [_describe(rule) for rule in RULES.values()]


def _describe(rule: Rule[Any]) -> RuleDescription:
    """Return a rule's public description: its summary, ballots, schema of options, axioms and weakness."""
    kinds: list[BallotKind] = list(CONVERSIONS[rule.reads])
    return {
        "name": rule.name,
        "summary": rule.summary,
        "reads": ["choice", "distribution"] if rule.reads == "opinion" else [rule.reads],
        "ballots": [*kinds, "answer"] if "choice" in kinds else kinds,
        "options": rule.options.model_json_schema(),
        "axioms": [axiom.value for axiom in rule.axioms],
        "weakness": rule.weakness,
    }
