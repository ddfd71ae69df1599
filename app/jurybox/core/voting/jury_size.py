"""The number of jurors that a yes-or-no question is worth, by Condorcet's jury theorem and its known limits."""

from collections.abc import Iterator
from decimal import Context, Decimal, localcontext
from itertools import accumulate
from typing import Annotated, Self

from pydantic import Field, PlainValidator, model_validator
from typing_extensions import TypedDict

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.voting.exact import MOST_DIGITS, read_number
from jurybox.core.voting.validation import StrictModel, validate

LARGEST = 10_001
_SIZES = range(1, LARGEST + 1, 2)
_SHORTEST_CURVE = 25
_MOST_COST = 10**18
# Decimals, so that three jurors at 0.6 reach a target of exactly 0.648, and the gains of a large jury never underflow.
_ARITHMETIC = Context(prec=MOST_DIGITS + 20, Emin=-(10**8))


def _decimal_between(least: int, most: int) -> PlainValidator:
    """Return a pydantic validator that reads a number from `least` to `most` as an exact Decimal."""

    def read(value: object) -> Decimal:
        """Return a number as an exact Decimal, or raise InvalidInput if it is out of range."""
        if not least <= (number := read_number(value)) <= most:
            raise InvalidInput.at((), f"The number must be from {least} to {most:,}, not {quote(number)}.")
        return Decimal(str(number))

    return PlainValidator(read, json_schema_input_type=Annotated[float, Field(ge=least, le=most)])


Rate = Annotated[Decimal, _decimal_between(0, 1)]
Correlation = Annotated[Decimal, _decimal_between(-1, 1)]
Cost = Annotated[Decimal, _decimal_between(0, _MOST_COST)]


class JurySizeRequest(StrictModel):
    """The jurors' accuracy, correlation and costs, with the size or the target accuracy to assess."""

    accuracy: Rate = Field(
        description="How often a single juror is right. If you give `hard_share`, this is the accuracy on the easy "
        "questions."
    )
    size: int | None = Field(
        default=None, ge=1, le=LARGEST, description="The number of jurors in the jury that you want to assess."
    )
    correlation: Correlation | None = Field(default=None, description="The mean correlation of two jurors' errors.")
    target: Rate | None = Field(default=None, description="The accuracy that you want the majority to reach.")
    cost_per_vote: Cost | None = Field(
        default=None, description="The price of one vote, in the same unit as `cost_per_error`."
    )
    cost_per_error: Cost | None = Field(default=None, description="The loss from one wrong verdict.")
    hard_share: Rate | None = Field(default=None, description="The share of questions that are hard for every juror.")
    hard_accuracy: Rate | None = Field(default=None, description="How often one juror is right on hard questions.")

    @model_validator(mode="after")
    def _check_consistency(self) -> Self:
        """Refuse a field that lacks its partner field, or a correlation that is impossible for so many jurors."""
        for pair in ("cost_per_vote", "cost_per_error"), ("hard_share", "hard_accuracy"):
            for given, needed in pair, pair[::-1]:
                if getattr(self, given) is not None and getattr(self, needed) is None:
                    raise InvalidInput.at((needed,), f"The field {quote(needed)} is required with {quote(given)}.")
        if self.size and self.correlation is not None and _effective_size(self.size, self.correlation) is None:
            message = f"Among {self.size:,} jurors the mean correlation must be above -1/{self.size - 1}."
            raise InvalidInput.at(("correlation",), message)
        return self


class CurvePoint(TypedDict):
    """The accuracy, effective size and expected cost of a jury of one size."""

    size: int
    majority_accuracy: float
    effective_size: float | None
    expected_cost: Annotated[float | None, Field(description="The cost of votes and errors, per question.")]


class JurySize(TypedDict):
    """The accuracy of a jury, and the sizes worth choosing.

    A figure is null where its inputs were not given, or where `notes` says that there is none.
    """

    majority_accuracy: Annotated[
        float | None,
        Field(
            description="How often the majority of `size` independent jurors is right. An even split counts as half "
            "right."
        ),
    ]
    effective_size: Annotated[
        float | None, Field(description="How many independent jurors a jury of `size` is worth, given `correlation`.")
    ]
    size_for_target: Annotated[int | None, Field(description="The size of the smallest jury that reaches `target`.")]
    cheapest_size: Annotated[int | None, Field(description="The size with the lowest total cost of votes and errors.")]
    best_size: Annotated[
        int | None, Field(description="The size at which the majority is most accurate, given `hard_share`.")
    ]
    curve: Annotated[
        list[CurvePoint],
        Field(
            description="The figures for every odd size up to the largest size in this reply, and at least up to 25."
        ),
    ]
    notes: list[str]


def size_jury(data: object) -> JurySize:
    """Work out a jury's accuracy and best sizes from a `JurySizeRequest` as plain JSON data, or raise InvalidInput."""
    with localcontext(_ARITHMETIC):
        return _size_jury(validate(JurySizeRequest, data))


def _size_jury(request: JurySizeRequest) -> JurySize:
    """Compute the majority's accuracy at every odd size, and from that curve the sizes that the request asks for."""
    steps = list(_accuracy_gains(request.accuracy))
    if request.hard_share is not None and request.hard_accuracy is not None:
        hard_steps = zip(steps, _accuracy_gains(request.hard_accuracy), strict=True)
        steps = [easy * (1 - request.hard_share) + hard * request.hard_share for easy, hard in hard_steps]
    accuracies = list(accumulate(steps))
    for_target = None if request.target is None else _first_to_reach(request.target, accuracies)
    best = _cheapest_size(steps, Decimal(0), Decimal(1))
    peak = None if request.hard_share is None or best == LARGEST else best
    cheapest = None
    if request.cost_per_vote is not None and request.cost_per_error is not None:
        cheapest = _cheapest_size(steps, request.cost_per_vote, request.cost_per_error)

    def point(size: int) -> CurvePoint:
        """Return the accuracy, effective size and expected cost of a jury of this size, odd or even."""
        # An even jury's last vote makes as many ties out of wins as out of losses, so it adds nothing.
        return _point(request, size, accuracies[(size - 1) // 2])

    asked = point(request.size) if request.size else None
    longest = max(filter(None, [_SHORTEST_CURVE, request.size, for_target, cheapest, peak]))
    return JurySize(
        majority_accuracy=asked["majority_accuracy"] if asked else None,
        effective_size=asked["effective_size"] if asked else None,
        size_for_target=for_target,
        cheapest_size=cheapest,
        best_size=peak,
        curve=[point(size) for size in range(1, longest + 1, 2)],
        notes=list(_notes(request, for_target, cheapest, best)),
    )


def _accuracy_gains(right: Decimal) -> Iterator[Decimal]:
    """Yield one juror's accuracy, and then what each further two jurors add to the accuracy of the majority.

    With p = `right` and q = 1 − p, two more matter only where 2k + 1 jurors were one vote apart, which adds C(2k + 1,
    k) (pq)^(k + 1) (p − q).
    """
    yield right
    split = right * (1 - right)
    gain = split * (2 * right - 1)
    for k in range(len(_SIZES) - 1):
        yield gain
        gain = gain * split * (4 * k + 6) / (k + 2)


def _first_to_reach(target: Decimal, accuracies: list[Decimal]) -> int | None:
    """Return the smallest odd size of jury whose accuracy reaches the target, or None if none does."""
    # Fallible jurors never reach certainty, though their rounded accuracy does.
    reachable = accuracies[:1] if target == 1 else accuracies
    return next((size for size, accuracy in zip(_SIZES, reachable, strict=False) if accuracy >= target), None)


def _cheapest_size(steps: list[Decimal], cost_per_vote: Decimal, cost_per_error: Decimal) -> int:
    """Return the smallest size of jury at which the cost of votes plus the expected cost of errors is least.

    `steps` are the gains from `_accuracy_gains`. Savings are summed afresh from each best size, so that no tiny one is
    lost.
    """
    best, saving = 1, Decimal(0)
    for size, gain in zip(_SIZES[1:], steps[1:], strict=True):
        saving += gain * cost_per_error - 2 * cost_per_vote
        if saving > 0:
            best, saving = size, Decimal(0)
    return best


def _effective_size(size: int, correlation: Decimal) -> float | None:
    """Return how many independent jurors n correlated ones are worth: n / (1 + (n − 1) ρ), by Kish's design effect.

    Return None where the correlation is more negative than is possible among so many jurors.
    """
    inflation = 1 + (size - 1) * correlation
    return float(size / inflation) if inflation > 0 else None


def _point(request: JurySizeRequest, size: int, accuracy: Decimal) -> CurvePoint:
    """Return the point of the curve for one size of jury, adding its effective size and cost where they apply."""
    accuracy = min(max(accuracy, Decimal(0)), Decimal(1))
    cost = None
    if request.cost_per_vote is not None and request.cost_per_error is not None:
        cost = float(size * request.cost_per_vote + (1 - accuracy) * request.cost_per_error)
    effective = None if request.correlation is None else _effective_size(size, request.correlation)
    return CurvePoint(size=size, majority_accuracy=float(accuracy), effective_size=effective, expected_cost=cost)


def _notes(request: JurySizeRequest, for_target: int | None, cheapest: int | None, best: int) -> Iterator[str]:
    """Yield sentences that explain why a figure is missing, and where the figures' assumptions fail."""
    if best == 1:
        yield f"No jury of up to {LARGEST:,} such jurors is more accurate than one of them alone."
    if best == LARGEST and request.hard_share is not None:
        yield f"Accuracy has no peak: it is still rising at {LARGEST:,} jurors."
    if request.target is not None and for_target is None:
        yield f"No jury of up to {LARGEST:,} reaches the target."
    if cheapest == LARGEST:
        yield f"No jury above {LARGEST:,} was tried, and one might be cheaper."
    if request.size and request.size % 2 == 0:
        yield f"An even jury is no more accurate than the odd one below it, here {request.size - 1:,}."
    if request.correlation is not None and request.correlation > 0:
        yield (
            "Accuracies and proposed sizes assume independent jurors. At this correlation, no jury is worth more than "
            f"{1 / request.correlation:.3g} of those."
        )
