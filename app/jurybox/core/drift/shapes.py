"""The report's entry for a judge that has changed, and the sentence that describes it."""

from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

Signal = Literal[
    "agreement", "label_rate", "leniency", "failures", "accuracy", "served_model", "model_id", "prompt", "rubric"
]


class Drift(TypedDict):
    """One way in which one judge has changed."""

    voter: str
    signal: Annotated[Signal, Field(description="What changed. Only `accuracy` needs outcomes.")]
    since: Annotated[
        str | None, Field(description="When the change most likely began.", json_schema_extra={"format": "date-time"})
    ]
    row: Annotated[
        int | None,
        Field(description="The row at which the change began, counted from 1, where the rows' times cannot place it."),
    ]
    before: Annotated[
        float | str,
        Field(
            description="The value before the change: a rate, a leniency in points of the scale, a model's name, a "
            "prompt's digest, or a rubric."
        ),
    ]
    after: float | str
    label: Annotated[str | None, Field(description="For `label_rate`, the label whose rate this is.")]
    criterion: Annotated[str | None, Field(description="For `rubric`, the criterion whose rubric changed, if named.")]


_CHANGES: dict[Signal, str] = {
    "agreement": "its agreement with the other judges is {after:.0%}, where it was {before:.0%}",
    "label_rate": "it gives {label!r} in {after:.0%} of its votes, where it was {before:.0%}",
    "leniency": "it grades {after:+.2f} from the other judges, where it was {before:+.2f}",
    "failures": "{after:.0%} of its seats fail, where it was {before:.0%}",
    "accuracy": "it is right on {after:.0%} of its ballots, where it was {before:.0%}",
    "served_model": "its endpoint serves {after}, where it was {before}",
    "model_id": "its model_id is {after}, where it was {before}, so its record was restarted",
    "prompt": "its prompt was edited, so its record was restarted",
    "rubric": "its record holds votes under an earlier rubric",
}
_NEW_PATTERN = (
    "it agrees with the other judges about as often ({after:.0%}), but with different ones or on other labels"
)
_NOTABLE_AGREEMENT = 0.05


def is_slight_agreement(drift: Drift) -> bool:
    """Return whether the drift is in which judges this one agrees with, while its rate of agreement barely moved."""
    return drift["signal"] == "agreement" and abs(float(drift["after"]) - float(drift["before"])) < _NOTABLE_AGREEMENT


def was_restarted(drift: Drift) -> bool:
    """Return whether the change has restarted the judge's record already, so that a fit would not blend two records."""
    return drift["signal"] in ("model_id", "prompt")


def describe(drift: Drift) -> str:
    """Return a sentence that says which judge has changed, since when, and how."""
    start = drift["since"] and f"{drift['since'][:16].replace('T', ' ')} UTC"
    if drift["row"]:
        start = f"row {drift['row']:,}" + (f" ({start})" if start else "")
    since = f" since {start}" if start else ""
    change = _NEW_PATTERN if is_slight_agreement(drift) else _CHANGES[drift["signal"]]
    criterion = f" for {drift['criterion']!r}" if drift["criterion"] else ""
    return f"{drift['voter']} has changed{since}: {change.format_map(drift)}{criterion}."
