import io

import pytest
from markdown_it import MarkdownIt
from matplotlib.figure import Figure
from matplotlib.image import imread
from matplotlib.text import Text

from jurybox.features.benchmarks.chart import render_chart
from jurybox.features.benchmarks.markdown import render_markdown
from tests.support.scoring import ORIGIN, choices, score

HOSTILE = ["<script>x</script>", "[a](b) | *c* _d_ `e` ~~f~~ &amp;", r"$\frac$", "a\x1b[2J\n# b", "裁判"]


@pytest.fixture(scope="module")
def report():
    """Its best judge is right where the four others are wrong."""
    rows = [choices("ABBBB", voters=HOSTILE[2:] + HOSTILE[:2]) | {"simulated": True}] * 30
    return score(rows, ORIGIN._replace(source=HOSTILE[0]))


def texts_of_chart(report, monkeypatch):
    """What is written on it. Nothing may stick out of the picture."""
    figures, save = [], Figure.savefig
    monkeypatch.setattr(Figure, "savefig", lambda self, *to, **how: (figures.append(self), save(self, *to, **how)))
    assert imread(io.BytesIO(render_chart(report))).shape[1] == 1600
    (figure,) = figures
    written = [*figure.texts, *(text for axes in figure.axes for text in axes.texts)]
    for text in written:
        assert all(figure.bbox.contains(*corner) for corner in text.get_window_extent().corners()), text
    return [text.get_text() for text in figure.findobj(Text)]


def test_the_table_has_each_rules_figures_and_marks_a_clear_lead(report):
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in render_markdown(report).splitlines()]
    assert ["`jury`", "100.00", "88.65 to 100.00", "**+100.00**", "+89.25 to +100.00", "0.00", "0.00"] in rows
    assert ["`plurality` and 14 more", "0.00", "0.00 to 11.35", "baseline", "", "0.00", "0.00"] in rows
    assert ["`unanimity`", "0.00", "0.00 to 11.35", "0.00", "−10.75 to +10.75", "0.00", "100.00"] in rows


def test_names_stay_text_in_markdown(report):
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(render_markdown(report))
    plain = [token.children[0].content for token in tokens if len(token.children or ()) == 1]
    assert plain[0] == "Benchmark of <script>x</script> (simulated)"
    voters = next(text for text in plain if text.startswith("5 voters"))
    assert voters == f"5 voters: {', '.join(sorted(HOSTILE))}.".replace("\x1b", r"\x1b").replace("\n", r"\n")


@pytest.mark.filterwarnings("error")
def test_the_chart_is_labelled_and_shows_names_as_text(report, monkeypatch):
    texts = texts_of_chart(report, monkeypatch)
    assert "SIMULATED  <script>x</script>: 5 voters, 30 questions" in texts
    assert {"jury", "100.00", "+100.00", "baseline", r"$\frac$"} <= set(texts)


@pytest.mark.filterwarnings("error")
def test_the_longest_names_fit_the_chart(report, monkeypatch):
    longest = report | {"source": "W" * 256, "best_judges": ["W" * 256], "rows": 1_000_000}
    assert any(text.endswith("W…") for text in texts_of_chart(longest, monkeypatch))
    assert any(r"\u88c1" in text for text in texts_of_chart(report | {"source": "裁判"}, monkeypatch))


def test_samples_add_their_curve_to_both(monkeypatch):
    report = score([{"gold": "1", "samples": ["1", "1", "1", "1", "2"]}] * 30)
    assert "| 3 (knee) |" in render_markdown(report)
    assert "knee: 3 samples, 100.00%" in texts_of_chart(report, monkeypatch)


def test_grades_alone_have_a_table_and_a_chart(monkeypatch):
    report = score([{"scale": [1, 5], "gold": gold, "votes": {"x": gold + 1}} for gold in [1, 2, 4] * 3])
    assert "| `estimate_mean`   | 1.000 |" in render_markdown(report)
    assert {"estimate_mean", "1.000"} <= set(texts_of_chart(report, monkeypatch))
