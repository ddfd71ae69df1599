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
