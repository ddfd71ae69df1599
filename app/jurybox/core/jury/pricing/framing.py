"""Makes a replay count past elections as a poll will be counted, so that their margins can be compared.

The same ballots give a slightly different margin with no topic, no declared candidates, or candidates that are no
labels. Margins take few values, so a stopping point that is a hair too high sends nearly every poll further.
"""

from dataclasses import replace
from typing import NamedTuple, Self

from jurybox.core.jury.model import ChoiceModel
from jurybox.core.jury.weights import Weights
from jurybox.core.record.observation import Observation
from jurybox.core.record.panel_record import PanelRecord


class Framing(NamedTuple):
    """Everything about a poll, apart from its ballots, that changes its margin."""

    lacks_topic: bool = False
    """True where the calibration has weights for some topics, and the poll is on none of them."""
    open_ended: bool = False
    has_other_candidates: bool = False
    """True where the calibration has labels, and the poll declares none of them."""

    @classmethod
    def of(cls, weights: Weights, poll: Observation) -> Self:
        """Return the framing of a poll that will be counted with these weights."""
        leans = weights.leans
        return cls(
            bool(weights.topics) and poll.item.topic not in weights.topics,
            poll.open_ended,
            bool(leans and not poll.open_ended and set(leans.places(poll)) == {None}),
        )

    def model_for_replay(self, model: ChoiceModel) -> ChoiceModel:
        """Return the model without its terms for topics or for labels, where none of those applies to the poll."""
        topics = {} if self.lacks_topic else model.weights.topics
        leans = None if self.has_other_candidates else model.weights.leans
        return replace(model, weights=replace(model.weights, topics=topics, leans=leans))

    def record_for_replay(self, record: PanelRecord) -> PanelRecord:
        """Return the elections as if each were open-ended, where the poll is.

        An election of free text stays open-ended, since its unnamed answers stand for the poll's unchosen candidates.
        """
        columns = record.elections
        return replace(record, elections=columns._replace(open_ended=columns.open_ended | self.open_ended))
