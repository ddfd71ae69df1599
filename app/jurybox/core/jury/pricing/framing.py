"""Makes a replay count past elections as a poll will be counted, so that their margins can be compared.

The same ballots give a slightly different margin under another topic or system, or with no declared candidates. Margins
take few values, so a stopping point that is a hair too high sends nearly every poll on to the next judge.
"""

from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from jurybox.core.jury.model import ChoiceModel
from jurybox.core.jury.weights import Weights
from jurybox.core.record.observation import Observation
from jurybox.core.record.panel_record import NONE, PanelRecord
from jurybox.core.voting.names import fold


class Framing(NamedTuple):
    """Everything about a poll, apart from its ballots, that changes its scores."""

    topic: str | None = None
    system: str | None = None
    """`topic` and `system` are None unless the calibration has terms for them, so that all others share a replay."""
    open_ended: bool = False
    has_other_candidates: bool = False
    """True where the calibration has labels, and the poll declares none of them."""

    @classmethod
    def of(cls, weights: Weights, poll: Observation) -> Self:
        """Return the framing of a poll that will be counted with these weights."""
        topic, system, leans = poll.item.topic, poll.item.system, weights.leans
        return cls(
            topic if topic in weights.topics else None,
            fold(system) if system and leans and leans.of_system(system) else None,
            poll.open_ended,
            bool(leans and not poll.open_ended and set(leans.places(poll)) == {None}),
        )

    def model_for_replay(self, model: ChoiceModel) -> ChoiceModel:
        """Return the model without its terms for labels, where none of those applies to the poll."""
        return replace(model, weights=replace(model.weights, leans=None)) if self.has_other_candidates else model

    def record_for_replay(self, record: PanelRecord) -> PanelRecord:
        """Return the elections as if each had the poll's topic and system, and were open-ended if the poll is.

        An election of free text stays open-ended, since its unnamed answers stand for the poll's unchosen candidates.
        """
        topics, systems = ([] if name is None else [name] for name in (self.topic, self.system))
        columns = record.elections
        return replace(
            record,
            names=record.names._replace(topics=topics, systems=systems),
            elections=columns._replace(
                topic=np.full_like(columns.topic, 0 if topics else NONE),
                system=np.full_like(columns.system, 0 if systems else NONE),
                open_ended=columns.open_ended | self.open_ended,
            ),
        )
