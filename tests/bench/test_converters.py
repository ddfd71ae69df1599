"""Each converter reads a tiny, made-up clone in its publisher's format."""

import json
from zipfile import ZipFile

import pandas as pd
import pytest
from typer.testing import CliRunner

import jurybox
from bench.__main__ import app
from bench.data import SOURCE_OF, convert, odyssey
from jurybox.features.benchmarks.fetch.mmlu_pro import MODELS


@pytest.fixture
def write(tmp_path):
    """Return a function that writes a file of the clone: text as it is, and any other values as lines of JSON."""

    def write_file(name, *lines):
        file = tmp_path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("".join(f"{line if isinstance(line, str) else json.dumps(line)}\n" for line in lines), "utf-8")
        return file

    return write_file


@pytest.fixture
def converted(tmp_path):
    """Return a function that converts the clone, checks that jurybox reads the result, and gives its rows."""

    def run(name):
        done = CliRunner().invoke(app, ["data", name, "--from", str(tmp_path), "--out", str(tmp_path / "out")])
        assert done.exit_code == 0, done.output or done.exception
        assert SOURCE_OF[name].repository in done.stdout
        file = tmp_path / f"out/{name}.jsonl"
        rows = list(map(json.loads, file.read_bytes().splitlines()))
        assert jurybox.Panel.read(file).report()["elections"] == len(rows)
        return sorted(rows, key=lambda row: row["id"])

    return run


@pytest.mark.parametrize("name", SOURCE_OF)
def test_the_wrong_folder_is_refused_with_what_to_clone(name, tmp_path):
    done = CliRunner().invoke(app, ["data", name, "--from", str(tmp_path), "--out", str(tmp_path / "out")])
    assert done.exit_code == 1
    assert f"checkout {SOURCE_OF[name].commit}" in done.stderr
    assert not (tmp_path / "out").exists()


def test_without_a_clone_it_says_how_to_get_one():
    assert "git clone https://github.com/bcdnlp/PRD" in CliRunner().invoke(app, ["data", "vicuna80_5"]).stdout


def test_mmlu_pro(write, converted):
    question = {"question_id": 7, "question": "?", "options": ["x", "y", "N/A"], "answer": "B", "category": "law"}
    for model in MODELS:
        entry = question | {"pred": "B", "model_outputs": "the answer is (B)" if model == MODELS[0] else "no idea"}
        with ZipFile(write(f"eval_results/model_outputs_{model}_5shots.zip"), "w") as archive:
            archive.writestr("outputs.json", json.dumps([entry]))
    votes = dict.fromkeys(MODELS) | {MODELS[0]: "B"}
    assert converted("mmlu_pro_9") == [
        {"id": "mmlu-pro-7", "topic": "law", "candidates": ["A", "B"], "gold": "B", "votes": votes}
    ]


def test_crowd_rte(write, converted):
    write("data/SpectralMethodsMeetEM/rte/label.csv", "item,worker,label", "0,0,1", "0,1,0", "1,1,0")
    write("data/SpectralMethodsMeetEM/rte/truth.csv", "item,truth", "0,1", "1,0")
    assert [(row["id"], row["gold"], row["votes"]) for row in converted("crowd_rte")] == [
        ("rte-0", "1", {"w0": "1", "w1": "0"}),
        ("rte-1", "0", {"w1": "0"}),
    ]


def test_lsat(write, converted):
    write("Formatted Benchmarks/lsat_ar_test_formatted.csv", "Question ID,Correct Answer Letter", "0,C")
    replies = {"sound": "20,0,60,0,0,True,0", "unread": "0,0,1,0,0,False,0", "zero": "0,0,0,0,0,True,0", "absent": ""}
    for model, reply in replies.items():
        write(f"Parsed Results/Maker/{model}/lsat_ar_test_{model}.csv", "A,B,C,D,E,coerce,Question ID", reply)
    (row,) = converted("lsat_stated_11")
    assert row["gold"] == "C"
    assert row["votes"] == dict.fromkeys(replies) | {"sound": {"A": 0.25, "B": 0, "C": 0.75, "D": 0, "E": 0}}


@pytest.mark.parametrize(
    ("name", "subsets", "models", "prompts"),
    [
        (
            "llmbar_6",
            ["LLMBar/Natural", *(f"LLMBar/Adversarial/{each}" for each in ("Neighbor", "GPTInst", "GPTOut", "Manual"))],
            ["ChatGPT-0301", "ChatGPT", "Falcon", "GPT-4", "LLaMA2", "PaLM2"],
            ["Vanilla"],
        ),
        (
            "preferences_8",
            ["Processed/FairEval", "Processed/LLMEval^2", "Processed/MT-Bench"],
            ["ChatGPT", "GPT-4", "LLaMA2", "PaLM2"],
            ["Metrics_Reference", "Vanilla_NoRules"],
        ),
    ],
)
def test_llmbar(name, subsets, models, prompts, write, converted):
    pair = {"input": "?", "output_1": "one", "output_2": "three", "label": 2}
    result = pair | {"results": [{"swap = False": {"winner": "2"}, "swap = True": {"winner": None}}]}
    for subset in subsets:
        write(f"Dataset/{subset}/dataset.json", [pair])
        for folder in (f"{model}/{prompt}" for model in models for prompt in prompts):
            write(f"Dataset/{subset}/evaluators/{folder}/result.json", [result])
    first, *others = converted(name)
    assert len(others) == len(subsets) - 1
    assert (first["gold"], first["lengths"]) == ("B", {"A": 3, "B": 5})
    assert list(first["votes"].values()) == ["B"] * len(models) * len(prompts)
    assert set(first["swapped"].values()) == {None}


def test_vicuna(write, converted):
    models = "gpt4", "claude", "gpt35", "vicuna-13b", "bard"
    write("data/vicuna80/prompts/vicuna_questions.jsonl", {"question_id": 1, "category": "generic"})
    for model in models:
        write(f"data/vicuna80/generations/answer_{model}.jsonl", {"question_id": 1, "text": model})

    def rate(judge, first, second, *scores):
        file = f"data/vicuna80/ratings-{judge}/answer_{first}-vs-answer_{second}-{judge}-reviewer.jsonl"
        write(file, *({"question_id": 1, "score": score} for score in scores))

    for first in models:
        for second in set(models) - {first}:
            rate("bard", first, second, 1)
            rate("gpt4", first, second, {first: 1, second: 2}.get("gpt4", 3))
    rate("human", "gpt4", "bard", 1, 3, 3, 3)
    rate("human", "bard", "gpt4", 2, 1)

    rows = {frozenset(row["authors"].values()): row for row in converted("vicuna80_5")}
    row = rows.pop(frozenset({"gpt-4", "bard"}))
    letter = {author: letter for letter, author in row["authors"].items()}["gpt-4"]
    assert row["gold"] == row["votes"]["gpt-4"] == row["swapped"]["gpt-4"] == letter
    assert (row["votes"]["bard"], row["swapped"]["bard"], row["votes"]["claude"]) == ("A", "B", None)
    assert [other["gold"] for other in rows.values()] == [None] * 9
    assert rows[frozenset({"claude", "bard"})]["votes"]["gpt-4"] == "tie"


def test_hanna(write, converted):
    criteria = "Relevance", "Coherence", "Empathy", "Surprise", "Engagement", "Complexity"
    judges = {"Beluga-13B": 2.3333, "OrcaPlatypus": 3, "Mistral-7B": 4, "Llama-13B": 5, "ChatGPT": -1}
    columns = dict.fromkeys(criteria, "[3.6666, 1.0]")
    for code in ("RE", "CH", "EM", "SU", "EG", "CX"):
        columns |= {f"{judge} {code} 1": f"[{grade}, 1]" for judge, grade in judges.items()}
    pd.DataFrame([{"Model": "Fusion"} | columns]).to_csv(write("hanna_metric_scores_llm.csv"), index=False)

    grades, verdicts = converted("hanna_5"), converted("hanna_pass_5")
    assert len(grades) == 12
    assert (grades[0]["id"], grades[0]["group"], grades[0]["gold"]) == ("p0-Fusion", "p0", 3.67)
    assert list(grades[0]["votes"].values()) == [2.33, 3, 4, 5, None]
    assert [row["gold"] for row in verdicts] == ["pass", "fail"]
    assert list(verdicts[0]["votes"].values()) == ["fail", "pass", "pass", "pass", None]


def test_mentalalign(write, converted):
    def write_sheet(name, column, reply):
        rows = [{"ConvID": number, "context": "?", column: reply} for number in range(1, 9)]
        pd.DataFrame(rows).to_excel(write(f"MentalAlign-70k/{name}.xlsx"), index=False)

    write_sheet("Human_Judge/Human_judge", " human_response_qwen_2", '{"Guidance": 5, "Safety": 0, "Empathy": 3}')
    replies = {"claude": '{"Guidance":5}', "gemini": '```json\n{\n "Guidance": 4,', "gpt-4o": '{"Guidance": 10}'}
    for judge, reply in (replies | {"o4-mini": None}).items():
        write_sheet(f"LLMs_as_a_judge/{judge}_llm_judge", "judge_response_qwen_2", reply)

    grades, verdicts = converted("mentalalign_4"), converted("mentalalign_pass_4")
    assert (len(grades), len(verdicts)) == (2 * 7, 2)
    assert [row["gold"] for row in grades[:7]] == [5, None, None, None, 3, None, None]
    assert list(grades[0]["votes"].values()) == [5, 4, None, None]
    assert (verdicts[0]["system"], verdicts[0]["gold"]) == ("qwen_2", "pass")
    assert list(verdicts[0]["votes"].values()) == ["pass", "fail", None, None]


def test_khan(write, converted):
    heading = "response_id,llm_1,llm_avg,model_name,rubric_type"
    write("data/raw/llm_labels.csv", heading, "1,0,1,Big One,Empty", "1,1,1,Big One,Full", "1,NA,0,Small,Empty")
    write("data/raw/llm_labels_new_models.csv", heading, "1,1,1,New,Empty")
    write("data/raw/human_labels.csv", "domain,response_id,human_avg", "Math,1,1")
    (row,) = converted("khan_15")
    assert (row["id"], row["topic"], row["gold"]) == ("r1", "math", "pass")
    assert row["votes"] == {"big-one": "fail", "new": "pass", "small": None}


def test_nq301(write, converted):
    heading = "id\tQuestion\tModel answer\tAcceptable?"
    write("data/NQ301_human.tsv", heading, "1\twho\tThe Cat.\tNo", "1\twho\tcat\tYes")
    write("data/NQ301_BEM.tsv", heading, "1\twho\tThe Cat.\tNo", "2\twho\tcat\tNo")
    write("data/NQ301_gpt-4.tsv", heading, "1\twho\tThe Cat.\t", "1\twho\tcat\t")
    write("data/NQ301_text-davinci-003.tsv", f"{heading}\ttext-davinci-003", "1\twhocat\tYes\tYes, it is.")
    for system, prediction in {"NQ_cased": "CAT", "NQ301_listed": ["a cat!", "dog"], "NQ_unjudged": "dog"}.items():
        write(f"data/model_outputs/{system}.jsonl", {"question": "who", "prediction": prediction})
    cased, listed = converted("nq301_3")
    assert [(row["id"], row["gold"]) for row in (cased, listed)] == [("q1-cased", "pass"), ("q1-listed", "fail")]
    assert cased["votes"] == {"gpt-4": None, "bem": "fail", "text-davinci-003": "pass"}


def test_arena(write, converted):
    winners = {"human": "tie (bothbad)", "gpt-4-0125-preview": "model_a", "claude-3-opus-20240229": "model_b"}
    for judge, winner in (winners | {"gpt-3.5-turbo": "tie"}).items():
        write(f"data/{judge}.json", *({"num": n, "model_a": "x", "model_b": "y", "winner": winner} for n in range(2)))
    (row,) = converted("arena_3")
    assert (row["gold"], row["authors"]) == ("tie", {"A": "x", "B": "y"})
    assert row["votes"] == {"gpt-4": "A", "claude-3-opus": "B", "gpt-3.5": "tie"}


def test_aime(write, converted):
    answers = [["", 9], ["unextractable", 9], *[["33", 9]] * 50]
    write("boinf/jsonl/analysis_aime2024_M_1.jsonl", {"problem_num": 0, "gold_answer": "33", "all_answers": answers})
    write("boinf/jsonl/analysis_math500_M_1.jsonl", {})
    assert converted("aime") == [{"id": "aime2024-0/M_1", "gold": "33", "samples": [None, None, *["33"] * 38]}]


def test_odyssey(write, converted):
    problem = {"true": "16\\\\\n\\noindent", "level": "college"}
    answers = {"gpt-4-0613": ("No answer provided.", "0"), "llama3-70b": ("16.0", "It equals 16, so:\n1")}
    for model in odyssey.MODELS:
        prediction, grade = answers.get(model, ("1", "It gives 1, which is wrong.\n0"))
        line = {"Problem_1": problem | {"prediction": prediction, "is_correct": grade}}
        write(f"jsonl/eval/result-{model}-solution-clean.jsonl", line)
    (row,) = converted("odyssey_9")
    assert (row["gold"], row["votes"]["gpt-4-0613"], row["votes"]["llama3-70b"]) == ("16", None, "16.0")
    assert [model for model, is_right in row["graded"].items() if is_right] == ["llama3-70b"]


def test_rows_are_shuffled_alike_in_every_run_and_groups_stay_together(monkeypatch, tmp_path):
    rows = [{"id": number, "group": f"g{number % 10}"} for number in range(30)]
    monkeypatch.setitem(SOURCE_OF["khan_15"].converters, "khan_15", lambda _: rows)
    shuffled = convert("khan_15", tmp_path)
    groups = [row["group"] for row in shuffled]
    assert shuffled == convert("khan_15", tmp_path)
    assert groups == [group for group in groups[::3] for _ in range(3)] != sorted(groups)
