"""Several people's answers, in each form that a team may send them."""

import csv
import json

import pandas as pd
import pytest

from jurybox import InvalidInput, Panel

ANSWERS = {
    "q1": {"Ann": "pass", "Bob": "pass"},
    "q2": {"Ann": "pass", "Bob": "fail"},
    "q3": {"Ann": "pass", "Bob": "fail", "Cy": "fail"},
    "q4": {"Bob": "fail"},
    "q5": {},
}
OUTCOMES = {"q1": "pass", "q2": None, "q3": "fail", "q4": "fail", "q5": None}
VOTES = "item,m1,m2\n" + "".join(f"{item},pass,pass\n" for item in ANSWERS)


@pytest.fixture
def file(tmp_path):
    def write(text, name="votes.csv"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def answers_in(panel):
    return {row["item"]: json.loads(row["annotations"] or "{}") for row in panel.items()}


def nested_rows():
    return [{"id": item, "votes": {"m1": "pass", "m2": "pass"}, "annotations": said} for item, said in ANSWERS.items()]


def columns_of_people(headings):
    cells = (
        f"{item},pass,pass,{','.join(said.get(n, '') for n in ('Ann', 'Bob', 'Cy'))}" for item, said in ANSWERS.items()
    )
    return "\n".join([f"item,m1,m2,{headings}", *cells])


def check(panel):
    assert [list(said.items()) for said in answers_in(panel).values()] == [list(s.items()) for s in ANSWERS.values()]
    assert {row["item"]: row["gold"] for row in panel.items()} == OUTCOMES
    assert [row["item"] for row in panel.items() if row["conflict"]] == ["q2"]
    assert [judge["voter"] for judge in panel.report()["judges"]] == ["m1", "m2"]
    assert "Outcomes: 4 of 5 items" in panel.reading
    assert panel.reading.endswith("People: 'Ann', 'Bob', 'Cy'.")


def test_rows_give_annotations():
    check(Panel(nested_rows()))


def test_a_frame_gives_them_as_objects_or_flattened():
    flat = [{"item": item, "m1": "pass", "m2": "pass", "annotations": said} for item, said in ANSWERS.items()]
    check(Panel(pd.DataFrame(flat)))
    check(Panel(pd.json_normalize(flat)))


def test_a_table_has_a_column_for_each_person(file, tmp_path):
    table = file(columns_of_people("Ann,Bob,Cy"))
    check(Panel.read(table, annotators="Ann,Bob,Cy"))
    check(Panel.read(table, annotators="Ann,Bob,Cy", voters="m1,m2"))
    pd.read_csv(table).to_excel(tmp_path / "votes.xlsx", index=False)
    check(Panel.read(tmp_path / "votes.xlsx", annotators=["Ann", "Bob", "Cy"]))


def test_a_long_table_has_people_among_its_voters_or_beside_them(file):
    votes = [(item, judge, vote) for item in ANSWERS for judge, vote in (("m1", "pass"), ("m2", "pass"))]
    people = [(item, *answer) for item, said in ANSWERS.items() for answer in reversed(said.items())]
    check(Panel.read(file("\n".join(["item,voter,vote", *map(",".join, votes + people)])), annotators="Ann,Bob,Cy"))
    rows = [{"item": i, "voter": j, "vote": v, **(ANSWERS[i] if j == "m1" else {})} for i, j, v in votes]
    check(Panel(rows, annotators="Ann,Bob,Cy"))


def test_a_table_has_a_row_for_each_person(file):
    lines = [
        f"{item},pass,pass,{by},{gold}," for item, said in ANSWERS.items() for by, gold in said.items() or [("", "")]
    ]
    table = "\n".join(["item,m1,m2,by,gold,comment", *lines]).replace(
        "q2,pass,pass,Bob,fail,", "q2,pass,pass,Bob,fail,Rude"
    )
    panel = Panel.read(file(table))
    check(panel)
    assert (panel.items()[1]["comments"], panel.warnings) == ('{"Bob":"Rude"}', [])
    with pytest.raises(InvalidInput, match="Above, 'ann' gives item 'q1' the answer 'pass'"):
        Panel.read(file(table + "\nq1,pass,pass,ann,fail,"))


def sheets_of_people(file):
    return [
        file(
            "item,by,gold,comment\n" + "".join(f"{i},{by},{s.get(by, '')},On {i}\n" for i, s in ANSWERS.items()),
            f"{by}.csv",
        )
        for by in ("Ann", "Bob", "Cy")
    ]


def test_several_sheets_are_joined(file):
    panel = Panel.read(file(VOTES), outcomes=sheets_of_people(file))
    check(panel)
    assert json.loads(panel.items()[3]["comments"]) == {"Bob": "On q4"}


def test_one_sheet_has_a_column_for_each_person(file):
    sheet = file(columns_of_people("Ann,Bob,Cy"), "people.csv")
    check(Panel.read(file(VOTES), outcomes=sheet, annotators="Ann,Bob,Cy"))


def test_a_later_sheet_corrects_only_its_own_person_who_keeps_their_place(file):
    panel = Panel.read(file(VOTES), outcomes=[*sheets_of_people(file), file("item,by,gold\nq2,ANN,fail", "again.csv")])
    assert list(answers_in(panel)["q2"].items()) == [("Ann", "fail"), ("Bob", "fail")]
    assert json.loads(panel.items()[1]["comments"]) == {"Ann": "On q2", "Bob": "On q2"}
    assert "A later answer of 'Ann' corrected an earlier one" in panel.warnings[-1]
    with pytest.raises(InvalidInput, match="Line 2 gives this item another outcome"):
        Panel.read(file(VOTES), outcomes=file("item,by,gold\nq2,Ann,pass\nq2,ann,fail", "twice.csv"))


def test_a_sheet_without_names_overrules_people_only_with_replace(file):
    sheets = [*sheets_of_people(file), file("item,gold\nq1,PASS\nq2,fail", "final.csv")]
    with pytest.raises(InvalidInput, match=r"final.csv.*line 3.*'pass' of 'Ann'.*replace=true"):
        Panel.read(file(VOTES), outcomes=sheets)
    panel = Panel.read(file(VOTES), outcomes=sheets, replace=True)
    assert (panel.items()[1]["gold"], answers_in(panel)) == ("fail", ANSWERS)
    with pytest.raises(InvalidInput, match=r"the answer 'fail' of .*final\.csv"):
        Panel.read(file(VOTES), outcomes=[sheets[-1], file("item,gold\nq2,pass", "other.csv")])


def test_a_sheet_without_names_may_repeat_the_majority_as_on_a_server(file):
    check(Panel.read(file(VOTES), outcomes=[*sheets_of_people(file), file("item,gold\nq3,fail", "final.csv")]))


def test_an_old_sheet_undoes_no_later_one(file):
    old, new = (file(f"item,by,gold\nq1,Ann,{gold}", f"{gold}.csv") for gold in ("pass", "fail"))
    assert answers_in(Panel.read(file(VOTES), outcomes=[old, new, old]))["q1"] == {"Ann": "fail"}


def test_an_id_that_lost_its_leading_zeros_is_matched_where_only_one_fits(file):
    votes = file("item,m1,m2\n" + "".join(f"{item},pass,pass\n" for item in ("0072", "05", "5", "09", "009")))
    panel = Panel.read(votes, outcomes=file("item,gold\n72,pass\n5,pass", "sheet.csv"))
    assert {row["item"]: row["gold"] for row in panel.items() if row["gold"]} == {"0072": "pass", "5": "pass"}
    assert "leading zeros" in panel.warnings[0]
    with pytest.raises(InvalidInput, match=r"sheet.csv.*line 2.*could be '09' or '009'"):
        Panel.read(votes, outcomes=file("item,gold\n9,pass", "sheet.csv"))


def test_a_gold_beside_annotations_is_the_last_word():
    (row,) = Panel([{"votes": {"m": "pass"}, "gold": "fail", "annotations": {"a": "pass", "b": "pass"}}]).items()
    assert (row["gold"], row["wrong"]) == ("fail", True)


def test_answers_pass_through_the_vocabulary():
    task = {"labels": ["pass", "fail"], "aliases": {"pass": ["ok"]}}
    said = {"a": "OK", "b": " Pass", "c": "N/A", "d": None, "e": "unclear", "f": "fail"}
    panel = Panel([{"id": "q", "votes": {"m": "pass"}, "annotations": said}], task=task, missing="unclear")
    assert answers_in(panel) == {"q": {"a": "pass", "b": "pass", "f": "fail"}}
    booleans = Panel([{"id": "q", "votes": {"m": True}, "annotations": {"a": "no", "b": 0, "c": "yes"}}])
    assert booleans.items()[0]["wrong"] is True
    grades = Panel([{"votes": {"m": 3}, "annotations": {"a": "4/5", "b": 1}}], scale="1,5")
    assert grades.items()[0]["gold"] == 2.5


@pytest.mark.parametrize("candidates", [None, "pass,fail"])
def test_a_person_in_other_words_is_refused_by_name(candidates):
    votes = ["pass", "fail"] * 6
    rows = [{"votes": {"m1": vote, "m2": vote}, "annotations": {"Ann": vote, "Bob": "good"}} for vote in votes]
    with pytest.raises(InvalidInput, match="aliases") as refusal:
        Panel(rows, candidates=candidates)
    assert refusal.value.faults[0].loc[-2:] == ("annotations", "Bob")


@pytest.mark.parametrize(
    ("said", "message"),
    [({"Ann": "a", "ann ": "b"}, "are one person"), ({" ": "a"}, "must not be blank"), ({"A\nB": "a"}, "one line")],
)
def test_unfit_names_are_refused(said, message):
    with pytest.raises(InvalidInput, match=message):
        Panel([{"votes": {"m": "a"}, "annotations": said}])


def test_other_tools_annotations_stay_metadata():
    panel = Panel([{"votes": {"m": "a"}, "annotations": [{"id": 1}]}])
    assert (panel.read_as["annotations"], panel.report()["labelled"]) == ("metadata", 0)
    assert "'annotations' was kept as metadata" in panel.warnings[0]
    assert Panel(nested_rows(), ignore="annotations").report()["labelled"] == 0


def test_people_who_were_read_as_judges_are_pointed_out_and_a_misspelt_one_is_refused(file):
    table = file(columns_of_people("human_1,human_2,human_3"))
    assert any("annotators=human_1,human_2,human_3" in warning for warning in Panel.read(table).warnings)
    with pytest.raises(InvalidInput, match="No column, key or voter called 'human_4'"):
        Panel.read(table, annotators="human_1,human_4")


def test_a_repeated_row_adds_its_peoples_answers():
    rows = [row | {"annotations": {by: said}} for row in nested_rows() for by, said in row["annotations"].items()]
    assert answers_in(Panel(rows)) == {item: said for item, said in ANSWERS.items() if said}


def test_an_export_reads_back_and_takes_further_answers(file, tmp_path):
    items = Panel.read(file(VOTES), outcomes=sheets_of_people(file)).items()
    with (tmp_path / "items.csv").open("w", newline="") as export:
        writer = csv.DictWriter(export, list(items[0]))
        writer.writeheader()
        writer.writerows(items)
    check(Panel.read(tmp_path / "items.csv"))
    assert Panel(items).items() == items
    further = Panel(items, outcomes=file("item,by,gold\nq4,Ann,pass", "more.csv"))
    assert [row["item"] for row in further.items() if row["conflict"]] == ["q2", "q4"]


@pytest.mark.parametrize("by", ["", "Ann"])
@pytest.mark.parametrize(
    ("votes", "slip", "reading"),
    [
        (("4", "5"), "7", {"scale": "1,5"}),
        (("4", "5"), "great", {"scale": "1,5"}),
        (("pass", "fail"), "pas", {}),
        (("pass", "fail"), "pas", {"candidates": "pass,fail"}),
    ],
)
def test_a_bad_answer_in_a_file_of_outcomes_is_located_in_that_file(file, by, votes, slip, reading):
    table = file("item,m1,m2\n" + "".join(f"q{n},{votes[n % 2]},{votes[n % 3 % 2]}\n" for n in range(30)))
    outcomes = file(f"item,by,gold\nq1,{by},{votes[0]}\nq20,{by},{slip}\n", "person.csv")
    with pytest.raises(InvalidInput, match=rf"/person\.csv, line 3: .*{slip}"):
        Panel.read(table, outcomes=outcomes, **reading)
