"""A review's decision: the baseline from the evidence, the floor under it, and what the panel adds to them."""

from collections.abc import Sequence

from typing_extensions import TypedDict

from jurybox.core.evidence.actions import Action, strictest
from jurybox.core.evidence.panel import Agreement, Opinion, ReviewSeat, hear_panel
from jurybox.core.evidence.pieces import Condition, Piece
from jurybox.core.evidence.question import Question, by_importance, choose_question
from jurybox.core.evidence.report import Context

_CONDITIONS: dict[Condition, str] = {
    "contradicted": "Contradicted",
    "critical": "Critical",
    "not_enough_evidence": "Not enough evidence",
    "no_usable_source": "Supported, but by no usable source",
}


class Decision(TypedDict):
    """The action that a review decided on, how it was reached, and the question to put to a person."""

    action: Action
    baseline: Action
    floor: Action | None
    panel_added: bool
    panel_verdict: Action | None
    agreement: Agreement | None
    must_not_miss: str | None
    reasons: list[str]
    question: Question | None


def decide(
    pieces: Sequence[Piece], context: Context, seats: Sequence[ReviewSeat] = (), *, relax: bool = False
) -> Decision:
    """Decide a review's action from its evidence and its judges' votes, and choose a question to ask.

    The baseline is the strictest action that any claim or finding demands, and with no seats it is the decision. A
    panel's verdict can make it stricter or, with `relax`, soften it down to the floor. A panel with no verdict
    escalates.
    """
    ranked = by_importance(pieces, context.stakes, seats)
    baseline = strictest(*(piece.demands(context.stakes) for piece in pieces))
    floors = [piece.floor for piece in pieces if piece.floor]
    floor = strictest(*floors) if floors else None
    opinion = hear_panel(seats, (piece.id for piece in ranked)) if seats else None

    if opinion is None:
        action = baseline
    elif opinion.verdict is None:
        action = strictest("ESCALATE", baseline)
    else:
        action = strictest(opinion.verdict, floor if relax else baseline)

    must_not_miss = opinion.explained_by if opinion else None
    panel_objects = strictest(action, baseline) != baseline
    question = choose_question(ranked, context, must_not_miss=must_not_miss, panel_objects=panel_objects)
    return Decision(
        action=action,
        baseline=baseline,
        floor=floor,
        panel_added=action != baseline,
        panel_verdict=opinion.verdict if opinion else None,
        agreement=opinion.agreement if opinion else None,
        must_not_miss=must_not_miss,
        reasons=_evidence_reasons(pieces) + ([_panel_reason(opinion)] if opinion else []),
        question=question,
    )


def _evidence_reasons(pieces: Sequence[Piece]) -> list[str]:
    """Return a sentence for each kind of problem in the evidence, which lists the claims and findings that have it."""
    return [
        f"{label}: {', '.join(ids)}."
        for condition, label in _CONDITIONS.items()
        if (ids := [piece.id for piece in pieces if piece.condition == condition])
    ]


def _panel_reason(opinion: Opinion) -> str:
    """Return a sentence that gives the panel's verdict, or says why it has none."""
    match opinion.agreement:
        case "stable":
            return f"The panel chose {opinion.verdict}."
        case "no_quorum":
            return "The panel has no verdict: no more than half of its seats voted."
        case "divided":
            return "The panel has no verdict: no action has 70% of the voting weight."
        case "information_gap":
            return f"The panel has no verdict: it split by who had seen {opinion.explained_by}."
