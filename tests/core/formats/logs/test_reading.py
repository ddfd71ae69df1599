import contextlib
import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jurybox.core.errors import InvalidInput
from jurybox.core.formats.recorded import File, Notes, UnpackingAllowance
from tests.support.logs import inspect_log, read, zipped


def votes(*files, **options):
    return [(row.item.criterion, row.votes) for row in read(*files, **options)]


def suggestions(*files, **options):
    with pytest.raises(InvalidInput) as refusal:
        read(*files, **options)
    return [options | dict(each.options) for each in refusal.value.faults[0].suggestions]


def test_each_scorer_is_a_criterion_unless_the_scorers_are_asked_to_judge_together():
    log = inspect_log({"a": "C", "b": 0, "c": float("nan"), "d": True})
    assert votes(log) == [("a", {"a": "pass"}), ("b", {"b": "fail"}), ("d", {"d": "pass"})]
    (row,) = read(log, judges="scorers")
    assert (row.item.system, row.item.group, row.gold, row.metadata) == ("m", "t/0", None, {"question": "Why?"})
    assert row.votes == {"a": "pass", "b": "fail", "c": None, "d": "pass"}


def test_partial_credit_is_half_a_pass_and_among_judges_a_label():
    log = inspect_log({"a": "P"}, {"a": "C"})
    assert [row.votes["a"] for row in read(log)] == [0.5, 1]
    assert [row.votes["a"] for row in read(log, judges="scorers")] == ["partial", "pass"]


def test_verdicts_that_inspect_ai_counts_as_zero_make_the_scorers_judges():
    log = inspect_log({"a": "I", "b": "Passed", "c": "incorrect"})
    assert votes(log, notes=(notes := Notes())) == [(None, {"a": "fail", "b": "pass", "c": "fail"})]
    assert "set aside" in notes.warnings[0]
    assert votes(log, criteria="b,c") == [("b", {"b": "pass"}), ("c", {"c": "fail"})]
    assert votes(inspect_log({"a": [1, 0]})) == [(None, {"a #1": "pass", "a #2": "fail"})]


def test_a_letter_among_other_labels_is_no_verdict():
    assert [row.votes["a"] for row in read(inspect_log({"a": "A"}, {"a": "C"}))] == ["A", "C"]


def test_an_object_has_a_criterion_for_each_key_and_a_scale_is_only_for_its_grades():
    log = inspect_log({"a": {"tone": 4, "safe": 0}})
    graded, without = suggestions(log)
    assert [(row.scale, row.votes) for row in read(log, **graded)] == [((1, 5), {"a": 4}), (None, {"a": "fail"})]
    assert votes(log, **without) == [("safe", {"a": "fail"})]
    both = inspect_log({"a": {"tone": 4}, "b": {"tone": 2}})
    assert votes(both, scale="1,5") == [("a/tone", {"a": 4}), ("b/tone", {"b": 2})]
    assert votes(both, scale="1,5", judges="scorers") == [("tone", {"a": 4, "b": 2})]


def test_a_scale_asks_what_a_scorer_of_verdicts_has_to_do_with_it():
    log = inspect_log({"a": "C", "b": 8})
    apart, pooled = suggestions(log, scale="0,10")
    assert votes(log, **apart) == votes(log, **suggestions(log)[0]) == [("a", {"a": "pass"}), ("b", {"b": 8})]
    assert votes(log, **pooled) == [(None, {"a": 10, "b": 8})]
    with pytest.raises(InvalidInput, match="only 0 and 1"):
        read(inspect_log({"a": 1, "b": 8}, {"a": 0, "b": 2}), **pooled)


def test_a_word_among_numbers_may_be_called_missing():
    log = inspect_log({"a": 0.25}, {"a": "ERROR"})
    assert votes(log, **suggestions(log)[0]) == [("a", {"a": 0.25})]


def test_a_figure_that_is_not_the_mean_of_the_scores_is_refused():
    results = {"scores": [{"name": "a", "scorer": "a", "metrics": {"accuracy": {"value": 0.25}}}]}
    log = inspect_log({"a": "C", "b": "I"}, log={"results": results})
    without, pooled = suggestions(log)
    assert (votes(log, **without), len(read(log, **pooled))) == ([("b", {"b": "fail"})], 1)


def test_reasons_and_metadata_are_kept_as_far_as_they_fit():
    metadata = {"level": "hard", "question": "Other?", "odd": [float("nan"), "\ud83d"], "big": ["x" * 70_000]}
    log = inspect_log({}, metadata=metadata)
    log = File("m.json", log.data.replace(b'"scores": {}', b'"scores": {"a": {"value": "C", "explanation": "Fine."}}'))
    (row,) = read(log, notes=(notes := Notes()))
    assert row.reasons == {"a": "Fine."}
    assert row.metadata == {"question": "Why?", "level": "hard", "sample_question": "Other?", "odd": [None, "?"]}
    assert "'big' was too large" in notes.warnings[0]


def test_a_systems_name_holds_its_settings_even_when_it_is_read_alone():
    specs = [
        {},
        {"task_args": {"hint": "none"}},
        {"model_generate_config": {"temperature": 0}},
        {"solver": "debate"},
        {"task_args": {"hint": "x" * 300 + "a"}},
        {"task_args": {"hint": "x" * 300 + "b"}},
        {"model_args": {"api_key": "secret"}},
        {"model_generate_config": {"system_message": "Be brief."}},
    ]
    names = [read(inspect_log({"a": "C"}, spec=spec))[0].item.system for spec in specs]
    assert names[:4] == ["m", "m (hint=none)", "m (temperature=0)", "m (debate)"]
    assert len(set(names)) == len(specs)
    assert "secret" not in names[6]
    assert read(inspect_log({"a": "C"}, spec={"model_generate_config": {"max_connections": 9}}))[0].item.system == "m"


@pytest.mark.parametrize("pack", [lambda *files: files, lambda *files: [zipped(*files)]], ids=["files", "archive"])
def test_logs_of_several_models_join_by_sample(pack):
    files = pack(inspect_log({"a": "C"}), inspect_log({"a": "C"}, {"a": "C"}, model="n"))
    assert [(row.item.item, row.item.system) for row in read(*files)] == [("t/0", "m"), ("t/0", "n"), ("t/1", "n")]
    assert [(row.item.item, row.gold, row.votes) for row in read(*files, judges="models")] == [
        ("t/0", "7", {"m": "7", "n": "7"}),
        ("t/1", "7", {"n": "7"}),
    ]


def test_an_answer_that_was_scored_right_counts_as_the_target():
    logs = inspect_log({"a": "C"}, target="seven"), inspect_log({"a": "I"}, model="n", target="seven")
    assert votes(*logs, judges="models") == [(None, {"m": "seven", "n": "7"})]


def test_a_rescored_log_adds_scorers_a_retry_replaces_and_a_second_run_is_another_system():
    first = inspect_log({"a": "C"}, spec={"created": "2026-01-01"})
    rescored = inspect_log({"b": "I"}, spec={"created": "2026-01-01"})
    assert votes(first, rescored, judges="scorers") == [(None, {"a": "pass", "b": "fail"})]
    retry = inspect_log({"a": "I"}, spec={"created": "2026-01-02"})
    assert votes(first, retry) == votes(retry, first) == [("a", {"a": "fail"})]
    again = inspect_log({"a": "I"}, run="again", spec={"created": "2026-01-02"})
    assert [row.item.system for row in read(again, first)] == ["m (run 2)", "m"]


@pytest.mark.parametrize(
    ("files", "options", "cause"),
    [
        ([inspect_log()], {}, "no samples"),
        ([inspect_log({})], {}, "unscored"),
        ([inspect_log({"a": "C"})], {"voters": "b"}, "no scorer or model 'b'"),
        ([inspect_log({"a": "C"})], {"ignore": "a"}, "No response is left"),
        ([inspect_log({"a": "C"})], {"ignore": "m"}, "Every model in the logs is ignored"),
        ([inspect_log({"a": "C"}), inspect_log({"a": "C"}, model="n", target="8")], {"judges": "models"}, "targets"),
        ([inspect_log({"a": "C"}, epoch="first")], {}, "as Inspect AI writes them"),
        ([File("cut.json", inspect_log({"a": "C"}).data[:-20])], {}, "incomplete"),
        ([zipped(("notes.txt", b""))], {}, "no evaluation logs"),
    ],
)
def test_a_log_that_gives_no_votes_says_why(files, options, cause):
    with pytest.raises(InvalidInput, match=cause):
        read(*files, **options)


@pytest.mark.parametrize("sample", [b"{},", b'{"id":1},', b"[[[]]],"])
def test_a_small_archive_of_very_many_empty_samples_is_refused_before_it_is_parsed(sample):
    log = b'{"version":2,"status":"success","eval":{"task":"t","model":"m"},"samples":[' + sample * 1_000_000
    for archive in (zipped(("a.json", log)), zipped(("a.eval", zipped(("header.json", log)).data))):
        with pytest.raises(InvalidInput, match="far more values"):
            read(archive)


def test_archives_within_an_archive_share_its_bound():
    inner = zipped(("header.json", inspect_log().data), ("samples/1_epoch_1.json", b'{"id": 1}' + b" " * 6000)).data
    with pytest.raises(InvalidInput, match="limit of 10,000 bytes"):
        read(zipped(("a.eval", inner), ("b.eval", inner)), allowance=UnpackingAllowance(10_000))


def harness_samples(model, likelihoods, accuracy, task="sums", **more):
    arguments = {f"gen_args_{at}": {"arg_1": f" {option}", "arg_0": "2 + 0 ="} for at, option in enumerate("210")}
    responses = [[str(likelihood), "False"] for likelihood in likelihoods]
    sample = {"doc_id": 0, "target": "2", "arguments": arguments, "filtered_resps": responses, "metrics": ["acc"]}
    sample |= {"doc_hash": "c0ffee00", "acc": accuracy} | more
    return File(f"{model}/samples_{task}_2026-01-01T00-00-00.0.jsonl", json.dumps(sample).encode())


def test_the_harness_chooses_the_likeliest_option_and_its_accuracy_tells_a_text_from_a_position():
    (row,) = read(harness_samples("m", [-1, -2, -3], 1.0), harness_samples("n", [-3, -2, -1], 0.0), judges="models")
    assert (row.item.topic, row.candidates, row.gold, row.votes) == ("sums", ("A", "B", "C"), "A", {"m": "A", "n": "C"})
    assert row.metadata == {"question": "2 + 0 ="}


def test_two_of_the_harnesss_tasks_on_one_data_set_stay_apart():
    rows = read(harness_samples("m", [-1, -2, -3], 1.0), harness_samples("m", [-3, -2, -1], 0.0, task="sums_cot"))
    assert [(row.item.criterion, row.votes) for row in rows] == [
        ("sums/acc", {"acc": "pass"}),
        ("sums_cot/acc", {"acc": "fail"}),
    ]


@given(st.integers(0, 400), st.binary(min_size=1, max_size=4))
def test_a_damaged_archive_gives_rows_or_invalid_input(at, damage):
    data = zipped(inspect_log({"a": "C"})).data
    with contextlib.suppress(InvalidInput):
        assert read(File("", data[:at] + damage + data[at + len(damage) :]))[0].votes == {"a": "pass"}


def test_published_logs_of_inspect_ai(shared_data):
    folder = shared_data / "exports" / "inspect"
    packed, plain = (read(folder / f"four_scorers.{kind}", judges="scorers") for kind in ("eval", "json"))
    assert [(row.item.item, row.votes, row.metadata) for row in packed] == [
        (row.item.item, row.votes, row.metadata) for row in plain
    ]
    assert Counter(vote for row in packed for vote in row.votes.values())[None] == 3
    arc = read(*sorted(folder.glob("data_arc_*.json")), judges="models")
    assert ([len(row.votes) for row in arc], arc[0].candidates) == ([2, 2, 2, 1, 1], ("A", "B", "C", "D"))
    assert len(read(folder / "security_guide.eval")) == 16
    assert read(folder / "log_streaming.eval", judges="models")[0].gold == "Yes"


def test_a_published_log_of_the_harness_takes_its_model_from_its_results(shared_data):
    results, samples = sorted((shared_data / "exports" / "lm_eval").iterdir())
    rows = read(samples, results)
    assert (len(rows), rows[0].item.system) == (10, json.loads(results.read_text())["model_name"])
    read(samples, notes=(notes := Notes()))
    assert "results_*.json" in notes.warnings[0]


def test_acc_norm_chooses_by_likelihood_for_each_character():
    arguments = [["Q", " red"], ["Q", " a very long green"], ["Q", " blue"]]
    log = harness_samples(
        "m", [-3, -4, -9], 1.0, target="0", arguments=arguments, metrics=["acc", "acc_norm"], acc_norm=0
    )
    assert votes(log) == [("acc", {"acc": "pass"}), ("acc_norm", {"acc_norm": "fail"})]
    assert [list(read(log, judges="models", voters=metric)[0].votes.values()) for metric in ("acc", "acc_norm")] == [
        ["A"],
        ["B"],
    ]


def test_filters_with_no_names_and_metrics_with_no_mean_are_refused_with_a_way_out():
    line = {"doc_id": 0, "target": "['a', 'b']", "filtered_resps": ["b"]}
    filters = File("", "\n".join(json.dumps(line | {"em": value}) for value in (0.0, 1.0)).encode())
    assert votes(filters, **suggestions(filters)[0]) == [("em", {"em": "fail", "em #2": "pass"})]
    assert read(filters, judges="models")[0].gold == "a"
    corpus = File("", json.dumps(line | {"em": 1.0, "bleu": ["a", "b"]}).encode())
    assert votes(corpus, **suggestions(corpus)[0]) == [("em", {"em": "pass"})]
