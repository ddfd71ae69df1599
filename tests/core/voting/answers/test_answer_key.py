import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jurybox.core.voting.answers import answer_key, option_label

# Each row is one meaning: its spellings share a key, and no two rows do.
MEANINGS = [
    [
        "7",
        " 7 ",
        "seven",
        "Seven.",
        "7.0",
        "7.",
        "+7",
        "７",
        "007",
        "14/2",
        "$7",
        "$7.00",
        "7 dollars",
        "\\$7",
        "USD 7",
    ],
    ["8", "The answer is 8.", "Answer: 8", "**Answer:** 8", "**Final Answer**: **8**", "**The answer is 8.**"],
    ["9", "I think the answer is nine", "3 * 3 = 9. So the answer is 9.", "<answer>9</answer>", '{"answer": "9"}'],
    ["10", "`10`", '"10"', "“10”", "***10***", "```\n10\n```", "## 10", '10",', "__10__", "It is 10", "_10_"],
    ["11", r"\boxed{11}", r"$$\boxed{11}$$", "Adding up, we get:\n\\[\n\\boxed{11}\n\\]", r"\(11\)", r"\text{11}"],
    ["12", "Final Answer: The final answer is $12$. I hope it is correct.", "The answer is 12.\nAnswer: 12"],
    ["13", "١٣", "१३", "<b>13</b>", "13 is the answer", "Ans: 13", "I'd say 13", r"\begin{equation}13\end{equation}"],
    ["14", "6 + 8 = 14, so the answer is 14", "Well, the answer to the question must be 14", "## Final Answer\r\n14"],
    ["16", "<think>The answer is 15.</think> 16", "Answer: 16\nExplanation: 4 squared", "The  answer\tis 16"],
    ["17", "The answer's 17", "The answer is... 17", "Therefore 17", "It's seventeen."],
    ["-7", "−7", "minus seven", "negative 7", "-$7", "$-7$", "$-7"],
    ["1/4", "0.25", r"\frac{1}{4}", r"$\boxed{.250}$", r"\dfrac14", "¼", "one quarter", "2.5e-1", r"\\frac{1}{4}"],
    ["-1/2", r"-\frac{1}{2}", r"\frac{-1}{2}", r"\frac{1}{-2}", r"- \frac{1}{2}", "-.5"],
    ["1.5", "1 1/2", "1½", r"1\frac{1}{2}", "3 / 2", "one and a half", "one point five"],
    ["1000", "1,000", "$1,000.00", "1 000", "1\u202f000", "1{,}000", "1e3", r"1 \times 10^{3}", "a thousand"],
    ["1500000", "1.5 million", "$1.5 million", "one million five hundred thousand", "1,500,000"],
    ["2300", "2'300", "two thousand, three hundred"],
    ["121", "one hundred and twenty-one", "One hundred twenty one"],
    ["2/3", "two thirds", "two-thirds"],
    ["3/7", "three-sevenths", r"\nicefrac{3}{7}"],
    ["€7", "7 €", "7 euros", "EUR 7.00"],
    ["25%", "25 percent", r"25\%", "25.0 %", "twenty-five per cent"],
    ["7 km", "7km", "7.0 KM", "seven km", r"7\text{ km}", r"7\,\mathrm{km}"],
    ["90°", r"90^\circ", r"90^{\circ}", "90 degrees"],
    ["A", "a.", "(A)", "A)", "[A]", "Option A", "**A**", r"\boxed{\text{(A)}}", "The correct option is (A)."],
    ["B", "B) 12", "B. 12", "(B) Paris", "Option B: Paris", "The answer is (B) Paris.", "**B)** Paris"],
    ["Oslo", "OSLO", "oslo.", "Oslo!", "'Oslo'", "Ｏｓｌｏ", "Os\u200blo", "The answer is: Oslo", "It's Oslo."],
    ["café", "cafe\u0301", "CAFÉ"],
    ["New York", "new  york", "New\nYork"],
    ["2^3", "2³", "2^{3}"],
    ["x^2 - 8x + 7", "x^{2}-8x+7", "$x² − 8x + 7$", "x^2 - 8*x + 7"],
    ["π", "pi", r"$\pi$"],
    ["π/2", "pi/2", r"\frac{\pi}{2}", r"\\(\\frac{\\pi}{2}\\)"],
    ["sqrt(2)/2", "√2/2", r"\frac{\sqrt{2}}{2}"],
    ["sqrt(12)", "√12", r"\sqrt{12}"],
    ["(n+6)/(n-7)", r"\frac{n + 6}{n - 7}"],
    ["(1, 2)", "(1,2)", r"\left( 1, 2 \right)"],
    ["{1, 2}", r"\{1,2\}"],
    ["x <= 2", r"x \leq 2", "x ≤ 2"],
    ["N/A", "n/a"],
    ["42", r"6 \times 7 = \boxed{42}", r"Therefore $\boxed{42}$.", r"There are $\boxed{42}$ ways.", "6 * 7.\n#### 42"],
    ["43", "I add.\n<answer>43</answer>", "<thinking>6</thinking>43", "The answer is 43.<|im_end|>", "43</s>"],
    ["44", "Answer: 44\nConfidence: 90%", '{"reason": "4 elevens", "answer": 44}', '```json\n{"answer": "44"}\n```'],
    ["45", "Answer: 44\nWait, I slipped.\nFinal answer: 45", "The answer is 45. Let me know if that helps."],
    [
        "46",
        "First \\boxed{45}, but that was wrong.\nSo \\boxed{46}",
        "**Answer:** 46\n\nThis is twice 23.",
        "46<end_of_turn>",
    ],
    ["5 m/s", "5.0 m/s", r"5\,\text{m/s}", "$5$ m/s", "**5** m / s"],
    ["12 cm^2", "12.0 cm²", r"12\text{ cm}^2"],
    ["2 mL", "2 ml", "2.0mL"],
    ["γ", r"\gamma", r"$\gamma$"],
    ["Γ", r"\Gamma"],
    ["x < 3", r"x \lt 3"],
    ['{"a":[1,{"b":null,"c":"é"}],"d":0.5}', '{"d": 5e-1, "a": [1.0, {"c": "\\u00e9", "b": null}]}'],
    ['[{"f":"x","n":1}]', '```json\n[ {"n": 1, "f": "x"} ]\n```', "<think>so</think>[{'n': 1, 'f': 'x'}]"],
]
LONERS = [
    *["2.5", "25", "23", "11/2", "0.333", "1/3", "0.333...", "1,5", "15", "7!", "£7", "7 m", "7%", "- 7", "> 7", "<7"],
    *["safe", "not safe", "unsafe", "~~safe~~", "7 or 8", "The answer is not 7", "I doubt the answer is 7"],
    *["Answer: 3. Answer: 7", r"It is not \boxed{11}", r"\boxed{7} or \boxed{11}", r"2\boxed{3}", r"-\boxed{11}"],
    *["one two", "3", "nineteen eighty", "99", "100 200", "100200", "1/0", "2/0", "00420", "420", "third", "7'", '7"'],
    *["C", "C++", "C#", "E. coli", "E. faecalis", "A: 12", "(A) or (C)", "(B) is wrong", "A) 1 B) 2", "(a) 5", "(a) 6"],
    *[
        "A. 1 B. 2",
        "5 m",
        "5 M",
        "2r",
        "2R",
        "5 mg",
        "5 Mg",
        "pie",
        "It is not Oslo",
        "$PATH",
        "B) wrong",
        "B) No, C is correct",
        "B. Franklin",
    ],
    *["R/r", "r/R", "5 mW", "5 MW", "5 Mb", "5 MB", "x = 7", "y = 7", "[1, 2]", "(2, 1)", "[1, 2)", "__init__", "init"],
    *[r"\frac{1}{2}x", "1/2x", r"\frac{1}{2x}", r"x^\frac{1}{2}", "x^1/2", "n+6/n-7", "2^{3}4", "2^34", "e^{2x}"],
    *[r"\sqrt[3]{12}", r"\frac{1", "Python 3.10", "Python 3.1", "cafe", "∞", "👍", "👎", "<", ">", "<1, 2>", "None"],
    *["9007199254740993", "9007199254740992", "0.1", "0.10000000000000001", "9**9**9", "1e999999999", "1.2.3"],
    *[
        "3 nM",
        "3 nm",
        "3 Nm",
        "10 pA",
        "10 Pa",
        "2 ML",
        "4 mS",
        "4 ms",
        "about 3 nM",
        "about 3 nm",
        "Δx",
        "δx",
        "nM",
        "nm",
    ],
    *[
        "A) Lyon is incorrect. It is Paris.",
        "A) 12 is wrong, so C",
        "A) No wait, C",
        "A) Lyon doesn't fit",
        "A) 5? No, 6",
    ],
    *[
        r"a) \boxed{7} b) \boxed{8}",
        r"\boxed{7} + 1",
        r"\boxed{7} million",
        r"\boxed{7} is wrong",
        "Answer: 7\nWait, no.",
    ],
    *[
        '{"answer": 7, "unit": "m"}',
        '{"id": "aB"}',
        '{"id": "ab"}',
        '{"id": 1}',
        '{"id": "1"}',
        '{"id": true}',
        "$5-$6",
    ],
    *['[{"answer": 7}]', '[{"answer": 7}, {"answer": 8}]', "Part 1\nAnswer: 7\nNow for part 2\nAnswer: 8"],
]


@pytest.mark.parametrize("spellings", MEANINGS, ids=lambda spellings: spellings[0])
def test_spellings_of_one_meaning_share_a_key(spellings):
    key = answer_key(spellings[0])
    assert key is not None
    assert {spelling: answer_key(spelling) for spelling in spellings} == dict.fromkeys(spellings, key)


def test_different_answers_stay_apart():
    keys = {answer: answer_key(answer) for answer in [spellings[0] for spellings in MEANINGS] + LONERS}
    assert [answer for answer, key in keys.items() if key is None] == []
    assert [(a, b) for a, b in itertools.combinations(keys, 2) if keys[a] == keys[b]] == []


@pytest.mark.parametrize(
    "text",
    [
        *["", " \n", "?", "...", "…", "-", "**", "$$", '""', "¿?", "\u200b", r"\boxed{}", "The answer is", "Answer: ?"],
        *["<answer>", "<number of apples>", "{answer}", "{{ result }}", "[insert answer here]", "Answer: <answer>."],
        *["</answer>", "<A/B/C/D>", "${answer}", "Answer: $LETTER", r"\boxed{answer}"],
    ],
)
def test_blanks_punctuation_and_placeholders_are_no_answer(text):
    assert answer_key(text) is None


@pytest.mark.parametrize(
    ("text", "letter"),
    [("B. Paris", "B"), ("b: Paris", "b"), ("B - Paris", "B"), ("A - B", None), ("A. 1 B. 2", None), ("A cat", None)],
)
def test_a_known_multiple_choice_question_allows_looser_labels(text, letter):
    assert option_label(text) == letter


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (r"\Delta x", "Δx"),
        (r"x \ne 3", "x != 3"),
        ("[]", "Answer: `[]`"),
        ("if x:\n    f()", "```python\nif x:\n\n    f() \n```"),
        ("12.0 cm$^2$", "12 cm²"),
        ("2.0 J/(kg·K)", "2 J/(kg*K)"),
        ("Exact Answer: 42\nConfidence: 100%", "42"),
        ("Answer: 42 (confidence 90%)", "42"),
        ("Six sevens. [ANSWER]42[/ANSWER]", "Six sevens. <result>42</result>"),
        ('{size: 2, "unit": "m",}', '{"unit": "m", "size": 2}'),
    ],
)
def test_one_value_in_two_notations(one, other):
    assert answer_key(one) == answer_key(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("CO", "Co"),
        ("ls -R", "ls -r"),
        ("[]", "()"),
        ("if x:\n  f()\n  g()", "if x:\n  f()\ng()"),
        ("A) 12 is small, C", "A"),
        ("A) Neither; go with Paris", "A"),
    ],
)
def test_look_alikes_stay_apart(one, other):
    assert answer_key(one) != answer_key(other)


@given(st.fractions(max_denominator=1000, min_value=-(10**9), max_value=10**9))
def test_a_fraction_keeps_its_value_in_any_notation(value):
    latex = rf"$\frac{{{value.numerator * 2}}}{{{value.denominator * 2}}}$"
    assert answer_key(latex) == answer_key(str(value)) == str(value)


FRAGMENTS = [*"{}()$*_^\\/.,-!0 19e√½²\n", r"\frac", r"\boxed{", r"\sqrt", "answer is ", "hundred ", "one ", "point "]


@settings(max_examples=300)
@given(st.text() | st.lists(st.sampled_from(FRAGMENTS)).map("".join))
def test_surrounding_space_never_matters_whatever_the_text(text):
    assert answer_key(f" {text}\n") == answer_key(text)


@pytest.mark.parametrize("piece", ["9", "{", r"\frac{", r"\sqrt", "one hundred ", "a\u0315\u0300"])
def test_the_longest_answers_meet_no_limit_of_the_interpreter(piece):
    text = "1" + piece * (20_000 // len(piece))
    assert answer_key(text + "1") != answer_key(text + "2")
