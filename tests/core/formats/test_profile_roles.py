import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.options import ReadOptions
from jurybox.core.formats.profiles import read_election


def read(text, rule=None, **options):
    return read_election(text.encode(), rule=rule, options=ReadOptions.of(**options))


def ballots(text, rule=None, **options):
    return read(text, rule, **options).request["profile"]["ballots"]


@pytest.mark.parametrize(
    "gap", ["undervote", "Under Vote", "skipped", "(blank)", "No selection", "-", "—", "N/A", "none"]
)
def test_a_skipped_rank_is_no_candidate_and_is_mentioned(gap):
    file = read(f"Choice 1,Choice 2,Choice 3\nAda,{gap},{gap}\nBen,Ada,{gap}\n")
    assert file.request["profile"]["ballots"] == [{"ranking": ["Ada"]}, {"ranking": ["Ben", "Ada"]}]
    assert repr(gap) in file.conventions[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("rank 1,rank 2,rank 3\nAda,overvote,Ben\n", [{"ranking": ["Ada"]}]),
        ("rank 1,rank 2\nNone,Ada\n", [{"ranking": ["None", "Ada"]}]),
        ("choice\nundervote\nskip\n", [{"abstain": True}, {"choice": "skip"}]),
        ("rank 1,rank 2\nAda,0\nBen,Ada\n", [{"ranking": ["Ada"]}, {"ranking": ["Ben", "Ada"]}]),
        ("rank 1,rank 2\n1,0\n", [{"ranking": ["1", "0"]}]),
        ("Venue [2],Venue [1]\nPark,Hall\n", [{"ranking": ["Hall", "Park"]}]),
        ("choice\n['Hall']\nHall\n", [{"choice": "Hall"}, {"choice": "Hall"}]),
        ("approved\nfrozenset({'Hall'})\n", [{"approved": ["Hall"]}]),
        ("choice\n+\n-\n", [{"choice": "+"}, {"choice": "-"}]),
        ("ranking\nAda > undervote\n", [{"ranking": ["Ada"]}]),
        ("choice,weight,failed\nA,NaN,NaN\n", [{"choice": "A"}]),
        ("Venue [2nd choice],Venue [1st choice]\nPark,Hall\n", [{"ranking": ["Hall", "Park"]}]),
        ("Choice_1 Mayor,Choice_2 Mayor\nAda,Ben\n", [{"ranking": ["Ada", "Ben"]}]),
        ("First Street,Second Street\n2,1\n", [{"ranking": ["Second Street", "First Street"]}]),
        ("ranking\nNew York\nNew Delhi\n", [{"ranking": ["New York"]}, {"ranking": ["New Delhi"]}]),
    ],
)
def test_names_are_told_from_what_stands_around_them(text, expected):
    assert ballots(text) == expected


@pytest.mark.parametrize(
    "cell",
    [
        "('Hall', 'Park')",
        "['Hall' 'Park']",
        "c('Hall', 'Park')",
        "'Hall', 'Park'",
        "1. Hall 2. Park",
        "1) Hall\n2) Park",
    ],
)
def test_brackets_quotes_and_numbering_are_no_part_of_a_name(cell):
    assert ballots(f'voter,ranking\na,"{cell}"\n')[0]["ranking"] == ["Hall", "Park"]
    assert ballots(f'voter,approved\na,"{cell}"\n')[0]["approved"] == ["Hall", "Park"]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("ranking\nHall Park\nPark Hall\n", 2, "between spaces"),
        ("voter,ranking\na,\"{'Hall', 'Park'}\"\n", 2, "needs an order"),
        ('voter,ranking\na,"(Hall, Park)"\n', 2, "must be JSON"),
        ("ranking\n2. Hall 1. Park\n", 2, "count up"),
        ('3 1\n4 1 2 0\n2 3 0\n0\n"A"\n"B"\n"C"\n"Title"\n', 1, "BLT"),
        ("# A poll\n=A:[Ada]\n27:A>B\n", 1, "ABIF"),
        ("27: Ada>Ben\n3: Ben\n", 1, "ABIF"),
        ('Id,choice\nResponse ID,Which?\n"{""ImportId"":""x""}",x\nR_1,Hall\n', 2, "Qualtrics"),
        ("voter,estimate\n(name),(kg)\nann,3\n", 2, "units"),
        ("candidate,vote\nAda,yes\n", 1, "ignore=candidate"),
        ("Mayor rank 1,Mayor rank 2,Clerk rank 1,Clerk rank 2\nA,B,C,D\n", 1, "ignore=Clerk rank 1,Clerk rank 2"),
    ],
)
def test_what_has_two_readings_or_none_is_refused_with_its_cause(text, line, cause):
    with pytest.raises(InvalidInput) as caught:
        read(text)
    (fault,) = caught.value.faults
    assert (fault.loc, cause in str(fault)) == (("line", line), True)


@pytest.mark.parametrize(("heading", "value"), [("precinct", 1), ("workerId", 3), ("Zip code", 2), ("booth", 412)])
def test_a_column_that_may_be_no_candidate_is_a_question_that_either_flag_answers(heading, value):
    text = f"{heading},Ada,Ben\n{value},5,2\n{value},4,3\n"
    with pytest.raises(InvalidInput, match=f"ignore={heading}"):
        read(text, "score_mean")
    assert read(text, "score_mean", ignore=heading).request["profile"]["candidates"] == ["Ada", "Ben"]
    assert ballots(text, "score_mean", candidates=f"{heading},Ada")[0] == {"scores": {heading: value, "Ada": 5}}


NOISE = [lambda rng, at: at, lambda rng, at: rng.randrange(11, 900), lambda rng, at: rng.choice(["north", "south"])]


@given(st.integers(0, 10**6), st.sampled_from(NOISE), st.sampled_from(["score_mean", "borda", "approval"]))
def test_a_column_of_noise_is_never_a_candidate(seed, noise, rule):
    rng = random.Random(seed)
    cells = {"score_mean": [0, 1, 2, 3, 4, 5], "borda": [1, 2, 3], "approval": [0, 0, 1, 1]}[rule]
    table = [["voter", "A", "B", "C"], *([f"v{at}", *rng.sample(cells, 3)] for at in range(rng.randrange(6, 20)))]
    place = rng.randrange(5)
    noisy = [[*row[:place], noise(rng, at) if at else "extra", *row[place:]] for at, row in enumerate(table)]
    try:
        candidates = read("\n".join(",".join(map(str, row)) for row in noisy), rule).request["profile"]["candidates"]
    except InvalidInput:
        return
    assert candidates == ["A", "B", "C"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Respondent ID,choice\n,Response\n101,Hall\n102,Park\n", "line 2: This row is unlike"),
        ("choice\n\"['Hall', 'Park']\"\n", "line 2: .* is several choices"),
    ],
)
def test_a_row_that_is_not_one_choice_is_refused(text, cause):
    with pytest.raises(InvalidInput, match=cause):
        read(text)
