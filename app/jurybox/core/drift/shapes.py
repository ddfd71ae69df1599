"""What is said of a judge that has changed."""

from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

Signal = Literal["agreement", "label_rate", "leniency", "failures", "accuracy", "served_model"]


class Drift(TypedDict):
    """One way in which one judge has changed."""

    voter: str
    signal: Annotated[Signal, Field(description="What changed. Only `accuracy` needs outcomes.")]
    since: Annotated[
        str | None, Field(description="When the change most likely began.", json_schema_extra={"format": "date-time"})
    ]
    before: Annotated[float | str, Field(description="A rate, a leniency in points of the scale, or a model's name.")]
    after: float | str
    label: Annotated[str | None, Field(description="For `label_rate`, the label whose rate this is.")]


_CHANGES: dict[Signal, str] = {
    "agreement": "it sides with the other judges differently, in {after:.0%} of votes where it was {before:.0%}",
    "label_rate": "it gives {label!r} in {after:.0%} of its votes, where it was {before:.0%}",
    "leniency": "it grades {after:+.2f} from the other judges, where it was {before:+.2f}",
    "failures": "{after:.0%} of its seats fail, where it was {before:.0%}",
    "accuracy": "it is right on {after:.0%} of its ballots, where it was {before:.0%}",
    "served_model": "its endpoint serves {after}, where it was {before}",
}


def describe(drift: Drift) -> str:
    """In a sentence."""
    since = f" since {drift['since'][:16].replace('T', ' ')} UTC" if drift["since"] else ""
    return f"{drift['voter']} has changed{since}: {_CHANGES[drift['signal']].format_map(drift)}."
