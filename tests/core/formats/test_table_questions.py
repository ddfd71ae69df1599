"""Headings and options give roles, values only raise questions, and each option offered leads to the right reading."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.profiles import read_election
from jurybox.core.formats.recorded import Notes, ReadOptions, read_recorded
from jurybox.core.record.cases import checked_rows, read_case


def read(text, **given):
    notes, options = Notes(), ReadOptions.of(**given)
    return [
        row
        for row in checked_rows(read_recorded(text.encode(), options, notes), options, notes)
        if read_case(row, options)
    ], notes


def offers(text, **given):
    with pytest.raises(InvalidInput) as caught:
        read(text, **given)
    return [dict(suggestion.options) for suggestion in caught.value.faults[0].suggestions]


def repeated(header, *rows):
    """Return a table in which the rows stand eight times, with `#` as a different number each time."""
    return "\n".join([header, *(row.replace("#", str(at)) for at in range(8) for row in rows)])


def said(row):
    return row.item.system, row.gold, {voter: vote and str(vote) for voter, vote in row.votes.items()}


PAIR = {"a": "A", "b": "B"}
SPLIT = repeated("item,system,voter,vote", "q#,mac,a,A", "q#,linux,b,B")
STRAY = repeated("item,a,b", "r#,ok,maybe", "q#,ok,ok", "s#,bad,bad", "t#,ok,ok")
TWO_MODELS = repeated("item,model,label,a,b", "q#,x,A,A,B", "q#,y,B,B,B")


@pytest.mark.parametrize(
    ("text", "offer", "first_row"),
    [
        (SPLIT, {"ignore": "system"}, (None, None, PAIR)),
        (SPLIT, {"columns": "system:system"}, ("mac", None, {"a": "A"})),
        (STRAY, {"missing": "maybe"}, (None, None, {"a": "ok", "b": None})),
        (STRAY, {"candidates": "ok,bad,maybe"}, (None, None, {"a": "ok", "b": "maybe"})),
        (TWO_MODELS, {"voters": "a,b", "columns": "system:model"}, ("x", "A", PAIR)),
        (TWO_MODELS, {"columns": "voter:model,vote:label"}, (None, None, {"x": "A", "y": "B"})),
        (
            "id,label,judge,grader\n1,A,A,B\n2,B,B,B",
            {"voters": "judge,grader"},
            (None, "A", {"judge": "A", "grader": "B"}),
        ),
        ("item,judge,model,vote\nq,a,x,A\nq,b,x,B\nq,a,y,B\nq,b,y,B", {"columns": "system:model"}, ("x", None, PAIR)),
        ("item,truth,expected,a,b\nq,A,B,A,B", {"columns": "gold:expected"}, (None, "B", PAIR)),
        ("item,vote\nq,A", {"columns": "vote:vote"}, (None, None, {"judge": "A"})),
        ("run_id,gold,a,b\nr,A,A,B\nr,B,B,B", {"ignore": "run_id"}, (None, "A", PAIR)),
        ("item,target,a,b\nq,A,A,B", {"voters": "target,a,b"}, (None, None, {"target": "A", **PAIR})),
        ("item,target,a,b\nq,A,A,B", {"ignore": "target"}, (None, None, PAIR)),
        (repeated("item,a,b", "q#,0.#1,0.#2"), {"scale": "0,1"}, (None, None, {"a": "0.01", "b": "0.02"})),
        (repeated("item,a,b", "q#,-1,7", "r#,7,-1", "s#,8,8"), {"missing": "-1"}, (None, None, {"a": None, "b": "7"})),
        ("item,scale,a,b\nq,1-5,-1,4", {"missing": "-1"}, (None, None, {"a": None, "b": "4"})),
        ("item,first,second,winner\nq,X,Y,oops", {"missing": "oops"}, (None, None, {"judge": None})),
        (
            "item,model_a,model_b,winner\nq,A,B,A\nr,B,B,B",
            {"voters": "model_a,model_b"},
            (None, None, {"model_a": "A", "model_b": "B"}),
        ),
        (
            repeated(
                "",
                *(f'{{"id": "{v}#", "expected": "Paris", "votes": {{"a": "{v}", "b": "{v}"}}}}' for v in ("ok", "bad")),
            ),
            {"ignore": "expected"},
            (None, None, {"a": "ok", "b": "ok"}),
        ),
    ],
)
def test_each_option_that_a_refusal_offers_gives_the_reading_that_it_names(text, offer, first_row):
    assert offer in offers(text)
    assert said(read(text, **offer)[0][0]) == first_row


HEADINGS = [
    "gold",
    "label",
    "judge",
    "voter",
    "verdict",
    "system",
    "response",
    "votes",
    "Unnamed: 0",
    "m1",
    "m2",
    "cost",
]
CELLS = ["A", "B", "1", "2", "", "m1", "It is a fine day.", "{'A': 1}"]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(HEADINGS), min_size=2, max_size=4, unique=True), st.data())
def test_one_more_row_never_changes_a_columns_role(headings, data):
    a_row = st.tuples(st.sampled_from("qrstuvw"), *[st.sampled_from(CELLS)] * len(headings))
    lines = list(map(",".join, [["item", *headings], *data.draw(st.lists(a_row, min_size=2, max_size=5))]))
    readings = set()
    for size in range(2, len(lines) + 1):
        try:
            readings.add(tuple(read("\n".join(lines[:size]))[1].read_as.items()))
        except InvalidInput:
            continue
    assert len(readings) <= 1


def test_the_reading_names_judges_outcomes_labels_and_systems():
    _, notes = read("item,system,groundtruth,sme_label,maj_vote\nq,main,pass,pass,PASS\nq,new,,fail,fail")
    assert notes.reading == (
        "Judges: 'sme_label', 'maj_vote'. Outcomes: 1 of 2 items, from 'groundtruth'. Labels: 'pass', 'fail'. "
        "Systems: 'main', 'new'."
    )


@pytest.mark.parametrize(
    "text",
    [
        "item,expected,a,a_reason,b\nq,A,A,It fits.,B",
        "item,expected,voter,vote,Explanation\nq,A,a,A,It fits.\nq,A,b,B,",
        '{"item": "q", "expected": "A", "votes": {"a": "A", "b": "B"}, "reasons": {"a": "It fits.", "b": null}}',
    ],
)
def test_a_heading_has_one_role_in_every_format_and_a_reason_reaches_its_ballot(text):
    (row,), _ = read(text.replace("It fits.", "x" * 30_000))
    ballots = [{"voter": "a", "answer": "A", "reason": "x" * 20_000}, {"voter": "b", "answer": "B"}]
    assert (row.gold, row.metadata, row.request()["profile"]["ballots"]) == ("A", {}, ballots)


@pytest.mark.parametrize(
    "cell",
    [
        "4/5",
        "4 / 5",
        "4 out of 5",
        "4 - Good",
        "4 (good)",
        "4: Very good",
        "4 Good",
        "Good (4)",
        "4 stars",
        "Score: 4",
        "Rating: [[4]]",
    ],
)
def test_a_grade_is_read_as_people_write_it(cell):
    (row,), _ = read(f"item,gold,a,b\nq,{cell},{cell},N/A", scale="1,5")
    assert (row.gold, row.votes) == ("4", {"a": 4, "b": None})


@pytest.mark.parametrize("cell", ["4/10", "3-4", "3 or 4", "error 4", "4 retries", "Score: -4"])
def test_what_may_be_no_grade_on_the_scale_is_refused(cell):
    assert "missing" in offers(f"item,a\nq,{cell}", scale="1,5")[0]


@pytest.mark.parametrize(
    ("header", "winners"),
    [
        ("model_a,model_b,winner", "model_a|model_b|tie (bothbad)"),
        ("left,right,winner", "left|Right|draw"),
        ("Model A,Model B,preference", "A|b|both_bad"),
    ],
)
@pytest.mark.parametrize("item", ["", "q"])
def test_every_battle_counts_with_no_voter_but_one_against_itself(header, winners, item):
    won, lost, drawn = winners.split("|")
    lines = [f"{item},X,Y,{winner}" for winner in (won, won, lost, drawn)] + [f"{item},X,X,{won}"]
    rows, notes = read("\n".join([f"{'question_id' if item else ''},{header}", *lines]))
    assert [each.winner for row in rows for (each,) in row.sittings.values()] == ["X", "X", "Y", None]
    assert "against itself" in notes.warnings[0]


def test_a_systems_name_is_never_taken_for_a_side():
    with pytest.raises(InvalidInput, match="not 'A'"):
        read("first,second,winner\nA,B,B\nB,C,A")


@pytest.mark.parametrize(("column", "item"), [("id", "q"), ("user_input", None)])
def test_a_column_for_each_criterion(column, item):
    rows, _ = read(
        f"{column},ground_truth,tone,tone_reason,facts\nq,Paris,1,Kind.,0.5", criteria="tone,facts", scale="0,1"
    )
    assert [(row.item.item, row.item.criterion, row.gold, row.votes, row.reasons) for row in rows] == [
        (item, "tone", None, {"judge": 1}, {"judge": "Kind."}),
        (item, "facts", None, {"judge": 0.5}, {}),
    ]


VOTES = "item,system,gold,a\nq,main,A,A\nq,new,,B\nr,main,,B\n"


def test_a_file_of_outcomes_joins_the_votes():
    rows, notes = read(VOTES, outcomes=b"item,system,gold\nq,NEW,A\nr,,skip\n'q,main,B\n")
    assert [row.gold for row in rows] == ["B", "A", None]
    assert ["corrected" in notes.warnings[0], "'skip'" in notes.warnings[1]] == [True, True]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("q,A", "several systems"),
        ("q,A\nq,B", "several systems"),
        ("z,A", "no item 'z'"),
        ("r,A\nr,B", "another outcome"),
    ],
)
def test_an_outcome_that_fits_no_single_item_is_refused(rows, cause):
    with pytest.raises(InvalidInput, match=rf"outcomes, line \d: .*{cause}"):
        read(VOTES, outcomes=f"item,gold\n{rows}".encode())


def test_a_precinct_among_ranks_is_no_candidate():
    data = b"ballot_id,precinct,Noor,Omar,Pia\n1,1,1,2,3\n2,2,2,1,3\n"
    with pytest.raises(InvalidInput, match="ignore=precinct"):
        read_election(data, rule="borda")
    election = read_election(data, rule="borda", options=ReadOptions.of(ignore="precinct"))
    assert election.request["profile"]["candidates"] == ["Noor", "Omar", "Pia"]


def test_spellings_of_a_long_tables_voter_are_one_judge():
    rows, notes = read("item,voter,vote\nq,ann,A\nr,ANN,A\ns,ann.,A")
    assert ({voter for row in rows for voter in row.voters}, len(notes.warnings)) == ({"ann"}, 2)


GRADES, NAMED = "id,a,b\n1,4,5\n2,3,3\n3,5,5\n", "id,a,b\nOslo,4,5\nRome,3,3\nLima,5,5\n"


@pytest.mark.parametrize(
    ("body", "footer"),
    [
        *((GRADES, f"{name},4,5") for name in ("Mean score", "Avg.", "Overall", "", "Mittelwert", "Mean (n=3)")),
        *((NAMED, f"{name},4,5") for name in ("Mean score", "Avg.", "")),
        *((body, "Note: b timed out 2 times") for body in (GRADES, NAMED)),
        (GRADES, "Moyenne,4,4.3\nSD,1,1.2"),
    ],
)
def test_last_rows_that_may_be_a_summary_or_a_note_are_asked_about(body, footer):
    with pytest.raises(InvalidInput, match=r"line 5: .*a summary or a note.*columns=item:id"):
        read(body + footer, scale="1,5")
    rows, notes = read(body + footer, scale="1,5", columns="item:id")
    assert (len(rows), "read as an item" in notes.warnings[0]) == (4 + footer.count("\n"), True)


@pytest.mark.parametrize("text", [GRADES + "3b,4,5", GRADES + "4", NAMED + "New York,4,5", NAMED + ",1,1\nBern,2,2"])
def test_a_last_row_like_the_others_is_an_item(text):
    rows, notes = read(text, scale="1,5")
    assert (len(rows), notes.warnings) == (text.count("\n"), [])


@pytest.mark.parametrize("given", [{}, {"scale": "1,5"}, {"voters": "a,b"}])
def test_every_option_offered_for_a_repeated_id_is_enough(given):
    text = "id,Model,a,b\n1,v1,4,5\n1,v2,3,3"
    found = [offer for offer in offers(text, **given) if "NAME" not in str(offer)]
    assert found == [{"columns": "system:Model"}, {"columns": "criterion:Model"}, {"ignore": "id,Model"}]
    seconds = [read(text, **given, **offer)[0][1] for offer in found]
    assert [(row.item.item, row.item.system, row.item.criterion, row.voters) for row in seconds] == [
        ("1", "v2", None, ["a", "b"]),
        ("1", None, "v2", ["a", "b"]),
        (None, None, None, ["a", "b"]),
    ]


def test_every_option_offered_for_a_column_outside_the_scale_is_enough():
    text = "id,Model,a,b\n1,v1,4,5\n2,v2,3,3"
    found = [offer for offer in offers(text, scale="1,5") if "NAME" not in str(offer)]
    assert {"columns": "system:Model"} in found
    assert all(read(text, scale="1,5", **offer)[0][0].votes["a"] == 4 for offer in found)


@pytest.mark.parametrize(
    ("votes", "scale"), [("4,5", "1,5"), ("4/5,2/5", "1,5"), ("7,3", "1,10"), ("0,1", None), ("4,1200", None)]
)
def test_grades_with_no_scale_are_mentioned(votes, scale):
    _, notes = read(repeated("id,a,b", f"q#,{votes}", f"r#,{','.join(votes.split(',')[::-1])}"))
    assert [warning.partition("scale=")[2] for warning in notes.warnings] == ([f"{scale}."] if scale else [])


@pytest.mark.parametrize("heading", ["human_label", "human_score", "Human", "sme_verdict"])
def test_a_long_tables_column_that_may_hold_outcomes_is_mentioned(heading):
    text = f"id,judge,verdict,{heading}\n1,a,pass,pass\n1,b,fail,pass\n2,a,fail,fail\n2,b,fail,fail"
    assert f"columns=gold:{heading}" in read(text)[1].warnings[0]
    assert [row.gold for row in read(text, columns=f"gold:{heading}")[0]] == ["pass", "fail"]


@pytest.mark.parametrize(("heading", "show"), [("Reference", None), ("policy", ["policy"]), ("answer", ["answer"])])
def test_a_column_that_the_task_shows_is_text_unless_an_option_gives_it_a_role(heading, show):
    task, table = {"labels": ["pass", "fail"], "show": show}, f"item,{heading},m1,m2"
    rows, notes = read(repeated(table, "q#,# days,pass,fail"), task=task)
    assert (rows[0].metadata, rows[0].gold, notes.warnings) == ({heading: "0 days"}, None, [])
    votes = repeated(table, "q#,pass,pass,fail")
    assert read(votes, task=task, voters=[heading, "m1"])[1].read_as[heading] == "voter"
    assert read(votes, task=task, columns={"gold": heading})[0][0].gold == "pass"
