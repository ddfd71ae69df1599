from collections import Counter
from statistics import fmean

import pytest

from jurybox.core.voting import tally
from jurybox.core.voting.algorithms.similarity import similarities

REPORTS = [
    "The article talks about several different things.",
    "The council voted on Tuesday to close the old library.",
    "On Tuesday the council voted to close the library.",
    "The old library will close after a vote.",
]


def consensus(answers, weights=()):
    ballots = [{"answer": answer, "weight": dict(enumerate(weights)).get(at, 1)} for at, answer in enumerate(answers)]
    return tally({"rule": "consensus", "profile": {"ballots": ballots}})


def test_the_similarity_is_chrf():
    def share(text, other, n):
        mine, theirs = (Counter(each[at : at + n] for at in range(len(each) - n + 1)) for each in (text, other))
        return (mine & theirs).total() / mine.total()

    one, other = (text.lower().replace(" ", "") for text in REPORTS[1:3])
    precision, recall = (fmean(share(*pair, n) for n in range(1, 7)) for pair in [(one, other), (other, one)])
    chrf = 5 * precision * recall / (4 * precision + recall)
    assert similarities(REPORTS[1:3])[0].tolist() == pytest.approx([1, chrf], abs=0.01)


def test_the_typical_answer_wins_and_weight_moves_it():
    assert (consensus(REPORTS)["winner"], consensus(REPORTS)["status"]) == (REPORTS[1], "consensus")
    assert consensus(REPORTS, weights=[9])["winner"] == REPORTS[0]


def test_a_marked_answer_is_voted_on_first():
    alike = [f"Split it into tens and units, and add the parts. The answer is {n}." for n in (381, 382, 383)]
    result = consensus([*alike, "Easy. The answer is 391.", "By squares, \\boxed{391}"])
    assert (result["status"], result["details"]["groups"][result["winner"]]) == ("decided", [3, 4])


def test_a_shared_fragment_does_not_make_two_answers_one():
    programs = [f'```js\n{step};\nreturn {{"answer": 1}}\n```' for step in ("wipe()", "keep()")]
    assert len(consensus(programs)["details"]["groups"]) == 2
