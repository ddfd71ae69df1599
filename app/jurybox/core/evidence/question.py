"""The choice of the one question that a review puts to a person."""

from collections import Counter
from collections.abc import Sequence

from typing_extensions import TypedDict

from jurybox.core.evidence.actions import strictness
from jurybox.core.evidence.panel import ReviewSeat
from jurybox.core.evidence.pieces import Piece
from jurybox.core.evidence.report import Context, Stakes

_LONGEST_QUOTE = 300


class Question(TypedDict):
    """The question that a review puts to the accountable person, about one claim or finding."""

    about: str
    to: str | None
    text: str


def by_importance(pieces: Sequence[Piece], stakes: Stakes, seats: Sequence[ReviewSeat]) -> list[Piece]:
    """Sort the claims and findings so that the one most worth asking about is first.

    The strictest demanded action comes first. Ties go to a doubted verdict, then to what objecting judges cite most,
    and then to the fewest independent origins.
    """
    objections = Counter(cited for seat in seats if seat.action not in (None, "APPROVE") for cited in seat.cites)

    def rank(piece: Piece) -> tuple[int, bool, int, int]:
        """Return the sort key of a claim or finding, which is lower for a more important one."""
        audit = piece.audit
        is_doubted = audit is not None and audit["verifier_flag"]
        return (
            -strictness(piece.demands(stakes)),
            not is_doubted,
            -objections[piece.id],
            audit["origins"] if audit else 0,
        )

    return sorted(pieces, key=rank)


def choose_question(
    ranked: Sequence[Piece], context: Context, *, must_not_miss: str | None, panel_objects: bool
) -> Question | None:
    """Write a question about the most important claim or finding that stands in the way of approval.

    Return None where every such piece has been settled. A piece that got an inconclusive answer waits behind the
    others.
    """
    candidates = [
        piece
        for piece in ranked
        if piece.replies <= {"inconclusive"}
        and (piece.condition != "sound" or panel_objects or piece.id == must_not_miss)
    ]
    if not candidates:
        return None
    piece = min(candidates, key=lambda piece: (bool(piece.replies), piece.id != must_not_miss))
    split = " The judges who saw it disagreed with those who did not." if piece.id == must_not_miss else ""
    subject, request = ("Claim", "it is true") if piece.audit else ("Finding", "the finding is right")
    text = f"{subject} {piece.id}{_quoted(piece.text)} {_describe_doubt(piece)}.{split} Can you confirm that {request}?"
    return Question(about=piece.id, to=context.accountable, text=text)


def _quoted(text: str) -> str:
    """Return a claim's or finding's text in brackets and quotes, shortened if it is long, or "" if it is empty."""
    shortened = text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…"
    return f" (“{shortened}”)" if text else ""


def _describe_doubt(piece: Piece) -> str:
    """Return the words that say why a claim or finding is in question, such as "has too little evidence"."""
    audit = piece.audit
    if audit is None:
        return "is critical" if piece.condition == "critical" else "may be what the panel objects to"
    match piece.condition:
        case "contradicted" if audit["verifier_flag"]:
            return "is marked as contradicted, yet the fact-checker's remark gives the same figure"
        case "contradicted":
            return "is contradicted by its sources"
        case "not_enough_evidence":
            return "has too little evidence"
        case "no_usable_source" if audit["listed"]:
            return f"has no source from after its period ended on {audit['period_end']}"
        case "no_usable_source":
            return "is marked as supported, but lists no source"
        case _:
            return f"rests on {audit['origins']} independent {'origin' if audit['origins'] == 1 else 'origins'}"
