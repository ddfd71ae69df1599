"""The conversions between the kind of ballot that a voter cast and the form of vote that a rule counts."""

from typing import Literal

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.voting.profile import Profile
from jurybox.core.voting.votes import Kind, Ranking, Scores

Reading = Literal[
    "choice", "ranking", "pairs", "approval", "distribution", "opinion", "scores", "estimate", "judgements"
]
"""The form of vote that a rule counts. Ballots of other kinds are converted to it where that is possible."""

_BY_SITTINGS = "Comparisons were read as a vote for the candidate that won more often. If neither did, they share it."
_AS_CHOICE: dict[Kind, str | None] = {
    "choice": None,
    "ranking": "A ranking was read as a choice of its top tier, which shares the vote equally.",
    "distribution": "A distribution was read as a choice of its likeliest candidates, who share the vote equally.",
    "score": "Scores were read as a choice of the highest-scored candidates, who share the vote equally.",
    "pairwise": _BY_SITTINGS,
}
_AS_RANKING: dict[Kind, str | None] = {
    "ranking": None,
    "choice": "A choice was read as a ranking: that candidate, then the rest tied.",
    "distribution": "A distribution was read as a ranking by probability; equal values stay tied.",
    "score": "Scores were read as a ranking; equal scores stay tied, and unscored candidates tie for last.",
    "approval": "An approval ballot was read as a ranking: the approved tied first, the rest tied last.",
    "pairwise": _BY_SITTINGS,
}

CONVERSIONS: dict[Reading, dict[Kind, str | None]] = {
    "choice": _AS_CHOICE,
    "ranking": _AS_RANKING,
    "pairs": _AS_RANKING
    | {
        "pairwise": "In each pair that a voter compared, it prefers the candidate that won more often. "
        "If neither did, the pair counts for neither."
    },
    "approval": {
        "approval": None,
        "choice": "A choice was read as approving that candidate alone.",
        "distribution": "A distribution was read as approving the candidates at or above an equal share.",
    },
    "distribution": {
        "distribution": None,
        "choice": "A choice was read as a distribution with all its probability on that candidate.",
        "pairwise": _BY_SITTINGS,
    },
    "opinion": _AS_CHOICE | {"distribution": None},
    "scores": {"score": None},
    "estimate": {"estimate": None},
    "judgements": {"judgement": None},
}
"""Maps each reading to the kinds of ballot that it accepts.

Each kind has the sentence that its conversion adds to a result's `conventions`, or None where nothing is converted.
"""


def check_readable(profile: Profile, reading: Reading, rule: str) -> None:
    """Raise InvalidInput at the first ballot that cannot be converted to the form of vote that a rule counts."""
    accepted = CONVERSIONS[reading]
    for kind, position in profile.kinds.items():
        if kind not in accepted:
            message = f"The rule {quote(rule)} cannot read a ballot of kind {quote(kind)}."
            remedy = (
                "To have it read grades, give the election a `scale`, such as [1, 5]."
                if (rule, kind) == ("jury", "estimate")
                else f"It reads: {', '.join(accepted)}."
            )
            raise InvalidInput.at(("profile", "ballots", position), f"{message} {remedy}")
        if kind == "pairwise" and reading != "pairs" and len(profile.candidates) != 2:
            raise InvalidInput.at(
                ("profile", "ballots", position),
                f"The rule {quote(rule)} reads comparisons only between two candidates, and there are "
                f"{len(profile.candidates):,}. Use a rule that reads pairs, such as 'copeland' or 'bradley_terry'.",
            )


def conversions_used(profile: Profile, reading: Reading) -> list[str]:
    """Return one sentence for each conversion that the profile's ballots undergo to be counted in this form."""
    sentences = [sentence for kind, sentence in CONVERSIONS[reading].items() if sentence and kind in profile.kinds]
    size, votes = len(profile.candidates), profile.votes
    if reading in ("ranking", "pairs") and [1 for vote in votes if type(vote) is Ranking and len(vote.order) < size]:
        sentences.append("Candidates that a ranking leaves out tie for last on it.")
    if reading == "scores" and any(isinstance(vote, Scores) and len(vote.points) < size for vote in votes):
        sentences.append("A candidate that a voter did not score gets no score from that voter, not zero.")
    return sentences
