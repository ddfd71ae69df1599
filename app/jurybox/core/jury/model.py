"""Fitted weights, with what is known of how far their scores can be trusted."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal, NamedTuple

from jurybox.core.jury.certificate import Step, early_threshold
from jurybox.core.jury.confidence import ConfidenceCurves
from jurybox.core.jury.weighted_vote import WeightedScores
from jurybox.core.jury.weights import Weights
from jurybox.core.record.observation import Observation

WeighingMethod = Literal["joint", "log_odds", "equal", "best_judge"]
EscalationReason = Literal["low_confidence", "not_certified"]


class Prediction(NamedTuple):
    """The winner that a fitted model would choose in one election, and its confidence.

    Where it has no one leader, `winner` is None and `confidence` meets no threshold.
    """

    winner: int | None
    confidence: float


@dataclass(frozen=True, slots=True)
class ChoiceModel:
    """A fitted model of choices: the judges' weights, and the curves (`scale`) that turn scores into confidence.

    `safe_lead` is the lead, as a share of the weight still unheard, that is seldom overturned.
    """

    method: WeighingMethod
    weights: Weights
    scale: ConfidenceCurves
    safe_lead: float

    def call(self, standing: WeightedScores) -> Prediction:
        """Predict the winner from an election's scores, with the chance that it is right."""
        if not standing.leads_by():
            return Prediction(None, -1.0)
        winner = standing.scores.index(max(standing.scores))
        return Prediction(winner, self.scale.probabilities(standing)[winner])

    def early_calls(self, election: Observation) -> Iterator[Prediction]:
        """Yield the prediction after each seat but the last, in asking order, up to the first unheard seat."""
        heard = takewhile(lambda vote: vote.state != "unheard", self.weights.asking_order(election)[:-1])
        return map(self.call, self.weights.running(election, heard))

    def stops_here(self, election: Observation, step: Step) -> bool:
        """Tell whether the way of stopping that was certified ends with exactly the seats heard so far.

        That way asks in order, and stops at the first ballot that lifts confidence to the early threshold.
        """
        heard = sum(vote.state != "unheard" for vote in election.seats())
        bar = early_threshold(step.threshold)
        stops = (asked for asked, call in enumerate(self.early_calls(election), 1) if call.confidence >= bar)
        return step.closes_early and next(stops, None) == heard

    def objection(
        self, election: Observation, confidence: float | None, step: Step
    ) -> tuple[EscalationReason, str] | tuple[None, None]:
        """Return why an election may not be decided under a certified threshold, as a code and a sentence.

        Both are None where it may be decided. `confidence` is None for a tie.
        """
        if confidence is None:
            return "low_confidence", "No one candidate leads."
        if confidence < step.threshold:
            return "low_confidence", f"Confidence is {confidence:.4f}, and this error rate needs {step.threshold:.4f}."
        if not election.is_complete and not self.stops_here(election, step):
            return "not_certified", "Some seats were not heard, and stopping at this point was never certified."
        return None, None
