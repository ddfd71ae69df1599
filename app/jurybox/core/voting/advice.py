"""Advice on which voting rule suits a decision, and on whether it should be a vote at all."""

from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

from jurybox.core.voting.request import RuleName
from jurybox.core.voting.validation import StrictModel, validate


class AdviceRequest(StrictModel):
    """The three facts about a decision that the advice depends on."""

    species: Literal["judgement", "preference", "hybrid"] = Field(
        description="A `judgement` has a right answer, a `preference` has none, and a `hybrid` mixes the two."
    )
    options: int = Field(default=2, ge=2, description="How many options there are to choose from.")
    stakes: bool = Field(default=False, description="Whether the voters gain or lose by the result.")


class Advice(TypedDict):
    """The recommended rule, the reason for it, and cautions about using it."""

    rule: Annotated[RuleName | None, Field(description="The recommended rule, or null where nobody should vote.")]
    why: str
    cautions: list[str]


_SHARED_ERRORS = (
    "Voters who share a model, a prompt or a source err together, so a panel is worth fewer votes than it has seats. "
    "Record outcomes and read the panel's effective size."
)
_COMPETENCE = "A larger panel helps only where its voters are right more often than chance; elsewhere it hurts."
_LEARN = "Once the panel has outcomes, calibrate it and try 'jury', which weighs voters by their record."
_NO_MAJORITY = "An even split or a failed seat can leave no majority. Use an odd panel, and plan for no winner."
_INTENSITY = "A vote counts heads, not how much each cares, so a mild majority overrules a minority with much to lose."
_CYCLES = "Majorities can go round in a circle, and then the rule picks the winner. Run the analysis to see if they do."
_SEPARATE = "Where you can, vote on the facts apart from what to do about them; 'premise_wise' does so for yes or no."
_INTEREST = (
    "A voter who gains from the result reports what it wants, not what it believes. Prefer disinterested judges."
)
_LIES = "With three or more options, every rule short of a dictator can reward a lie. Keep ballots sealed to the close."
_INSTEAD = [
    "Give the decision an accountable owner, and let the others advise; 'dictator' keeps their dissent on record.",
    "To share out a resource, use a mechanism in which a claim has a price, such as an auction, or let them negotiate.",
    "If it can be cut down to two options by a party with no stake, 'majority' is safe again.",
]


def advise(data: object) -> Advice:
    """Recommend a voting rule for an `AdviceRequest` given as plain JSON data, or raise InvalidInput."""
    request = validate(AdviceRequest, data)
    rule, why = _choose_rule(request)
    return Advice(rule=rule, why=why, cautions=_cautions(request, rule) if rule else _INSTEAD.copy())


def _choose_rule(request: AdviceRequest) -> tuple[str | None, str]:
    """Return the name of the rule to recommend, or None where nobody should vote, and the reason in words."""
    match request.species, request.options, request.stakes:
        case "judgement", 2, False:
            return "majority", (
                "There is a right answer and nobody gains from a wrong one. If the voters are independent and better "
                "than chance, their majority is right more often than one of them (Condorcet's jury theorem)."
            )
        case _, 2, _:
            return "majority", (
                "Between two options, majority rule treats all voters and both options alike (May's theorem), and "
                "nobody gains by voting for the option that they like less."
            )
        case "judgement", _, False:
            return "opinion_pool", (
                "There is a right answer and no motive to exaggerate, so ask for probabilities and average them: a "
                "voter who is unsure then moves the result less. Given bare choices, it elects as plurality does."
            )
        case "preference", _, True:
            return None, (
                "This should not be a vote. There is no right answer to find, and with three or more options every "
                "rule short of a dictator lets some voter gain by lying (the Gibbard-Satterthwaite theorem)."
            )
        case _, _, True:
            return "schulze", (
                "Interested voters can inflate a score or a probability, but not a ranking. This rule elects the "
                "option that beats every other where there is one, and padding the list with near-copies gains little."
            )
        case _:
            return "schulze", (
                "Tastes have no common scale, so ask for rankings. This rule elects the option that beats every other "
                "where there is one, and similar options do not split their vote as they do under plurality."
            )


def _cautions(request: AdviceRequest, rule: str) -> list[str]:
    """Return the warnings that apply to making this decision under the recommended rule."""
    has_facts = request.species != "preference"
    applies = {
        _INTEREST: has_facts and request.stakes,
        _LIES: request.stakes and request.options > 2,
        _SEPARATE: request.species == "hybrid",
        _SHARED_ERRORS: has_facts,
        _COMPETENCE: request.species == "judgement",
        _INTENSITY: request.species != "judgement",
        _NO_MAJORITY: rule == "majority",
        _CYCLES: rule == "schulze",
        _LEARN: request.species == "judgement" and not request.stakes,
    }
    return [caution for caution, applied in applies.items() if applied]
