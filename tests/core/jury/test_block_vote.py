"""What a fit measures must be what rule `jury` then does."""

from dataclasses import replace

import pytest

from jurybox.core.jury.block_vote import weighted_blocks
from jurybox.core.jury.confidence import ConfidenceCurves, Curve
from jurybox.core.jury.leans import Leans
from jurybox.core.jury.model import ChoiceModel
from jurybox.core.jury.weighted_vote import JudgeWeight
from jurybox.core.jury.weights import TopicWeights, Weights
from tests.core.observations import random_observations, record_of

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

WEIGHTS = Weights(
    {"a": JudgeWeight(1.3, 1.1), "b": JudgeWeight(-0.4, 0.6), "c": JudgeWeight(-0.7, -0.9), "d": JudgeWeight(0.0, 0.2)},
    usual_total=1.5,
    topics={"law": TopicWeights({"b": JudgeWeight(2.1, 1.4)}, usual_total=3.0)},
)
TABLE = (0.4, -0.1, -0.3), (0.2, 0.5, -0.7), (-0.6, 0.0, 0.6)
LEANS = Leans(("v", "X", "Z"), (0.9, -0.2, -0.7), {"a": TABLE, "c": TABLE[::-1]})
CURVES = Curve(1.2, 0.3, 0.5, -1.0), Curve(-0.2, 0.1, -0.4, 0.3), Curve(0.9, -0.1, 0.2, 1.0)


@pytest.mark.parametrize("candidates", [None, 3])
@pytest.mark.parametrize(
    ("newcomer", "leans"),
    [(JudgeWeight(0.0, 0.0), None), (JudgeWeight(0.5, 0.3), None), (JudgeWeight(0.0, 0.0), LEANS)],
)
def test_blocks_agree_with_single_elections_after_every_seat(candidates, newcomer, leans):
    observations, weights = random_observations(500), replace(WEIGHTS, newcomer=newcomer, leans=leans)
    model = ChoiceModel("joint", weights, ConfidenceCurves(CURVES, candidates), safe_lead=1)

    for weighted in weighted_blocks(weights, record_of(observations)):
        running = weighted.running(weighted.asking_order())
        winners, confidences = running.predict(model.scale)
        assert weighted.whole().predict(model.scale)[1][:, 0] == pytest.approx(confidences[:, -1])
        for row, position in enumerate(weighted.block.elections):
            election = observations[position]
            standings = list(weights.running(election.observation, weights.asking_order(election.observation)))
            calls = list(map(model.call, standings))
            assert running.heard[row].tolist() == pytest.approx([standing.heard for standing in standings])
            assert confidences[row].tolist() == pytest.approx([call.confidence for call in calls])
            assert all(call.winner in (None, winner) for call, winner in zip(calls, winners[row], strict=True))
