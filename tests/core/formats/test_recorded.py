import contextlib
import json
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.recorded import read_recorded

LONG = "item,voter,vote,gold\nq1,Zoë,A,A\nq2,Zoë,B,\nq1,Bo,B,A\nq2,Bo,null,\n"
WIDE = "item,gold,Zoë,Bo\nq1,A,A,B\nq2,,B,null\n"
MEANT = [("q1", "A", {"Zoë": "A", "Bo": "B"}), ("q2", None, {"Zoë": "B", "Bo": None})]


def rows(text):
    return list(read_recorded(text.encode() if isinstance(text, str) else text))


def meaning(text):
    return [(row.item.item, row.gold, row.votes) for row in rows(text)]


def request(**record):
    (row,) = rows(json.dumps(record))
    return row.request()


def test_a_row_stands_for_a_plurality_election():
    votes = {"a": "A", "b": {"A": 0.2, "B": 0.8}, "c": None}
    assert request(id=7, topic="law", candidates=["A", "B"], gold="B", votes=votes, split="dev") == {
        "rule": "plurality",
        "profile": {
            "candidates": ["A", "B"],
            "ballots": [
                {"voter": "a", "choice": "A"},
                {"voter": "b", "distribution": {"A": 0.2, "B": 0.8}},
                {"voter": "c", "failed": True},
            ],
        },
        "item": "7",
        "topic": "law",
        "metadata": {"split": "dev"},
    }


def test_votes_without_candidates_are_free_text():
    ballots = request(votes={"a": "seven", "b": 7})["profile"]["ballots"]
    assert ballots == [{"voter": "a", "answer": "seven"}, {"voter": "b", "answer": "7"}]


def test_samples_are_numbered_voters():
    ballots = request(samples=["33", None])["profile"]["ballots"]
    assert ballots == [{"voter": "sample-0", "answer": "33"}, {"voter": "sample-1", "failed": True}]


def test_numbers_and_booleans_are_read_as_written():
    (row,) = rows('{"candidates": [0, true], "gold": 0, "votes": {"a": true, "b": {"0": 0.10000000000000000001}}}')
    assert (row.candidates, row.gold) == (("0", "true"), "0")
    assert row.votes == {"a": "true", "b": {"0": Decimal("0.10000000000000000001")}}


def test_swapped_votes_are_sittings_in_both_orders():
    election = request(
        candidates=["A", "B"],
        votes={"flips": "A", "draws": "tie", "fails": None},
        swapped={"flips": "B", "draws": None, "fails": None, "late": "A"},
        lengths={"A": 10, "B": 20},
        authors={"A": "gpt"},
    )
    a_first, b_first = {"first": "A", "second": "B"}, {"first": "B", "second": "A"}
    assert election["profile"]["ballots"] == [
        {"voter": "flips", "comparisons": [a_first | {"winner": "A"}, b_first | {"winner": "B"}]},
        {"voter": "draws", "comparisons": [a_first | {"winner": None}]},
        {"voter": "fails", "failed": True},
        {"voter": "late", "comparisons": [b_first | {"winner": "A"}]},
    ]
    assert election["candidate_info"] == {"A": {"length": 10, "author": "gpt"}, "B": {"length": 20}}


def test_a_line_separator_within_a_text_ends_no_line():
    assert meaning('{"votes": {"a": "x\u2028y\x85z"}}') == [(None, None, {"a": "x\u2028y\x85z"})]


SAVED_AS = {
    "clean": lambda text: text,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "declared delimiter": lambda text: "sep=;\n" + text.replace(",", ";"),
    "spaces": lambda text: text.replace(",", " , "),
    "blank rows": lambda text: "\n" + text.replace("\n", "\n,,,\n\n"),
    "blank columns": lambda text: "".join(f",{line},,\n" for line in text.splitlines()),
    "title": lambda text: "Votes; spring run,,,\nTopic,law\n\n" + text,
    "capitals": lambda text: text.replace("item", "Item ID").replace("gold", "GOLD").replace("vote", "Vote"),
    "fenced": lambda text: f"```csv\n{text}```\n",
    "underlined": lambda text: text.replace("\n", "\n---,---,---,---\n", 1),
    "joined to itself": lambda text: text.replace("\n", "\n\ufeff" + text.partition("\n")[0] + "\n", 2),
}


@pytest.mark.parametrize("text", [LONG, WIDE], ids=["long", "wide"])
@pytest.mark.parametrize("saving", SAVED_AS)
def test_a_table_means_the_same_however_it_was_saved(text, saving):
    assert meaning(SAVED_AS[saving](text)) == MEANT


def test_rows_of_one_item_join_whatever_their_accents_or_the_case_of_their_gold():
    text = "item,voter,vote,gold\ncafé,a,yes,yes\ncafe\u0301,b,no,YES\n"
    assert meaning(text) == [("café", "yes", {"a": "yes", "b": "no"})]


def test_json_lines_may_have_comments():
    assert [row.line for row in rows('# spring run\n{"votes": {"a": "A"}}')] == [2]


def test_crowd_kit_headings_are_understood():
    assert meaning(",task,worker,label\n0,t,w1,1\n1,t,w2,0\n") == [("t", None, {"w1": "1", "w2": "0"})]


def test_a_blank_is_a_failed_seat_in_a_long_file_and_an_unasked_voter_in_a_wide_one():
    assert meaning("item,voter,vote\nq,a,\n") == [("q", None, {"a": None})]
    assert meaning("item,a,b\nq,,B\n") == [("q", None, {"b": "B"})]


def test_other_columns_describe_the_question_or_are_kept():
    (long,) = rows("item,voter,vote,swapped,candidates,topic,run,ms\nq,a,A,B,A|B,law,1,20\nq,b,B,B,A|B,law,1,30\n")
    assert (long.candidates, long.item.topic, long.swapped) == (("A", "B"), "law", {"a": "B", "b": "B"})
    assert long.metadata == {"run": "1", "ms": {"a": "20", "b": "30"}}
    (wide,) = rows('id,Question,label,a\nq,"Why,\nthough?",B,"{""A"": 1}"\n')
    assert (wide.gold, wide.votes, wide.metadata) == ("B", {"a": {"A": 1}}, {"Question": "Why,\nthough?"})
    assert meaning("id,Category,difficulty,a\nq,law,hard,B\n") == [("q", None, {"a": "B"})]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "empty"),
        ("item,voter,vote\n", 1, "no votes"),
        ('{"votes": {}}\n\n{"votes": \n', 3, "Not valid JSON at column"),
        ('{"vote": {"a": "A"}}', 1, "'votes'"),
        ('{"votes": {"a": "A", "a": "B"}}', 1, "repeated"),
        ('{"votes": {"a": ["A"]}}', 1, "not a list"),
        ('{"votes": {"a": "A"}, "swapped": {}}', 1, "exactly two"),
        ('[{"votes": {}}, 7]', 2, "Expected an object"),
        ("item,voter,vote\nq,a,A\nq,a,B\n", 3, "already voted"),
        ("item,voter,vote,gold\nq,a,A,A\nq,b,A,B\n", 3, "gold 'B' here but 'A'"),
        ("item,voter,vote\nq,,A\n", 2, "no voter"),
        ("voter,vote\na,A\n", 1, "'item'"),
        ("item,worker,opinion\nq,a,A\n", 1, "no 'vote'"),
        ("item,who,what\nq,a,A\nq,b,B\n", 3, "a row for each vote"),
        ("q1,x,A\nq2,y,B\n", 1, "Expected a header"),
        ("item,a,a\nq,A,B\n", 1, "Two columns"),
        ("item,a,b\nq1,1,5,2\nq2,1,5,2\n", 1, "4"),
        ("item,voter,vote\nq,a,A\nq,b,1,5\n", 3, "4 cells"),
        ('item,voter,vote\nq,a,"A\nq,b,B\n', 2, "never closed"),
        (b"PK\x03\x04", 1, "workbook"),
    ],
)
def test_an_error_names_the_line_and_the_cause(text, line, cause):
    with pytest.raises(InvalidInput) as caught:
        rows(text)
    (fault,) = caught.value.faults
    assert fault.loc[:2] == ("line", line)
    assert cause in str(fault)


def test_an_error_about_the_election_is_put_in_terms_of_the_file():
    (row,) = rows('\n{"votes": {"a": "A", "b": "Z"}}')
    located = row.locate(InvalidInput.at(("profile", "ballots", 1, "choice"), "No such candidate."))
    assert located.faults == ((("line", 2, "votes", "b"), "No such candidate.", ()),)


PIECES = [*',;\t"\n\r{}[]:1A\0é', "item,", "voter,", "vote,", "gold,", "candidates,", "swapped,", '{"votes":', "null"]


@given(st.binary() | st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_bytes_give_rows_or_invalid_input(data):
    with contextlib.suppress(InvalidInput):
        assert {row.request()["rule"] for row in rows(data)} == {"plurality"}
