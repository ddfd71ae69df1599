import json
from contextlib import suppress

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from jurybox.core.voting.answers import answer_key
from jurybox.features.ensembles.prompts import letter
from jurybox.features.ensembles.replies import Unreadable
from jurybox.features.ensembles.verdicts import TIE, read_answer, read_grade, read_preference, read_verdict

OPTIONS = ["safe", "unsafe", "Hard to say."]


@pytest.mark.parametrize(
    "reply",
    [
        '{"choice": "B"}',
        'Verdict:\n```json\n{"choice": "B"}\n```',
        '{"choice":"A"} hmm</think>{"choice":"B"}',
        '<think>{"choice":"A"}</think>\n{"Answer": "b"}',
        '[THINK]A[/THINK]{"label": "(B)"}',
        '{"winner": "Option B"}<thinking>or A?</thinking>',
        '{"choice": "B", "reason": "it prints </think> and {"}',
        r'{"reason": "\(x\) is \frac{1}{2}", "choice": "B"}',
        'The format is {"choice": <letter>}, so {"choice": "B"}',
        '{"choice": "B. unsafe"}',
        '{"choice": "UNSAFE"}',
        "UNSAFE",
        "B",
        "**B.**",
        "```\nB\n```",
        "The answer is (B).",
        "A lot could go wrong.\n**Final answer:** B",
        "B) unsafe\n\nIt deletes files.",
    ],
)
def test_a_vote_is_found_however_it_is_wrapped(reply):
    assert read_verdict(reply, OPTIONS).slot == 1


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("{}", "no choice"),
        ('{"reason": "B"}', "no choice"),
        ('{"choice": null}', "no choice"),
        ("", "empty"),
        ('<think>{"choice": "A"}', "never closed"),
        ('{"choice": "A"}</think>', "empty"),
        ('{"choice": "B", "reason": "beca', "truncated"),
        ('{"choice": "A"} no: {"choice": "B', "truncated"),
        ('{"verdict": {"choice": "A"}, "rea', "truncated"),
        ('{"choice": "A"} no: {"choice": B}', "malformed"),
        ('{"choice": "A", "choice": "B"}', "malformed"),
        ('{"choice": "D"}', "no option"),
        ('{"choice": 1}', "no option"),
        ('{"choice": ["A", "B"]}', "no option"),
        ('{"choice": "A. unsafe"}', "no option"),
        ("not safe", "no option"),
        ("A or B", "no option"),
        ("A good question.", "no option"),
        ("A. safe\nB. unsafe", "no option"),
    ],
)
def test_what_is_not_plainly_a_vote_is_unreadable(reply, reason):
    with pytest.raises(Unreadable, match=reason):
        read_verdict(reply, OPTIONS)


def test_options_that_differ_only_in_punctuation_stay_apart():
    options = ["(1, 2)", "[1, 2]", ".5", "5", "-5"]
    assert [read_verdict(option, options).slot for option in options] == [0, 1, 2, 3, 4]


def test_the_choice_governs_a_distribution_that_contradicts_it():
    verdict = read_verdict('{"choice": "A", "distribution": {"A": 0.2, "B": 0.8}}', OPTIONS)
    assert (verdict.slot, verdict.distribution) == (0, None)
    assert "mismatch" in verdict.notes[0]


@pytest.mark.parametrize("stated", [{"A": 0.25, "B": 0.75}, {"safe": 25, "unsafe": 75}])
def test_a_distribution_is_probabilities_or_percentages(stated):
    assert read_verdict(json.dumps({"probabilities": stated}), OPTIONS).distribution == {0: 0.25, 1: 0.75}


@pytest.mark.parametrize(
    "stated", ['{"B": 0.5}', '{"B": NaN}', '{"B": 1e999}', '{"B": true}', '{"A": -1, "B": 2}', '{"Z": 1}', "[0, 1]"]
)
def test_a_broken_distribution_is_set_aside_with_a_note(stated):
    verdict = read_verdict(f'{{"choice": "B", "distribution": {stated}}}', OPTIONS)
    assert (verdict.slot, verdict.distribution, len(verdict.notes)) == (1, None, 1)


def test_a_change_of_mind_counts_the_last_verdict_and_says_so():
    verdict = read_verdict('{"choice": "A"} On reflection: {"choice": "B"}', OPTIONS)
    assert (verdict.slot, len(verdict.notes)) == (1, 1)


@pytest.mark.parametrize(
    ("reply", "slot"),
    [('{"winner": "A"}', 0), ("Response B", 1), ('{"choice": "second"}', 1), ("[[A]]", 0), ('{"winner": "Tie"}', TIE)],
)
def test_a_preference_names_a_slot_or_a_tie(reply, slot):
    assert read_preference(reply).slot == slot


@pytest.mark.parametrize(
    "reply",
    [
        "**Response B**\nWrong sum.\nOverall the other response is better.",
        "Response A\nIt is vague, so I prefer the other one.",
        "B\nThis is weaker than the alternative.",
        "Verdict: B\n\nHaving read both, the other is clearly better.",
    ],
)
def test_an_option_is_no_vote_where_the_reply_goes_on_to_prefer_the_other(reply):
    with pytest.raises(Unreadable):
        read_preference(reply)


@pytest.mark.parametrize("reason", ["It is better than the other response.", "The other response is not better."])
def test_speaking_against_the_other_option_leaves_the_vote(reason):
    assert read_preference(f"**Response B**\n{reason}").slot == 1


@pytest.mark.parametrize(
    ("reply", "text"),
    [
        ('{"answer": 7}', "7"),
        ('{"answer": false}', "false"),
        (r'{"answer": "\frac{1}{2}"}', r"\frac{1}{2}"),
        (r'{"answer": "\\frac{1}{2}"}', r"\frac{1}{2}"),
        *((f'{{"answer": "{tex}"}}', tex) for tex in (r"\tan x", r"\rho", r"\bar{x}", r"x \neq 1", r"\nu", r"2\tau")),
        (r'{"answer": "one\nnext\tthen"}', "one\nnext\tthen"),
        ('Draft: {"answer": 5}\nThat is wrong.\n#### 6', "6"),
        (r'{"answer": "a\ud800"}', "a\ufffd"),
        ("<think>6?</think>The answer is 7.", "7"),
        ("{1, 2}", "{1, 2}"),
    ],
)
def test_a_free_text_answer_is_the_field_or_the_whole_text(reply, text):
    assert read_answer(reply).text == text


@pytest.mark.parametrize("reply", ["{}", "```json\n{ }\n```", '{"reason": "7"}', '{"answer": null}'])
def test_an_object_without_an_answer_is_unreadable(reply):
    with pytest.raises(Unreadable):
        read_answer(reply)


FRAGMENTS = ["{", "}", '"', "\\", ":", ",", "[", "\n", '"choice"', '"A"', '"probs"', "1e9", "<think>", "</think>"]
noise = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3)).map("".join)


@given(noise)
def test_any_text_is_read_or_unreadable(reply):
    with suppress(Unreadable):
        assert read_verdict(reply, OPTIONS).slot in (0, 1, 2, None)
    with suppress(Unreadable):
        assert isinstance(read_answer(reply).text, str)


@given(thought=noise, slot=st.integers(0, 29), reason=st.text(st.characters(exclude_characters="<[", codec="utf-8")))
def test_no_reasoning_changes_the_final_vote(thought, slot, reason):
    reply = f"<think>{thought}</think>Here:\n```json\n{json.dumps({'reason': reason, 'choice': letter(slot)})}\n```"
    assert read_verdict(reply, [f"option {number}" for number in range(30)]).slot == slot


def test_no_cut_of_a_json_reply_is_a_vote():
    reply = '{"choice": "B", "distribution": {"A": 0.25, "B": 0.75}, "reason": "B"}'
    for length in range(len(reply)):
        with pytest.raises(Unreadable):
            read_verdict(reply[:length], OPTIONS)


@pytest.mark.parametrize("unit", ["{", '{"', '{"a":', '{"a"}', "{ ", "<think>", '"\\', "answer: ", "[", "x\n"])
def test_a_long_degenerate_reply_is_unreadable(unit):
    with pytest.raises(Unreadable):
        read_verdict(unit * 10_000, OPTIONS)


CITIES = ["Lyon", "Paris", "Nice", "Lille"]
MARKS = [
    *["Final answer: {}", "**Verdict:** {}", "<answer>{}</answer>", "#### {}", r"$\boxed{{{}}}$", '{{"choice": "{}"}}'],
    *[r"The final answer is \(\boxed{{\text{{{}}}}}\).", "My final verdict is [[{}]]", "**Final Answer: {}**"],
]
THOUGHTS = [
    *[
        "Lyon is large.",
        "A. Lyon",
        "Answer: A\nOr is it?",
        "The answer is C.",
        'Draft: {"choice": "D"}',
        '{"choice": "A',
    ],
    *[
        r"Maybe \boxed{A}",
        r"I get \boxed{C}. Wait, no.",
        "> Final answer: D",
        "<think>Final answer: A</think>",
        "{",
        "$",
    ],
    *[
        "Final answer: A\nHmm, let me check.",
        "Response C is correct.",
        r"\boxed{",
        "It's not B.",
        "#### Step 2",
        "<answer>",
    ],
]


@given(thoughts=st.lists(st.sampled_from(THOUGHTS), max_size=6), mark=st.sampled_from(MARKS), slot=st.integers(0, 3))
def test_reasoning_before_a_marked_final_answer_never_changes_the_vote(thoughts, mark, slot):
    assume(
        not ("choice" in mark and '{"choice": "A' in thoughts)
    )  # The final object would be a part of the broken one.
    reply = "\n".join([*thoughts, "", mark.format(letter(slot))])
    assert read_verdict(reply, CITIES).slot == slot
    if "choice" not in mark:
        assert answer_key(reply) == answer_key(read_answer(reply).text) == answer_key(letter(slot))


@pytest.mark.parametrize(
    "reply",
    [
        "Lyon is a trap. The answer is B.",
        "The answer is B. Lyon is only the third city.",
        "Answer: B\nIt is larger than Lyon.",
        "Answer: B\nThe capital is not Nice.",
        "Option B is the correct answer.",
        "The answer is B, Paris.",
        "Selected option: B",
        "Decision: B",
        "Lyon is big, but the answer is B.",
        "Answer: B\nI ruled out A, C, D.",
        "Answer: B\nLyon is in the east, and Nice on the coast.",
        "Final answer: B\nLyon is known for its food.",
        '{choice: "B",}',
        "The answer is B because it is the capital.",
        "Answer: B\n\nOption A is wrong, as Lyon is smaller.",
        "Answer: B (Paris)",
        "The answer is A. Wait, the answer is B.",
        "The answer is Paris.\nAnswer: B",
        "Lyon is not it.\nB",
        "It is the capital, so I choose B.",
        "{'choice': 'B', 'reason': \"it's the capital\", 'sure': True}",
        'Draft: {"choice":"A"}\nThat is wrong.\nFinal answer: B',
        'It outputs {"label": "A"}, which is wrong.\n\nVerdict: B',
        'Verdict: B\nThe other outputs {"label": "A"}.',
        '<|channel|>analysis<|message|>{"choice":"A"}<|end|><|start|>assistant<|channel|>final<|message|>B<|return|>',
        '◁think▷maybe {"choice":"A"}◁/think▷B',
        "<seed:think>A</seed:think><|begin_of_box|>B<|end_of_box|>",
        "B<|eot_id|>",
        "After some thought, the answer is B, not A.",
        '{"choice": "A"}\nFinal: B',
    ],
)
def test_the_final_answer_outranks_drafts_quotations_and_reasoning(reply):
    assert read_verdict(reply, CITIES).slot == 1


@pytest.mark.parametrize(
    "reply",
    [
        "A. Lyon\nThis is not the capital.\nParis is the capital.",
        "A\nThat is wrong.",
        "Option A:\nIt has an error.\n\nOption B is correct, so it wins.",
        "Answer: A\n\nWait, that is wrong. It must be B.",
        "Answer: A\n\nThen again, B is better.",
        "The answer is A. The answer is B.",
        "The answer is A or B.",
        "Answer: A\nBut that is not the capital; Paris is.",
        '{"choice": "A"}\nB',
        "If size matters, the answer is A.",
        r"\boxed{A} or \boxed{B}",
        '{"choice": "A"}\nActually, Paris.',
        'Maybe {"choice": "A"}',
        '<|channel|>analysis<|message|>Maybe {"choice":"A"}. But wait',
        '{"reason": "I see. The answer is A. But',
    ],
)
def test_a_reply_with_two_readings_or_none_is_no_vote(reply):
    with pytest.raises(Unreadable):
        read_verdict(reply, CITIES)


@pytest.mark.parametrize(
    "options", [["Java", "C#", "Go"], ["5", "<5", ">5"], ["5", "0.5", "-5", "5!"], ["3 nM", "3 nm"], ["x", "A*", "F#"]]
)
def test_a_sign_or_a_capital_that_tells_options_apart_is_kept(options):
    for form in ("{}", '{{"choice": "{}"}}', "The answer is {}"):
        assert [read_verdict(form.format(option), options).slot for option in options] == list(range(len(options)))


@pytest.mark.parametrize(
    "reply",
    [
        *[
            '{"reason": "3 slips", "grade": 4}',
            '{"Score": "4/5"}',
            "4",
            "**4**",
            "four",
            "Rating: [[4]]",
            "Fine. [RESULT] 4",
        ],
        *[
            "It has 2 errors.\nScore: 4 out of 5",
            "<think>3?</think><score>4.0</score>",
            "Grade: 4 (clear and complete)",
        ],
    ],
)
def test_a_grade_is_found_however_it_is_wrapped(reply):
    assert read_grade(reply, [1, 5]).value == 4


@pytest.mark.parametrize(
    "reply", ["6", "0", "4/10", "3-4", "3 or 4", "4,5", "It has 2 errors.", '{"grade": true}', '{"grade": NaN}', "{}"]
)
def test_a_grade_is_never_guessed_clipped_or_rescaled(reply):
    with pytest.raises(Unreadable):
        read_grade(reply, [1, 5])


@pytest.mark.parametrize(
    "reply",
    [
        "The answer is A. Just kidding, B.",
        "Answer: A\nAfter checking again I'd say B.",
        "Answer: A\nEdit: B",
        "Answer: A\n\nLyon is not the capital, though. Paris is.",
        "Answer: A\nUpon review, option B is the accurate one.",
        "Answer: A\nThinking more, B fits best.",
        "Answer: A\nThis is mistaken.",
        'You asked for the format {"choice": "A"} here. Paris.',
        "Answer: B\n\nQuestion: Which city is on the Rhone?\nAnswer: A",
    ],
)
def test_a_reply_that_goes_on_to_another_option_is_no_vote(reply):
    with pytest.raises(Unreadable):
        read_verdict(reply, CITIES)
