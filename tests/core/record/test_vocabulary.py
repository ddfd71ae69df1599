import unicodedata
from random import Random

import pytest

import jurybox
from jurybox.core.tasks.vocabulary import label_keys

JUDGES = {"a": 0.9, "b": 0.75, "c": 0.6}
SPELLINGS = {
    "words": [["pass", "PASS", "Pass", " pass ", "pass."], ["fail", "FAIL", "Fail", "**fail**"]],
    "booleans": [["true", "True", "yes", "Y", "1", "1.0"], ["false", "FALSE", "no", "n", "0", "0.0"]],
    "numbers": [["1", "1.0", "1.00"], ["2", "2.0"], ["3", "3.0"]],
    "accents": [["café", "CAFÉ", unicodedata.normalize("NFD", "café")], ["thé", "Thé"]],
}


def verdicts(labels, items=90, seed=0):
    """Rows whose votes and golds are positions among the labels."""
    random = Random(seed)
    for at in range(items):
        truth = min(random.randrange(labels), random.randrange(labels))
        votes = {name: truth if random.random() < skill else random.randrange(labels) for name, skill in JUDGES.items()}
        yield {
            "id": f"q{at // 2}",
            "system": ["main", "new"][at % 2],
            "gold": truth if at % 6 < 5 else None,
            "votes": votes,
        }


def spelt(rows, spell, **more):
    return [
        row
        | {
            "gold": None if row["gold"] is None else spell(row["gold"]),
            "votes": {name: spell(vote) for name, vote in row["votes"].items()},
        }
        | more
        for row in rows
    ]


def figures(panel, labels):
    """Every number of the report, the estimates and the fit, under names that do not depend on spelling."""
    meanings = {each: f"label {at}" for at, spellings in enumerate(labels) for each in spellings}
    meanings |= {"MAIN": "main", "NEW": "new", "main": "main", "new": "new"}

    def numbers(value, path=()):
        if isinstance(value, dict):
            return {
                found: n
                for name, each in value.items()
                for found, n in numbers(each, (*path, meanings.get(name, name))).items()
            }
        if isinstance(value, list):
            names = [
                meanings.get(each.get("label") or each.get("system"), at) if isinstance(each, dict) else at
                for at, each in enumerate(value)
            ]
            return numbers(dict(zip(names, value, strict=True)), path)
        return {} if isinstance(value, str) else {path: value}

    estimates = [panel.estimate(label=spellings[0], versus="main") for spellings in labels]
    return numbers({"report": panel.report(), "estimates": estimates, "fit": panel.fit().summary()})


@pytest.mark.parametrize("kind", SPELLINGS)
@pytest.mark.parametrize("declared", [False, True])
def test_respelling_labels_changes_no_figure(kind, declared):
    labels = SPELLINGS[kind]
    for seed in range(3):
        rows, random = list(verdicts(len(labels), seed=seed)), Random(seed)
        clean = spelt(
            rows, lambda at: labels[at][0], **({"candidates": [each[0] for each in labels]} if declared else {})
        )
        messy = spelt(rows, lambda at, choose=random.choice: choose(labels[at]))
        for row in messy:
            row["system"] = random.choice([row["system"]] * 2 + [row["system"].upper()])
            row |= {"candidates": [random.choice(each) for each in labels]} if declared else {}
        expected = figures(jurybox.Panel(clean), labels)
        assert len(expected) > 100
        assert figures(jurybox.Panel(messy), labels) == pytest.approx(expected, abs=1e-6)


def table(gold, *judges):
    """Thirty rows, in which each column gives its own words for the same two labels."""
    columns = {"gold": gold} | dict(zip(JUDGES, judges, strict=False))
    return [
        {
            "id": f"q{at}",
            "gold": gold[row["gold"] or 0],
            "votes": {
                name: columns[name][(row["votes"][name] and row["gold"]) or 0] for name in columns if name != "gold"
            },
        }
        for at, row in enumerate(verdicts(2, 30))
    ]


WORDS, BOOLEANS = ("pass", "fail"), ("True", "False")


@pytest.mark.parametrize(
    ("rows", "aliases"),
    [
        (table(BOOLEANS, WORDS, WORDS), "{pass: [True], fail: [False]}"),
        (table(BOOLEANS, WORDS), "{pass: [True], fail: [False]}"),
        (table(WORDS, WORDS, BOOLEANS, BOOLEANS), "{pass: [True], fail: [False]}"),
        (table(WORDS, ("yes", "no"), WORDS, WORDS), "{pass: [yes], fail: [no]}"),
        (table(WORDS, WORDS, WORDS, ("ok", "fail")), "{pass: [ok]}"),
    ],
)
def test_other_words_are_refused_with_the_task_that_settles_them(rows, aliases, tmp_path):
    with pytest.raises(jurybox.InvalidInput) as refusal:
        jurybox.Panel(rows)
    assert f"`labels: [pass, fail]` with `aliases: {aliases}`" in str(refusal.value)
    (tmp_path / "task.yaml").write_text(f"labels: [pass, fail]\naliases: {aliases}")
    assert jurybox.Panel(rows, task=str(tmp_path / "task.yaml")).report()["plurality_accuracy"] > 0.7


@pytest.mark.parametrize("word", ["ERROR", "unsure", "partial", "-1"])
@pytest.mark.parametrize("field", ["gold", "a"])
def test_a_stray_word_is_refused_and_each_suggestion_reads_the_file(word, field):
    rows = table(WORDS, WORDS, WORDS)
    (rows[3] if field == "gold" else rows[3]["votes"])[field] = word
    with pytest.raises(jurybox.InvalidInput) as refusal:
        jurybox.Panel(rows)
    (fault,) = refusal.value.faults
    assert fault.loc[:2] == ("line", 4)
    as_missing, as_label = (jurybox.Panel(rows, **dict(each.options)).report() for each in fault.suggestions)
    assert (as_missing["labelled"], as_missing["judges"][0]["ballots"]) == ((29, 30) if field == "gold" else (30, 29))
    assert (as_label["labelled"], as_label["judges"][0]["ballots"]) == (30, 30)


def test_free_text_rare_letters_and_lenient_judges_are_not_refused():
    random = Random(0)
    sums = [
        {"gold": str(at), "votes": {name: str(at + random.choice([0, 0, 0, 1000])) for name in "ab"}}
        for at in range(60)
    ]
    prose = [
        {"votes": {name: f"It is {random.random()}" if at % 20 else "No idea" for name in "ab"}} for at in range(60)
    ]
    letters = [*table("AB", "AB", "AB"), {"gold": "D", "votes": {"a": "C", "b": "A"}}]
    lenient = table(WORDS, ("pass", "pass"), ("pass", "pass"))
    for rows in (sums, prose, letters, lenient):
        assert jurybox.Panel(rows).report()["elections"] == len(rows)


def test_an_election_that_tells_two_spellings_apart_keeps_both():
    rows = [{"candidates": ["3.1", "3.10"], "gold": "3.10", "votes": {"a": "3.1", "b": "3.10"}}]
    assert len(set(label_keys(rows[0]["candidates"]))) == 1
    assert [judge["accuracy"] for judge in jurybox.Panel(rows).report()["judges"]] == [0, 1]
