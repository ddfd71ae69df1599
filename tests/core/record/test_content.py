"""Finding a sheet's rows by their text."""

from random import Random

from jurybox.core.record.content import RowsByText, text_mismatch


def test_the_index_finds_the_rows_that_have_no_mismatch():
    random, texts = Random(0), ["Yes.", "yes", "No"]
    headings = ["question", "response", "response"]
    rows = {at: [(each, random.choice(texts)) for each in random.sample(headings, at % 4)] for at in range(60)}
    index, sizes = RowsByText(rows), set()
    for _ in range(100):
        keys = random.sample(["Question", "response", "notes"], random.randint(0, 3))
        judged = {key: random.choice([*texts, 7]) for key in keys}
        fitting = [at for at, cells in rows.items() if not text_mismatch(cells, judged)]
        assert sorted(index.fitting(judged)) == fitting
        sizes.add(len(fitting))
    assert len(sizes) > 5
