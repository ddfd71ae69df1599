"""States in plain sentences what a benchmark's figures amount to."""

from collections.abc import Sequence

from jurybox.core.errors import quote
from jurybox.core.rule_comparison.differences import FEWEST_ROWS
from jurybox.core.rule_comparison.report import (
    BASELINE,
    BEST_JUDGE,
    GRADE_BASELINE,
    CommonestLabelScore,
    Difference,
    GradeScores,
    Nature,
    RuleScore,
    SamplesCurve,
    StoredInterval,
)

LABELS: dict[Nature, str] = {
    "simulated": "Simulated: these votes were not all cast by real judges.",
    "mock": "Mock run: no model was called, and the votes are random.",
}


def summarise(
    results: Sequence[RuleScore], rows: int, over_judge: Difference | None, curve: SamplesCurve | None
) -> list[str]:
    """Return sentences on how the rules compare with plurality, the best judge and fewer samples.

    `results` come with the most accurate first.
    """
    if rows < FEWEST_ROWS:
        return [
            (
                f"There are too few rows to tell the rules apart: that takes at least {FEWEST_ROWS} rows, and "
                f"there are only {rows}."
            )
        ]
    sentences = [_against_baseline(results)]
    if over_judge and not curve:
        sentences.append(_against_best_judge(over_judge))
    if curve:
        sentences.append(_on_samples(curve))
    return sentences


def on_commonest_label(commonest: CommonestLabelScore) -> str:
    """Return a sentence on whether the jury is more accurate than always giving the commonest label."""
    label, accuracy = quote(commonest["label"]), percent(commonest["accuracy"])
    always = f"always giving the commonest label, {label}, which scores {accuracy}%"
    if (gain := commonest["jury_gain"]) is None:
        return f"Compare {always}."
    if gain["standing"] == "ahead":
        return f"Rule jury is {percent(gain['delta'])} points ahead of {always}."
    return f"The judges add no clear accuracy to {always}."


def on_grades(grades: GradeScores) -> list[str]:
    """Return sentences on what the learned grade gains over the judges' mean, and whether the judges add anything at
    all.
    """
    scores = {score["rule"]: score for score in grades["results"]}
    mean = f"On grades, the judges' mean has a root mean squared error of {amount(scores[GRADE_BASELINE]['rmse'])}"
    if "jury" not in scores or not (gain := scores["jury"]["gain"]) or not (over := grades["jury_over_mean_outcome"]):
        return [f"{mean}."]
    relation = {"ahead": "clearly lower", "behind": "clearly higher", "unclear": "not clearly different"}
    sentences = [f"{mean}, and rule jury {amount(scores['jury']['rmse'])}: {relation[gain['standing']]}."]
    if over["standing"] != "ahead":
        sentences.append("The judges' grades add nothing clear to always giving the mean outcome.")
    return sentences


def amount(grade: float) -> str:
    """Format a grade or its error to three decimals, with a true minus sign."""
    return f"{grade:,.3f}".replace("-", "−")


def percent(rate: float) -> str:
    """Format a rate as a percentage to two decimals, without the percent sign."""
    return f"{100 * rate:.2f}"


def points(difference: float) -> str:
    """Format a difference of rates as signed percentage points."""
    return f"{100 * difference:+.2f}".replace("-", "−") if difference else "0.00"


def span(interval: StoredInterval) -> str:
    """Format the interval of a difference of rates, in percentage points."""
    return " to ".join(map(points, interval))


def _against_baseline(results: Sequence[RuleScore]) -> str:
    """Return a sentence on the most accurate rule that is clearly ahead of plurality, or say that there is none."""
    baseline = next((result for result in results if result["rule"] == BASELINE), None)
    if baseline is None:
        return (
            "Plurality cannot read these ballots, so there is no baseline. "
            f"The highest accuracy is that of {results[0]['rule']}, {percent(results[0]['accuracy'])}%."
        )
    for result in results:
        if result["standing"] == "ahead" and result["delta"] and result["delta_interval"]:
            name = "The best single judge" if result["rule"] == BEST_JUDGE else f"Rule {result['rule']}"
            return (
                f"{name} is right {percent(result['accuracy'])}% of the time, and plurality "
                f"{percent(baseline['accuracy'])}%: a gain of {percent(result['delta'])} points "
                f"(95% interval {span(result['delta_interval'])})."
            )
    return f"No rule is clearly ahead of plurality's {percent(baseline['accuracy'])}%."


def _against_best_judge(difference: Difference) -> str:
    """Return a sentence on how rule `jury` compares with the best single judge."""
    relation = {"ahead": "is ahead of", "behind": "is behind", "unclear": "is not clearly different from"}
    return (
        f"Rule jury {relation[difference['standing']]} the best single judge: "
        f"{points(difference['delta'])} points ({span(difference['delta_interval'])})."
    )


def _on_samples(curve: SamplesCurve) -> str:
    """Return a sentence on how accuracy grows from one sample to all of them, and where it levels off."""
    first, last, knee = curve["points"][0], curve["points"][-1], curve["knee"]
    ends = f"One sample scores {percent(first['accuracy'])}%, and {last['samples']} score {percent(last['accuracy'])}%"
    if knee is None:
        return f"{ends}: more samples bring no clear gain."
    return (
        f"{ends}. Most of the gain comes by {knee} samples (the knee), which score "
        f"{percent(curve['points'][knee - 1]['accuracy'])}%."
    )
