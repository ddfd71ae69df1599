"""A panel's task: the instructions, rubrics and allowed answers that its judges and labellers share."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, WithJsonSchema, model_validator

from jurybox.core.errors import InvalidInput, quote
from jurybox.core.tasks.vocabulary import label_keys
from jurybox.core.tasks.yaml_text import read_yaml
from jurybox.core.voting.limits import DEFAULT_LIMITS
from jurybox.core.voting.names import fold
from jurybox.core.voting.reading.text import as_text
from jurybox.core.voting.scale import Scale
from jurybox.core.voting.validation import StrictModel, validate

SHOWN_BY_DEFAULT = ("question", "prompt", "context", "text", "options", "reference", "response")
"""The metadata keys that judges and labellers see, where a task has no `show`."""

ChosenBy = Literal["random", "outcome"]
"""What a caller may say of how the labelled items were chosen."""
CHOSEN_BY = (
    "How the labelled items were chosen: at `random`, or by their `outcome`, as fifty good and fifty bad examples are. "
    "Estimates and certificates need to know."
)

_MOST_NAMES = 200

_Name = Annotated[str, Field(pattern=r"\S", max_length=DEFAULT_LIMITS.name_length)]
_Word = Annotated[_Name, BeforeValidator(as_text), WithJsonSchema({"type": ["string", "number", "boolean"]})]
_Words = Annotated[list[_Word], Field(max_length=_MOST_NAMES)]
_Text = Annotated[str, Field(max_length=DEFAULT_LIMITS.text_length)]


class Criterion(StrictModel):
    """One quality to judge, and the answers that are allowed for it."""

    rubric: _Text | None = Field(default=None, description="How to decide, in words for a judge or a person.")
    labels: Annotated[_Words, Field(min_length=2)] | None = Field(
        default=None, description="The allowed answers, best first."
    )
    aliases: dict[_Name, _Words] | None = Field(
        default=None, description='Other words for each label, such as `{"pass": ["ok", "true"]}`.'
    )
    scale: Scale | None = Field(default=None, description="`[low, high]`, for grades. Higher is better.")

    @model_validator(mode="after")
    def _check_answers(self) -> Self:
        """Refuse a criterion in which one word could mean two things."""
        labels, aliases = self.labels or [], self.aliases or {}
        if labels and self.scale:
            raise InvalidInput.at(("scale",), "A criterion has labels or a scale, not both.")
        for label in aliases:
            if label not in labels:
                raise InvalidInput.at(("aliases", label), f"{quote(label)} is not one of the `labels`.")
        keys = label_keys(labels)
        if repeated := [label for at, label in enumerate(labels) if keys[at] in keys[:at]]:
            raise InvalidInput.at(("labels",), f"{quote(repeated[0])} is another spelling of an earlier label.")
        meanings = {label_keys([label])[0]: label for label in labels}
        for label, words in aliases.items():
            for word in words:
                if (other := meanings.setdefault(label_keys([word])[0], label)) != label:
                    message = f"{quote(word)} cannot mean both {quote(other)} and {quote(label)}."
                    raise InvalidInput.at(("aliases", label), message)
        return self


class Task(Criterion):
    """What a panel decides. A task with one criterion may give its rubric and answers at the top."""

    instructions: _Text | None = Field(default=None, description="What judges and labellers are asked to do.")
    show: Annotated[list[_Name], Field(min_length=1, max_length=_MOST_NAMES)] | None = Field(
        default=None,
        description="The metadata keys that judges and labellers see. By default, whichever of "
        f"{', '.join(f'`{key}`' for key in SHOWN_BY_DEFAULT)} the item has.",
    )
    criteria: Annotated[dict[_Name, Criterion], Field(min_length=1, max_length=_MOST_NAMES)] | None = Field(
        default=None, description="Each quality to judge, by its name."
    )
    chosen_by: ChosenBy | None = Field(
        default=None, description=f"{CHOSEN_BY} It covers the panel's outcomes that do not say, except escalations'."
    )

    @model_validator(mode="after")
    def _check_criteria(self) -> Self:
        """Refuse answers that are given both at the top and under `criteria`, and a criterion that is named twice."""
        if not self.criteria:
            return self
        for name in Criterion.model_fields:
            if getattr(self, name) is not None:
                raise InvalidInput.at((name,), f"The task has `criteria`, so {quote(name)} belongs under one of them.")
        if len(set(map(fold, self.criteria))) < len(self.criteria):
            raise InvalidInput.at(("criteria",), "Two criteria have names that differ only in spelling.")
        return self

    def by_criterion(self) -> Mapping[str | None, Criterion]:
        """Return each criterion by its name. One that is given at the top of the task has the name None."""
        return dict(self.criteria.items()) if self.criteria else {None: self}

    def criterion(self, name: str | None) -> Criterion | None:
        """Return what the task says of an item that names this criterion, or None where the task does not cover it.

        A criterion at the top of the task covers every item. So does a task's only criterion, for items that name none.
        """
        if not self.criteria:
            return self
        if name is None:
            return next(iter(self.criteria.values())) if len(self.criteria) == 1 else None
        return self.criteria.get(name) or next((c for own, c in self.criteria.items() if fold(own) == fold(name)), None)

    def as_data(self) -> dict[str, Any]:
        """Return the task as plain data that `read_task` reads back, without the fields that were not given."""
        data = self.model_dump(exclude_none=True)
        return {name: data.pop(name) for name in ("instructions", "show") if name in data} | data


def read_task(source: str | bytes | Mapping[str, Any] | Task) -> Task:
    """Read a task from YAML or JSON text, or from a dict. InvalidInput says what is wrong with it."""
    if isinstance(source, Task):
        return source
    return validate(Task, read_yaml(source, numbers_under="scale") if isinstance(source, str | bytes) else source)
