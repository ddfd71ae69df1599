"""Items as a reader sees them: the text, each judge's vote and reason, and the outcome, side by side."""

from collections.abc import Iterator

from jurybox.core.formats.strict_json import written
from jurybox.core.items import ListedItem
from jurybox.core.tasks.task import SHOWN_BY_DEFAULT
from jurybox.view.elements import ItemCard, ItemCards, JudgeSaid, PersonSaid, Section
from jurybox.view.parts import ReportParts

_MOST_TEXTS = 12
_MOST_JUDGES = 25


def worst(parts: ReportParts) -> Iterator[Section]:
    """Yield the worst of the mistaken and the disputed items, where the report was given them."""
    if parts.worst_items:
        caption = "The items that the vote got wrong come first. The items on which the judges disagree follow."
        yield Section("items", "The worst items", [ItemCards(list(map(card_of, parts.worst_items)))], caption)


def card_of(item: ListedItem, first_judge: str | None = None) -> ItemCard:
    """Return an item's card. `first_judge` is listed first, and then the other judges that were wrong."""
    order = [name for name in SHOWN_BY_DEFAULT if name in item.text] + list(item.text)
    texts = {name: written(item.text[name]) for name in order if item.text[name] not in (None, "")}
    voters = sorted(item.votes, key=lambda voter: (voter != first_judge, voter not in item.wrong_judges))
    judges = [
        JudgeSaid(voter, _spelt(item.votes[voter]), item.reasons.get(voter, ""), voter in item.wrong_judges)
        for voter in voters[:_MOST_JUDGES]
    ]
    shown, columns = dict(list(texts.items())[:_MOST_TEXTS]), item.columns
    people = [PersonSaid(name, _spelt(said), item.comments.get(name, "")) for name, said in item.annotations.items()]
    decision, outcome = _spelt(columns.decision), _spelt(columns.gold)
    return ItemCard(columns, shown, judges, len(voters) - len(judges), decision, outcome, people)


def _spelt(vote: str | float | None) -> str | None:
    """Return a vote, a decision or an outcome as the text that an item's card shows.

    A label and None are returned unchanged. A number is rounded to two decimals and written without trailing zeros, so
    3.14159 becomes "3.14" and 4.0 becomes "4".
    """
    return vote if vote is None or isinstance(vote, str) else f"{round(vote, 2):g}"
