"""Which columns of a wide table are judges. Where heading and values leave a doubt, the caller is asked."""

from string import digits

from jurybox.core.errors import InvalidInput, Suggestion, quote
from jurybox.core.formats.csv_table import heading_words, is_index_heading
from jurybox.core.formats.literals import read_literal
from jurybox.core.formats.recorded.building import DETAILS
from jurybox.core.formats.recorded.tables import headings
from jurybox.core.formats.recorded.tables.columns import TableColumns
from jurybox.core.formats.recorded.tables.declarations import DeclaredAnswers
from jurybox.core.formats.recorded.tables.resemblance import (
    ColumnValues,
    PooledValues,
    Resemblance,
    largest_group,
    unrelated,
)
from jurybox.core.formats.recorded.tables.wide import with_distinct_items
from jurybox.core.formats.shapes import NUMBERS, Shape
from jurybox.core.voting.names import listed

_FLAGS_AND_NUMBERS = NUMBERS | {Shape.BOOLEAN}


def claim_wide(columns: TableColumns) -> None:
    """Give every column its role, or raise InvalidInput with the option that would."""
    options, roles = columns.options, columns.roles
    columns.claim("item", headings.ITEM + headings.OTHER_ITEM)
    columns.claim("gold", headings.GOLD + headings.VOTE_OR_GOLD)
    for role in ("candidates", *DETAILS):
        columns.claim(role, [role])
    for at in columns.find(headings.NESTED):
        if (cells := columns.values(at).values()) and all(read_literal(cell) is not None for cell in cells):
            columns.claim(columns.keys[at], [columns.keys[at]])
    if options.voters or roles.keys() & {"votes", "samples"}:
        return
    if not roles.keys() & {"item", "gold"}:
        message = "Expected a header: 'item', 'voter' and 'vote', or else 'item' or 'gold' and a column for each voter."
        raise columns.refusal(
            message,
            columns.suggest_roles("With a row for each vote", item=None, voter=None, vote=None),
            Suggestion.of("With a column for each voter", voters="NAME,NAME"),
        )
    list(with_distinct_items(columns.sample, columns))  # A long file with unknown headings shows itself so.
    _Judges(columns).choose()


class _Judges:
    def __init__(self, columns: TableColumns) -> None:
        self._columns = columns
        self._open = [at for at in columns.free() if not self._is_described(at)]
        self._declared = DeclaredAnswers(columns)
        self._values = {at: self._values_of(at) for at in self._open}
        self._words = {at: heading_words(columns.headings[at]) for at in self._open}
        self._stems = {tuple(words) for words in self._words.values()}
        gold = self._values_of(columns.roles["gold"]) if "gold" in columns.roles else None
        self._gold = gold if gold and gold.by_line else None
        self._filled = [at for at in self._open if self._values[at].by_line]
        self._plain = [at for at in self._filled if not self._is_suspect(at)] or self._filled
        self._group, self._vocabulary = largest_group({at: self._values[at] for at in self._plain}, self._gold)
        self._is_declared = any(map(self._declared.fit, self._plain))
        self._is_free_text = sum(self._values[at].is_free_text for at in self._plain) > 1

    def choose(self) -> None:
        columns = self._columns
        found = {at: self._evidence(at, self._values[at]) for at in self._filled}
        for at in columns.find(["response"]):
            if found.get(at) is Resemblance.NONE and len(found) > 1:  # It is the text that was judged.
                self._open.remove(at)
                del found[at]
        if doubtful := [at for at, evidence in found.items() if self._is_doubtful(at, evidence)]:
            raise self._question(doubtful, found)
        with_gold = {columns.roles["gold"]: self._gold} if self._gold else {}
        found |= dict.fromkeys(unrelated({at: self._values[at] for at in found} | with_gold), Resemblance.WEAK)
        for at in self._open:
            self._seat(at, found.get(at))
        if not columns.judges:
            raise columns.refusal("The header names no voter.")
        columns.judges.sort()

    def _values_of(self, at: int) -> ColumnValues:
        return ColumnValues(self._columns.values(at), self._declared.labels_in(at))

    def _evidence(self, at: int, values: ColumnValues) -> Resemblance:
        """How far the values show the column to be a judge's."""
        if values.counts_up and len(self._filled) > 1 and self._others(at).agreement(values) <= 1 / 2:
            return Resemblance.NONE
        if self._is_declared:
            return Resemblance.STRONG if self._declared.fit(at) else Resemblance.NONE
        if values.shapes == {Shape.LIST}:
            return Resemblance.NONE
        may_be_apart = (
            (self._is_free_text and values.is_small)
            or (self._is_numbered_like_a_judge(at) and self._vocabulary.has_shapes_of(values))
            or self._vocabulary.may_be_by_chance_apart(values)
        )
        return self._group.get(at) or self._vocabulary.evidence(values) or Resemblance(may_be_apart)

    def _is_described(self, at: int) -> bool:
        """Whether the heading is enough to keep the column as metadata."""
        columns = self._columns
        if is_index_heading(columns.headings[at]):
            return all(cell.isdigit() for cell in columns.values(at).values()) and at < 2
        if columns.keys[at] == "response":
            return Shape.PROSE in ColumnValues(columns.values(at)).shapes
        return columns.keys[at] in headings.NEVER_JUDGES

    def _is_suspect(self, at: int) -> bool:
        words = self._words[at]
        is_beside_its_judge = words[-1:] == ["score"] and tuple(words[:-1]) in self._stems
        return self._is_derived(at) or headings.suggests_measure(words) or is_beside_its_judge

    def _is_derived(self, at: int) -> bool:
        if self._words[at] == ["y"] and self._stems & {("x",), ("z",)}:
            return False
        return self._may_be_gold(at) or headings.suggests_summary(self._words[at])

    def _may_be_gold(self, at: int) -> bool:
        """`human_label` may be, beside `m1` and `m2`. Beside `m1_label` it is named as a judge is."""
        words = self._words[at]
        stands_out = len(words) > 1 and sum(stem[-1:] == (words[-1],) for stem in self._stems) == 1
        return headings.suggests_outcome(words) or (stands_out and self._is_only_person(at))

    def _is_only_person(self, at: int) -> bool:
        words = self._words[at]
        is_alone = headings.suggests_person(words) and sum(stem[:1] == (words[0],) for stem in self._stems) == 1
        return is_alone and "gold" not in self._columns.roles

    def _is_numbered_like_a_judge(self, at: int) -> bool:
        """As `rater 3` is like `rater 1`."""
        keys = self._columns.keys
        stem = keys[at].rstrip(digits)
        return stem != keys[at] and any(keys[judge].rstrip(digits) == stem for judge in self._group)

    def _is_doubtful(self, at: int, evidence: Resemblance) -> bool:
        """A judge may be called `cost` if it says `approve`, but numbers under that heading could be anything."""
        if at in self._plain or not evidence:
            return not evidence
        return self._is_derived(at) or evidence < Resemblance.STRONG or self._values[at].shapes <= _FLAGS_AND_NUMBERS

    def _others(self, at: int) -> PooledValues:
        others = [self._values[other] for other in self._plain[:20] if other != at]
        return PooledValues([*others, self._gold] if self._gold else others)

    def _seat(self, at: int, evidence: Resemblance | None) -> None:
        """With no evidence, the column has no value: its judge failed, or was never asked."""
        columns = self._columns
        if evidence is None and self._is_suspect(at):
            return
        columns.judges.append(at)
        if self._is_only_person(at):
            doubt = f"{quote(columns.headings[at])} was read as a judge."
            columns.notes.warn(doubt, suggest=columns.suggest_roles("If it holds outcomes", gold=at))
        elif evidence is Resemblance.WEAK or (evidence is None and any(cells[at] for _, cells in columns.sample)):
            doubt = (
                f"{quote(columns.headings[at])} was read as a judge, though it has little in common with the others."
            )
            columns.notes.warn(doubt, suggest=columns.suggest_ignoring("If it is none", [at]))

    def _question(self, doubtful: list[int], found: dict[int, Resemblance]) -> InvalidInput:
        columns = self._columns
        outcomes = [at for at in doubtful if found[at] and self._may_be_gold(at)]
        as_judges = columns.suggest_voters("To read all as judges", self._open)
        if outcomes:
            return columns.refusal(
                f"The column {quote(columns.headings[outcomes[0]])} could be the outcomes or a judge.",
                columns.suggest_roles("To read it as outcomes", gold=outcomes[0]),
                columns.suggest_ignoring("To keep it as metadata", outcomes[:1]),
                as_judges,
            )
        line, cell = next(iter(columns.values(doubtful[0]).items()))
        names = listed([columns.headings[at] for at in doubtful])
        doubt = f"The columns {names} may hold no votes" if doubtful[1:] else f"The column {names} may hold no votes"
        choices = [columns.suggest_ignoring("To keep that as metadata", doubtful), as_judges]
        if len(self._open) == 2 and (voters := columns.find(headings.VOTER)):
            vote = next(at for at in self._open if at != voters[0])
            choices.insert(0, columns.suggest_roles("With a row for each vote", voter=voters[0], vote=vote))
        return columns.refusal(f"{doubt}: line {line} has {quote(cell)}.", *choices)
