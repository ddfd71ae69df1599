"""Refuses a comparison whose verdict could be the work of failed judges, and not of the systems."""

from dataclasses import replace

from jurybox.core.comparison.differences import Differences
from jurybox.core.comparison.notes import note_prefix
from jurybox.core.comparison.pairing import ItemPair
from jurybox.core.comparison.shapes import verdict_of
from jurybox.core.errors import InvalidInput
from jurybox.core.record.arrays import Flags
from jurybox.core.record.panel_record import FAILED
from jurybox.core.voting.names import counted


def refuse_verdict_by_outage(differences: Differences, margin: float) -> None:
    """Raise InvalidInput where the verdict depends on responses on which all or most of the judges failed."""
    record, pairs, worst = differences.record, differences.pairs, differences.values.bounds.low
    verdict = verdict_of(differences.judged, margin)

    def refusal(who: str, responses: int) -> InvalidInput:
        return InvalidInput.at(
            (),
            f"{note_prefix(differences.quantity.criterion)}{who} failed to vote on {counted(responses, 'response')}, "
            "and the verdict depends on those responses. Find out why, and judge the responses again.",
        )

    # A response with no vote counts as the worst answer, which could fail a good system or pass a bad one.
    if unjudged := sum(pair.base.unjudged + pair.new.unjudged for pair in pairs):
        others = [rest for pair in pairs if (rest := pair.without_unjudged())]
        if verdict_of(replace(differences, pairs=others).judged, margin) != verdict:
            raise refusal("Every judge", unjudged)

    # With a cache, an outage strikes just the changed responses, and the judges that are left may miss a fall.
    most_failed = 2 * record.count_seats(record.seats.choice == FAILED) > record.elections.seats
    if verdict != "worse" and (barely_judged := int((most_failed & (record.count_seats(record.has_vote) > 0)).sum())):
        at_worst = [_with_new_answers_at(worst, pair, most_failed) for pair in pairs]
        if verdict_of(replace(differences, pairs=at_worst).judged, margin) == "worse":
            raise refusal("Most of the judges", barely_judged)


def _with_new_answers_at(worst: float, pair: ItemPair, flagged: Flags) -> ItemPair:
    """Return the pair with `worst` as the new system's vote on each question that has a flagged election."""
    ids = {item for at, item in (pair.base.elections | pair.new.elections).items() if flagged[at]}
    own = zip(pair.new.elections.values(), pair.new.votes, strict=True)
    return replace(pair, new=replace(pair.new, votes=[worst if item in ids else vote for item, vote in own]))
