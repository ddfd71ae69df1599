import contextlib
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.profiles import Cells, read_election

NAMES = "# ALTERNATIVE NAME 1: A\n# ALTERNATIVE NAME 2: B\n# ALTERNATIVE NAME 3: C\n"


def profile(text, **how):
    return read_election(text.encode(), **how).request["profile"]


def ballots(text, **how):
    return profile(text, **how)["ballots"]


@pytest.mark.parametrize(
    ("text", "rule", "expected"),
    [
        ("voter,choice\na,A\nb,\n", None, [{"voter": "a", "choice": "A"}, {"voter": "b", "failed": True}]),
        ("Answer\nParis, France\n7\n", None, [{"answer": "Paris, France"}, {"answer": "7"}]),
        ("estimate\n1,5\n1 200\n", None, [{"estimate": Decimal("1.5")}, {"estimate": 1200}]),
        ("ranking\nA > B = C\nC, A\n", None, [{"ranking": ["A", ["B", "C"]]}, {"ranking": ["C", "A"]}]),
        ("weight,approved\n2,A;C\n1,\n", None, [{"weight": 2, "approved": ["A", "C"]}, {"weight": 1, "approved": []}]),
        ("ranking\nA -> B\nB ≻ A\n", None, [{"ranking": ["A", "B"]}, {"ranking": ["B", "A"]}]),
        ("ranking\nLee, A > Wu\nLee, A\n", None, [{"ranking": ["Lee, A", "Wu"]}, {"ranking": ["Lee, A"]}]),
        ("ranking\n['A', ['B', 'C']]\n[2, 1]\n", None, [{"ranking": ["A", ["B", "C"]]}, {"ranking": ["2", "1"]}]),
        ('approved\n["A", "O\'Neil"]\n[]\n', None, [{"approved": ["A", "O'Neil"]}, {"approved": []}]),
        ("candidate,votes\nA,2\nB,1\n", None, [{"choice": "A"}, {"choice": "A"}, {"choice": "B"}]),
        ("A,B\nx,\n0,1\n0,0\n", "plurality", [{"choice": "A"}, {"choice": "B"}, {"abstain": True}]),
        ("A,B\n1.00,0E+00\n", "approval", [{"approved": ["A"]}]),
        ("Taster,A,B\nann,Second,1st choice\n", "borda", [{"voter": "ann", "ranking": ["B", "A"]}]),
        ("Taster,A,B\njudge,2,1\n", "borda", [{"voter": "judge", "ranking": ["B", "A"]}]),
        ("No.,A,B\n1,2,1\n", "borda", [{"voter": "1", "ranking": ["B", "A"]}]),
        ("2nd choice,1st choice\nA,B\n,C\n", None, [{"ranking": ["B", "A"]}, {"ranking": ["C"]}]),
        ("1,2\nA,B\n", None, [{"ranking": ["A", "B"]}]),
        ("count,choice\n2,A\n0,B\n", None, [{"choice": "A"}, {"choice": "A"}]),
        ("A,B,C\n2,1,2\n,1st,\n", "borda", [{"ranking": ["B", ["A", "C"]]}, {"ranking": ["B"]}]),
        ("A,B,C\n2,1,\n", "score_mean", [{"scores": {"A": 2, "B": 1}}]),
        ("A;B\n0,25;75%\n", "borda", [{"distribution": {"A": Decimal("0.25"), "B": Decimal("0.75")}}]),
        (
            "Taster,A,B\nann,x,\nbo,no,no\n",
            "approval",
            [{"voter": "ann", "approved": ["A"]}, {"voter": "bo", "approved": []}],
        ),
        ("correct,tested\nTRUE,0\n", "premise_wise", [{"judgements": {"correct": True, "tested": False}}]),
        (
            "choice,failed,abstain\n,timeout,\n,,yes\nA,no,\n",
            None,
            [{"failed": "timeout"}, {"abstain": True}, {"choice": "A"}],
        ),
    ],
)
def test_each_layout_gives_its_kind_of_ballot(text, rule, expected):
    assert ballots(text, rule=rule) == expected


def test_a_voters_sittings_make_one_ballot():
    (ballot,) = ballots("judge,first,second,winner\nj,A,B,B\nj,B,A,Tie\n")
    assert [sitting["winner"] for sitting in ballot["comparisons"]] == ["B", None]


def test_the_caller_can_say_what_the_cells_are():
    assert ballots("A,B\n1,2\n", rule="borda", cells=Cells.SCORES) == [{"scores": {"A": 1, "B": 2}}]
    with pytest.raises(InvalidInput, match="marks one candidate"):
        ballots("A,B\nx,x\n", cells=Cells.CHOICES)


def test_what_was_assumed_or_left_out_is_said():
    file = read_election(b"Timestamp,voter,A,B\nnoon,a,1,2\n", rule="borda")
    assert file.request["profile"]["candidates"] == ["A", "B"]
    assert file.conventions == ("The cells were read as ranks, 1 best.", "The column 'Timestamp' was not read.")
    assert read_election(b"choice\nNA\nEU\n").conventions == ("A cell that holds 'NA' was read as blank.",)


def test_a_count_is_whole_so_its_separator_groups_thousands():
    assert len(ballots('count,choice\n"1,200",A\n1.300,B\n')) == 2500


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("voter,estimate\na,1.234\n", "1.234"),
        ("voter;estimate\na;1,234\n", "1.234"),
        ("voter;estimate\na;1.234\nb;0,5\n", "1234"),
        ("voter;estimate\na;1.234\nb;0.5\n", "1.234"),
        ('voter,estimate\na,"1,234"\nb,"1,234,567"\n', "1234"),
        ("voter;estimate\na;−1.234,5\n", "-1234.5"),
        ("voter,estimate\na,0.10000000000000000001\n", "0.10000000000000000001"),
    ],
)
def test_a_number_is_read_by_the_files_own_decimal_mark(text, first):
    assert ballots(text)[0]["estimate"] == Decimal(first)


def test_preflib_orders_are_cast_once_for_each_voter():
    assert profile(NAMES + "2: 3, {1,2}\n1: 2\n") == {
        "candidates": ["A", "B", "C"],
        "ballots": [{"ranking": ["C", ["A", "B"]]}, {"ranking": ["C", ["A", "B"]]}, {"ranking": ["B"]}],
    }


def test_preflibs_older_layout_reads_the_same():
    assert profile("3\n1,A \n2,B\n3,C\n3,3,2\n2,3,{1,2}\n1,2\n") == profile(NAMES + "2: 3,{1,2}\n1: 2\n")


def test_a_huge_electorate_is_counted_by_weight_and_says_so():
    file = read_election((NAMES + "3000000: 1\n2: 2\n").encode())
    assert [ballot["weight"] for ballot in file.request["profile"]["ballots"]] == [3_000_000, 2]
    assert "3,000,002 voters" in file.conventions[0]


def test_preflib_categories_are_approvals_or_tiers():
    header = "# DATA TYPE: cat\n" + NAMES
    assert ballots(header + "1: {},{1,2,3}\n1: 2,{1,3}\n") == [{"approved": []}, {"approved": ["B"]}]
    assert ballots(header + "1: {1,3},{},2\n") == [{"ranking": [["A", "C"], "B"]}]
    assert ballots(header + "1: {1,3},{},2\n", rule="approval") == [{"approved": ["A", "C"]}]


def test_preflib_alternatives_of_one_name_stay_apart():
    text = "# ALTERNATIVE NAME 0: Write-In\n# ALTERNATIVE NAME 1: write-in\n1: 0\n"
    assert profile(text)["candidates"] == ["Write-In (0)", "write-in (1)"]


@pytest.mark.parametrize(
    "text", ['[{"choice": "A"}]', '{"ballots": [{"choice": "A"}]}', '{"profile": {"ballots": [{"choice": "A"}]}}']
)
def test_json_is_a_request_a_profile_or_the_ballots(text):
    assert read_election(text.encode("utf-16")).request == {"profile": {"ballots": [{"choice": "A"}]}}


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ('{"candidates": ["]"],\n "ballots": [\n  {"choice": "A"},\n  {"voter": "b",\n   "choice": "Z"}]}', 5),
        ("Title\n\nvoter,choice\na,A\n\nb,Z\n", 6),
        (NAMES + "1: 1\n5: 2\n", 5),
    ],
)
def test_an_error_about_a_ballot_is_traced_to_its_line(text, line):
    error = read_election(text.encode()).locate(InvalidInput.at(("profile", "ballots", 1, "choice"), "No."))
    assert error.faults[0].loc[:2] == ("line", line)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("voter,choice\n", 1, "no ballots"),
        ("A,B,C\nB,A,C\n", 1, "Expected a header"),
        ("A,B\n1,2\n8,6\n", 3, "cells=ranks"),
        ("A,B\n1,2\nsoon,1\n", 3, "'soon' is not a number"),
        ("voter;estimate\na;1.234\n", 2, "1.234 or 1234"),
        ('voter,estimate\na,"1,234"\n', 2, "1.234 or 1234"),
        ("voter,estimate\na,1\nb,2\nTotal,3\n", 4, "sum up"),
        ("count,choice\n1.5,A\n", 2, "whole number"),
        ("count,choice\n,A\n", 2, "whole number"),
        ("ranking\nA < B\n", 2, "best first"),
        ("ranking\n[A, B]\n", 2, "must be JSON"),
        ("candidate,ann,bo\nA,1,2\nB,2,1\n", 1, "rows seem to be candidates"),
        ("Seq,A,B\n" + "".join(f"{row},1,2\n" for row in range(6)), 1, "seems to number the rows"),
        ("first,second,winner\nA,B,\n", 2, "no winner"),
        (NAMES + "1: 1,4\n", 4, "no alternative 4"),
        (NAMES + "1: 1,{1,2}\n", 4, "twice"),
        (NAMES + "1: 1,{2\n", 4, "Expected a count"),
        (NAMES + "# NUMBER VOTERS: 9\n8: 1\n", 4, "missing"),
        ("# DATA TYPE: wmd\n", 1, "no ballots"),
        ('{"ballots": [\n{"weight": NaN}]}', 2, "finite"),
    ],
)
def test_an_error_names_the_line_and_the_cause(text, line, cause):
    with pytest.raises(InvalidInput) as caught:
        profile(text, rule="borda")
    (fault,) = caught.value.faults
    assert fault.loc[:2] == ("line", line)
    assert cause in str(fault)


HEADS = ["", "A,B\n", "voter;count;weight;estimate\n", "rank 1,rank 2,failed\n", "id,first,second,winner\n", NAMES]
PIECES = [*',,;\t"\n\n{}[]:.-%>=012Ax\0é', "1e999", "null", "1: "]
TABLES = st.tuples(st.sampled_from(HEADS), st.lists(st.sampled_from(PIECES), max_size=20).map("".join)).map("".join)


@given(st.binary() | TABLES.map(str.encode), st.none() | st.sampled_from(Cells))
def test_any_bytes_give_a_request_or_invalid_input(data, cells):
    with contextlib.suppress(InvalidInput):
        assert isinstance(read_election(data, cells=cells).request, dict)
