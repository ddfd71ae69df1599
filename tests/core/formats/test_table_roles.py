import csv
import io
import random
import re
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.recorded import File, Notes, ReadOptions, read_files, read_recorded
from jurybox.core.record.cases import read_case
from jurybox.core.voting import Item


def read(text, **options):
    notes = Notes()
    data = text.encode() if isinstance(text, str) else text
    rows = list(read_recorded(data, ReadOptions.of(**options), notes))
    for row in rows:
        read_case(row)
    return rows, notes


def meaning(text, **options):
    return [(row.item.item, row.gold, row.votes) for row in read(text, **options)[0]]


def refusal(text, **options):
    with pytest.raises(InvalidInput) as caught:
        read(text, **options)
    return str(caught.value)


AGREED = [("1", "A", {"m1": "A", "m2": "A"}), ("2", "B", {"m1": "B", "m2": "A"})]


@pytest.mark.parametrize(
    ("text", "option"),
    [
        ("item,gold,m1,why,m2\n1,A,A,It fits the passage best.,A\n2,B,B,See the second line.,A\n", "ignore=why"),
        ("item,gold,m1,m2,took\n1,A,A,A,812\n2,B,B,A,640\n", "ignore=took"),
        ("item,gold,m1,m2,lang\n1,A,A,A,en\n2,B,B,A,fr\n", "ignore=lang"),
        ("item,gold,m1,m2,Majority vote\n1,A,A,A,A\n2,B,B,A,B\n", "ignore=Majority vote"),
        ("item,gold,m1,m2,m1_ok,m2_ok\n1,A,A,A,True,True\n2,B,B,A,True,False\n", "ignore=m1_ok,m2_ok"),
        ("item,outcome,m1,m2\n1,A,A,A\n2,B,B,A\n", "columns=gold:outcome"),
        ("item,y_true,m1,m2\n1,A,A,A\n2,B,B,A\n", "columns=gold:y_true"),
        ("id,model,pred,answer\n1,m1,A,A\n1,m2,A,A\n2,m1,B,B\n2,m2,A,B\n", "columns=vote:pred,gold:answer"),
        ("id,model,guess,label\n1,m1,A,A\n1,m2,A,A\n2,m1,B,B\n2,m2,A,B\n", "columns=vote:guess,gold:label"),
        ("id,judge,answer,verdict,gold\n1,m1,x y,A,A\n1,m2,x y,A,A\n2,m1,z,B,B\n2,m2,z,A,B\n", "columns=vote:verdict"),
    ],
)
def test_a_doubt_is_refused_with_the_option_that_settles_it(text, option):
    assert re.search(re.escape(option) + "[ ;.]", refusal(text))
    assert meaning(text, **dict([option.split("=")])) == AGREED


@pytest.mark.parametrize(
    "text",
    [
        "Unnamed: 0,item,gold,m1,m2\n7,1,A,A,A\n3,2,B,B,A\n",
        "sample_id,gold,response,m1,m2\n1,A,It is a fine day.,A,A\n2,B,No,B,A\n",
        "id,gold,annotatorName,rating\n1,A,m1,A\n1,A,m2,A\n2,B,m1,B\n2,B,m2,A\n",
        "id,gold,model,label,score\n1,A,m1,A,0.9\n1,A,m2,A,0.7\n2,B,m1,B,0.6\n2,B,m2,A,0.8\n",
        "id,gold,votes\n1,A,\"{'m1': 'A', 'm2': 'A'}\"\n2,B,\"{'m1': 'B', 'm2': 'A'}\"\n",
        '{"item": 1, "truth": "A", "votes": {"m1": "A", "m2": "A"}}\n'
        '{"item": 2, "ground_truth": "B", "votes": {"m1": "B", "m2": "A"}}',
    ],
)
def test_what_leaves_no_doubt_needs_no_option(text):
    assert meaning(text) == AGREED


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("security,speed,cost", "yes,no,yes\nno,no,yes"),
        ("run_1,run_2,seed_3", "0,1,1\n1,1,0"),
        ("x,y,z", "A,A,B\nB,A,B"),
        ("m1_correct,m2_correct", "True,False\nTrue,True"),
    ],
)
def test_a_judge_may_have_any_name(header, rows):
    body = "".join(f"{at},{row.partition(',')[0]},{row}\n" for at, row in enumerate(rows.splitlines()))
    assert read(f"id,label,{header}\n{body}")[0][0].voters == header.split(",")


def test_lists_of_responses_are_not_votes():
    assert "label.responses" in refusal("id,label.responses,label.users\nr,\"['a', 'b']\",\"['u', 'v']\"\n")


def test_a_column_that_is_empty_at_first_is_still_examined():
    rows = "".join(f"{at},A,B,\n" for at in range(1500))
    assert "ignore=extra" in refusal(f"id,m1,m2,extra\n{rows}last,A,A,timed out after a minute\n")


def test_options_make_any_table_or_keys_importable():
    assert meaning("q,t,m1,m2,m3\n1,A,A,A,B\n2,B,B,A,B\n", columns="item:Q,gold:t", voters=["m1", "m2"]) == AGREED
    nested = '{"q": 1, "t": "A", "v": {"m1": "A", "m2": "A"}}\n{"q": 2, "t": "B", "v": {"m1": "B", "m2": "A"}}'
    assert meaning(nested, columns={"item": "q", "gold": "t", "votes": "v"}) == AGREED
    flat = '{"id": 1, "by": "m1", "said": "A"}\n{"id": 1, "by": "m2", "said": null}'
    assert meaning(flat, columns="voter:by,vote:said") == [("1", None, {"m1": "A", "m2": None})]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"columns": "vote"}, "ROLE:NAME"),
        ({"columns": "gold:nowhere"}, "no column 'nowhere'"),
        ({"columns": "gold:a", "ignore": "a"}, "two roles"),
        ({"scale": "5,1"}, "lowest grade"),
        ({"scale": "1,5", "candidates": "A,B"}, "not both"),
        ({"scale": "1,5"}, "a vote is a number"),
        ({"candidates": "A,B", "missing": "b"}, "one of the candidates"),
        ({"encoding": "zlib"}, "not a known text encoding"),
        ({"judges": "people"}, "'scorers' or 'models'"),
    ],
)
def test_an_option_that_cannot_be_honoured_is_refused(options, cause):
    assert cause in refusal("item,a,b\nq,A,A\n", **options)


@pytest.mark.parametrize(
    ("candidates", "cell", "vote"),
    [
        ("NA|EU", "NA", "NA"),
        ("['A', 'B']", "{'A': 0.9, 'B': 0.1}", {"A": 0.9, "B": 0.1}),
        ("['A' 'B']", "{'A': np.float64(1.0)}", {"A": 1}),
        ("(0, 1)", "{0: 0.25, 1: 0.75}", {"0": 0.25, "1": 0.75}),
        ("""["O'Neil", 'Zo\\xeb']""", "Zoë", "Zoë"),
    ],
)
def test_values_are_read_as_pandas_writes_them(candidates, cell, vote):
    (row,), _ = read(as_csv([["item", "candidates", "m"], ["q", candidates, cell]]))
    assert row.votes == {"m": vote}


@pytest.mark.parametrize("gold", ["-", "?", "N/A"])
def test_a_gold_that_no_vote_can_equal_is_no_outcome(gold):
    rows, notes = read(f"id,gold,a,b\n1,{gold},x,x\n2,x,x,x\n")
    assert ([row.gold for row in rows], "no outcome" in notes.warnings[0]) == ([None, "x"], True)


@pytest.mark.parametrize(
    "units", ["(id),(letter),[letter]", ",(letter),(letter)", "unique key,true option,chosen option"]
)
def test_a_row_of_units_is_refused_by_its_line(units):
    assert refusal(f"item,gold,m\n{units}\n1,A,A\n2,B,A\n").startswith("line 2: This row is unlike")


def test_an_assumed_encoding_is_named_and_another_can_be_given():
    data = "item,voter,vote\nq,Dvořák,A\n".encode("cp1250")
    assert "Windows-1252" in read(data)[1].warnings[0]
    rows, notes = read(data, encoding="windows-1250")
    assert (rows[0].voters, notes.warnings) == (["Dvořák"], [])


def test_an_encoding_that_gives_a_lone_surrogate_is_refused_by_its_line():
    assert refusal(b"item,a\nq,A\nr,+2AA-\n", encoding="utf-7").startswith("line 3: Read as utf-7")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_down_a_file_of_ascii_is_read(encoding):
    text = "item,notes,a\n" + "".join(f"{at},{'x' * 1000},A\n" for at in range(300)) + "Zoë1,,A\n"
    assert meaning(text.encode(encoding))[-1] == ("Zoë1", None, {"a": "A"})


GRADED = {
    "lines": '{"id":"q","system":"s","group":7,"criterion":"tone","scale":[1,5],"gold":2.5,"votes":{"a":4,"b":1.5},'
    '"occurred_at":"2020-01-01T00:00:00Z"}',
    "wide": "id,system,group,criterion,scale,gold,a,b,occurred_at\nq,s,7,tone,1-5,2.5,4.0,1.5,2020-01-01T00:00:00Z\n",
    "long": "id;system;group;criterion;scale;gold;judge;score;occurred_at\n"
    "q;s;7;tone;[1, 5];2,5;a;4;2020-01-01T00:00:00Z\nq;s;7;tone;[1, 5];2,5;b;1,5;2020-01-01T00:00:00Z\n",
}


@pytest.mark.parametrize("layout", GRADED)
def test_a_rows_details_reach_its_election(layout):
    (row,), notes = read(GRADED[layout])
    given = {"system": "s", "group": "7", "criterion": "tone", "scale": [1, 5], "occurred_at": "2020-01-01T00:00:00Z"}
    request = row.request()
    assert (row.metadata, row.gold, notes.warnings) == ({}, "2.5", [])
    ballots = [{"voter": "a", "estimate": 4}, {"voter": "b", "estimate": Decimal("1.5")}]
    assert request == {"rule": "estimate_mean", "profile": {"ballots": ballots}, "item": "q", **given}


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ('{"system": {"os": "linux"}, "votes": {"a": "A"}}', "system"),
        ('{"occurred_at": "last week", "votes": {"a": "A"}}', "occurred_at"),
        ('{"scale": "large", "votes": {"a": 1}}', "scale"),
        ('{"scale": [1, 5], "votes": {"a": "good"}}', "scale"),
        ('{"scale": [1, 2], "candidates": [1, 2], "votes": {"a": 1}}', "scale"),
        ('{"System": "%s", "votes": {"a": "A"}}' % ("Be kind. " * 40), "System"),
        ('{"item": "apple", "votes": {"a": "A"}}\n{"item": "apple", "votes": {"a": "B"}}', "item"),
        ("item,voter,vote,group\nq,a,A,mac\nq,b,A,linux\n", "group"),
        ("item,Occurred at,a\nq,2020-13-02,A\n", "Occurred at"),
    ],
)
def test_a_detail_that_does_not_fit_is_refused_and_ignoring_it_keeps_it_as_metadata(text, name):
    assert f"say ignore={name}." in refusal(text)
    (row, *_), notes = read(text, ignore=[name])
    assert (list(row.metadata), notes.warnings) == ([name], [])


@pytest.mark.parametrize(
    "text",
    [
        "item,system,a,b\nq,main,X,X\nq,new,Y,X\n",
        "item,system,judge,vote\nq,main,a,X\nq,new,a,Y\nq,MAIN,b,X\nq,new,b,X\n",
        '{"item": "q", "system": "main", "votes": {"a": "X", "b": "X"}}\n'
        '{"item": "q", "system": "new", "votes": {"a": "Y", "b": "X"}}',
    ],
)
def test_two_systems_may_answer_one_id(text):
    assert [(row.item, row.votes, row.metadata) for row in read(text)[0]] == [
        (Item("q", system="main"), {"a": "X", "b": "X"}, {}),
        (Item("q", system="new"), {"a": "Y", "b": "X"}, {}),
    ]


def test_two_systems_may_share_an_id_in_sittings():
    rows, _ = read("item,system,voter,first,second,winner\nq,main,a,X,Y,X\nq,new,a,X,Y,Y\n")
    assert [(row.item.system, row.sittings["a"][0].winner) for row in rows] == [("main", "X"), ("new", "Y")]


def test_a_system_on_only_one_of_an_items_rows_is_the_system_of_all_unless_there_are_two():
    text = "item,system,voter,vote\nq,main,a,X\nq,,b,X\n"
    assert [(row.item.system, row.voters) for row in read(text)[0]] == [("main", ["a", "b"])]
    assert refusal(text + "q,new,a,Y\nq,,b,X\n").startswith("line 3: Item 'q' has several systems")


def test_a_heading_gives_system_and_criterion_their_roles_whatever_their_values():
    assert [row.item.system for row in read("item,gold,system,m\n1,A,A,A\n2,B,A,B\n")[0]] == ["A", "A"]
    rows, _ = read("item,voter,vote,criterion\nq,a,A,safety\nq,b,A,tone\n", columns="criterion:criterion")
    assert [(row.item.criterion, row.voters) for row in rows] == [("safety", ["a"]), ("tone", ["b"])]


@pytest.mark.parametrize(
    "text",
    [
        "item,gold,a,b\n1,-1,4,Error\n2,3,-1.0,ERROR\n3,2,2,2\n",
        "item,voter,vote,gold\n1,a,4,-1\n1,b,Error,\n2,a,-1.0,-1\n2,b,ERROR,3\n3,a,2,2\n3,b,2,2\n",
        '{"id": 1, "gold": -1, "votes": {"a": 4, "b": "Error"}}\n'
        '{"id": 2, "gold": 3, "votes": {"a": -1.0, "b": "ERROR"}}\n'
        '{"id": 3, "gold": 2, "votes": {"a": 2, "b": 2}}',
    ],
)
def test_a_missing_word_is_a_failed_seat_or_no_outcome(text):
    assert meaning(text, scale="1,5", missing="ERROR,-1") == [
        ("1", None, {"a": 4, "b": None}),
        ("2", "3", {"a": None, "b": None}),
        ("3", "2", {"a": 2, "b": 2}),
    ]


def test_a_word_among_grades_is_refused_with_the_option_that_makes_it_missing():
    assert "say missing=-1,refused." in refusal("item,a\n1,4\n2,refused\n", scale="1,5", missing="-1")


def test_a_missing_winner_is_a_failed_sitting():
    (row,), _ = read("item,voter,first,second,winner,gold\nq,a,X,Y,X,skip\nq,b,X,Y,ERROR,\n", missing="ERROR,skip")
    assert (row.gold, row.request()["profile"]["ballots"][1]) == (None, {"voter": "b", "failed": True})


@pytest.mark.parametrize(
    "text", ["item,criterion,a\nq,tone,1\nq,style,2\n", "item,criterion,voter,vote\nq,tone,a,1\nq,style,a,2\n"]
)
def test_an_item_has_a_row_for_each_criterion(text):
    assert [(row.item.criterion, row.votes) for row in read(text, scale=(1, 5))[0]] == [
        ("tone", {"a": 1}),
        ("style", {"a": 2}),
    ]


def test_a_criterion_is_one_however_it_is_capitalised():
    (row,), _ = read("item,criterion,voter,vote\nq,Tone,a,A\nq,tone,b,A\n")
    assert (row.item.criterion, row.voters) == ("Tone", ["a", "b"])


@pytest.mark.parametrize(
    ("written", "time", "warnings"),
    [
        ("2020-01-02 03:04:05+0530", "2020-01-02T03:04:05+05:30", 0),
        ("2020-01-02 03:04:05.6+00", "2020-01-02T03:04:05.6+00:00", 0),
        ("2020-01-02", "2020-01-02T00:00:00Z", 1),
    ],
)
def test_a_time_is_read_as_databases_write_it(written, time, warnings):
    (row,), notes = read(f"item,occurred_at,a\nq,{written},A\n")
    assert (row.occurred_at, len(notes.warnings)) == (time, warnings)


@pytest.mark.parametrize("vote", ["Café\0.", "−1.234,5", "😀", "✓ ÀÉÎõü", "~{ab~}", "\x1b[31mé\x1b[0m"])
def test_valid_utf_8_is_never_taken_for_another_encoding(vote):
    assert meaning(f"item;a\nq;{vote}\n") == [("q", None, {"a": vote})]


def test_a_row_for_each_sitting_makes_ballots_of_comparisons():
    text = "item,voter,first,second,winner\nq,a,X,Y,X\nq,a,Y,X,tie\nq,b,X,Y,\nr,a,X,Y,Y\nr,a,X,Z,second\n"
    two, three = (row.request() for row in read(text)[0])
    sittings = [{"first": "X", "second": "Y", "winner": "X"}, {"first": "Y", "second": "X", "winner": None}]
    assert two["profile"]["ballots"] == [{"voter": "a", "comparisons": sittings}, {"voter": "b", "failed": True}]
    assert [sitting["winner"] for sitting in three["profile"]["ballots"][0]["comparisons"]] == ["Y", "Z"]


def test_where_an_outcome_is_a_draw_every_battle_has_that_candidate():
    text = "item,voter,model_a,model_b,winner,gold\nq,j,X,Y,model_b,tie (bothbad)\nr,j,X,Y,tie,model_a\n"
    rows, _ = read(text, columns="first:model_a,second:model_b")
    assert [(row.candidates, row.votes["j"], row.gold) for row in rows] == [
        (("X", "Y", "tie"), "Y", "tie"),
        (("X", "Y", "tie"), "tie", "X"),
    ]


def test_a_fault_in_one_of_several_files_names_it():
    with pytest.raises(InvalidInput) as caught:
        list(read_files([File("a.csv", b"item,m\nq,A\n"), File("b.jsonl", b'{"votes": 1}')]))
    assert caught.value.faults[0].loc[:3] == ("b.jsonl", "line", 1)


@pytest.mark.parametrize(
    ("heading", "votes"),
    [("guess", "A B D A"), ("model_answer", "A A C C"), ("is_correct", "True False True False")],
)
def test_an_answer_that_all_voters_share_is_not_taken_for_their_votes(heading, votes):
    rows = zip("1122", ["m1", "m2"] * 2, "BBDD", votes.split(), strict=True)
    assert f"columns=vote:{heading}" in refusal(as_csv([["id", "model", "answer", heading], *rows]))


@pytest.mark.parametrize("heading", ["correct", "ideal", "human_label"])
def test_outcomes_under_a_rarer_name_are_no_judge(heading):
    assert f"columns=gold:{heading}" in refusal(f"item,{heading},m1,m2\n1,A,A,B\n2,B,B,B\n")


@pytest.mark.parametrize("header", ["human,m1,m2", "human_label,m1_label,m2_label"])
def test_a_person_among_models_is_a_judge_with_a_warning(header):
    rows, notes = read(f"item,{header}\n1,A,A,B\n2,B,B,B\n")
    assert rows[0].voters == header.split(",")
    assert f"columns=gold:{rows[0].voters[0]}" in notes.warnings[0]


def test_a_key_that_may_hold_outcomes_is_mentioned():
    rows, notes = read('{"id": "1", "label": "A", "votes": {"m": "A"}}')
    assert (rows[0].gold, notes.warnings) == (
        None,
        ["'label' is metadata. If it holds outcomes, say columns=gold:label."],
    )


def test_a_short_response_is_the_text_that_was_judged():
    rows, notes = read("item,question,response,j1,j2\n1,2+2,4,pass,pass\n2,7*8,54,fail,fail\n")
    assert (rows[1].voters, rows[1].metadata["response"], notes.warnings) == (["j1", "j2"], "54", [])


def test_minus_one_is_no_outcome_among_class_numbers_only():
    assert [gold for _, gold, _ in meaning("id,gold,m1,m2\n1,-1,0,1\n2,1,1,1\n")] == [None, "1"]
    assert [gold for _, gold, _ in meaning("id,gold,m1,m2\n1,-1,7,1\n2,1,1,1\n")] == ["-1", "1"]


@pytest.mark.parametrize(
    "text",
    [
        "item,gold,m1,m2\n1,cat,cat,dog\n2,cat,cat,bird\n",
        "item,gold,ann,bob\n1,115,13,76\n2,29,95,29\n3,148,9,148\n4,104,124,104\n",
        "item,gold,ann,bob\n1,16,153,x^2\n2,66,no solution,51\n",
        "item,ann,bob\n1,90,50\n2,25,25\n3,60,20\n4,70,95\n5,0,40\n6,65,80\n",
    ],
)
def test_a_few_rows_of_free_text_are_read(text):
    assert len(read(text)[0][0].voters) == 2


def test_objects_of_numbers_that_are_no_probabilities_are_answers():
    answers = ['{"x": 3, "y": 4}', '{"x": 1, "y": 0}', '{"x": -2, "y": 7}']
    rows, _ = read(as_csv([["item", "m1", "m2"], *([at, answer, answer] for at, answer in enumerate(answers))]))
    assert [row.votes["m1"] for row in rows] == answers


def test_a_long_file_with_an_id_for_each_vote():
    votes = "\n1,ann,pos\n2,bob,neg\n3,ann,neg\n4,bob,neg\n"
    assert meaning("id,completed_by,label" + votes)[0] == ("1", None, {"ann": "pos"})
    assert "columns=voter:labeler,vote:sentiment" in refusal("id,labeler,sentiment" + votes)


def as_csv(rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()


LABELS = [["A", "B", "C", "D"], ["pass", "fail"], ["1", "2", "3", "4", "5"], ["Paris", "Rome", "Oslo"]]
NOISE = [
    lambda rng, at: at + 100,
    lambda rng, at: at,
    lambda rng, at: rng.randrange(20, 2000),
    lambda rng, at: round(rng.random(), 3) + 0.0001,
    lambda rng, at: f"{rng.getrandbits(32):08x}-1",
    lambda rng, at: rng.choice(["en", "fr", "de"]),
    lambda rng, at: rng.choice([True, False]),
    lambda rng, at: "dev",
    lambda rng, at: f"2025-03-{rng.randrange(1, 28):02} 10:00:00",
    lambda rng, at: " ".join(rng.choices(["it", "seems", "quite", "sound", "here"], k=6)),
    lambda rng, at: ["x", "y"],
]


@settings(max_examples=150)
@given(
    seed=st.integers(0, 10**6),
    labels=st.sampled_from(LABELS),
    noise=st.sampled_from(NOISE),
    heading=st.sampled_from(["extra", "m9", "Unnamed: 0", "m1_note", "latency", "run"]),
    size=st.integers(3, 30),
    is_long=st.booleans(),
    has_gold=st.booleans(),
)
def test_a_column_of_noise_never_silently_changes_a_result(seed, labels, noise, heading, size, is_long, has_gold):
    rng = random.Random(seed)
    golds = [[rng.choice(labels)] for _ in range(size)]
    votes = [[rng.choice([*gold * 3, *labels]) for _ in range(3)] for gold in golds]
    kept = slice(0, has_gold)
    if is_long:
        body = [[f"q{at}", f"m{m}", votes[at][m], *golds[at][kept]] for at in range(size) for m in range(3)]
        table = [["item", "voter", "label", *["gold"][kept]], *body]
    else:
        table = [
            ["item", "m1", "m2", "m3", *["gold"][kept]],
            *([f"q{at}", *votes[at], *golds[at][kept]] for at in range(size)),
        ]
    clean = meaning(as_csv(table), voters=None if is_long else "m1,m2,m3")
    place = rng.randrange(len(table[0]) + 1)
    noisy = [[*row[:place], noise(rng, at) if at else heading, *row[place:]] for at, row in enumerate(table)]
    try:
        rows, notes = read(as_csv(noisy))
    except InvalidInput as error:
        assert heading in str(error)
        assert re.search("ignore=|columns=", str(error))
    else:
        assert [(row.item.item, row.gold, row.votes) for row in rows] == clean or heading in " ".join(notes.warnings)


def test_a_row_with_only_a_remark_is_no_election():
    rows, notes = read("item,gold,m1,m2,notes\n,,,,checked twice\n1,A,A,A,\n2,B,B,A,\n")
    assert [(row.item.item, row.gold, row.votes) for row in rows] == AGREED
    assert notes.warnings == [
        "A row with no id, no vote and no outcome was passed over. The first such row is on line 2."
    ]
