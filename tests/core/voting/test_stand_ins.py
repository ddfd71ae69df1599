import pytest

from jurybox.core.tasks.vocabulary import label_keys
from jurybox.core.voting import read_contest, resolve_truth
from jurybox.core.voting.answers import answer_key
from jurybox.core.voting.stand_ins import is_stand_in, is_verdict_word, numbered_stand_in, stand_in_for


def test_stored_stand_ins_still_match_their_texts():
    """Logs hold these for good, so a change here would part erased answers from the same answers given later."""
    assert stand_in_for("Paris") == "erased_ff60a5c210cee3ecfdb0758c35810ecf"
    assert stand_in_for("It takes 1,000 km.\n\nFinal answer: 42") == "erased_6cc76b3b9d525848c40365332157bba7"


def test_stand_ins_are_answers_that_stay_apart():
    names = [*map(numbered_stand_in, range(200)), *(stand_in_for(f"answer {number}") for number in range(200))]
    assert len(set(map(answer_key, names)) - {None}) == len(set(label_keys(names))) == len(names)
    assert all(is_stand_in(name) and stand_in_for(name) == name for name in names)


def test_a_stand_in_is_one_label_with_every_spelling_of_its_text():
    spam, erased_spam, ham = label_keys(["SPAM", stand_in_for("spam"), stand_in_for("ham")])
    assert spam == erased_spam != ham
    assert label_keys([stand_in_for("**Yes**"), "0"]) == label_keys(["true", "no"])


@pytest.mark.parametrize(
    ("name", "is_word"), [("PASS", True), ("No.", True), ("10", True), ("11", False), ("No, Al", False)]
)
def test_only_bare_verdicts_are_labels_everywhere(name, is_word):
    assert is_verdict_word(name) is is_word


@pytest.mark.parametrize(
    ("truth", "options", "meant"),
    [
        ("1,000", {}, "1000"),
        ("Big Apple", {"same": [[stand_in_for("NYC"), stand_in_for("Big Apple")]]}, "NYC"),
        ("NYC", {"matching": "exact"}, "NYC"),
        ("nyc", {"matching": "exact"}, None),
        ("Boston", {}, None),
    ],
)
def test_an_outcome_in_words_finds_its_erased_answer(truth, options, meant):
    ballots = [{"answer": stand_in_for(text)} for text in ("1000", "NYC")]
    contest = read_contest({"rule": "plurality", "options": options, "profile": {"ballots": ballots}})
    assert resolve_truth(contest, truth) == (stand_in_for(meant) if meant else truth)
