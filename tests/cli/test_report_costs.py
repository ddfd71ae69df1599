import json

import pytest

import jurybox
from jurybox.core.jury.simulation import Juror, simulate
from tests.cli.test_report import run

PRICES = {"<dear>": 8, "cheap": 0.5, "plain": 1}
ROWS = list(simulate(80, [Juror("<dear>", 0.9), Juror("cheap", 0.7), Juror("plain", 0.75)]))


@pytest.mark.slow
def test_prices_add_the_plan_and_a_chart_that_marks_each_judge(tmp_path):
    (prices := tmp_path / "prices.yaml").write_text("".join(f"{name}: {price}\n" for name, price in PRICES.items()))
    assert json.loads(run(ROWS, "--json", "--costs", str(prices)))["plan"] == jurybox.Panel(ROWS).plan(PRICES)
    shown = run(ROWS, "--costs", str(prices), "--html", str(page := tmp_path / "report.html"))
    assert "* Asking by price.  o One judge alone.  # Everyone." in shown
    chart = page.read_text().partition('class="scatter"')[2].partition("</svg>")[0]
    assert all(f">{name}</text>" in chart for name in ("&lt;dear&gt;", "cheap", "plain", "Everyone"))
    assert "Accuracy against cost" not in run(ROWS)


@pytest.mark.parametrize(
    ("text", "words"), [("cheap: 1", "'plain' has no price"), ("cheap: $1", "valid number"), ("- 1", "an object")]
)
def test_a_file_of_prices_that_does_not_fit_is_refused(tmp_path, text, words):
    (prices := tmp_path / "prices.yaml").write_text(text)
    with pytest.raises(jurybox.InvalidInput, match=words):
        run(ROWS, "--costs", str(prices))
