"""Catches a fact-checker that calls a claim contradicted and then quotes the sources as agreeing with it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jurybox.core.evidence.mentions import Mention, blanked, find_mentions, tidy
from jurybox.core.evidence.months import MONTH
from jurybox.core.evidence.polarity import polarity_of
from jurybox.core.evidence.quantities import StatedQuantity, find_quantities, with_digits, with_whole_ranges

_WINDOW = 60
_HEDGE = r"(?:the |a |about |around |roughly )?"
_CLAIMANT = r"(?:(?<!sources )claim(?:s|ed|'s)?|answer|text|response|ai)"
_DISOWNED_BEFORE = re.compile(
    r"(?:\b(?:not|never|rather than|instead of|versus|vs\.?|(?:up|down) from|no (?:\w+ ){1,3}|(?:not|n't) (?:\w+ ){1,2}"
    rf"|{_CLAIMANT}:?(?: (?:says|said|states|gives|has|is|was|of|figure(?: of)?))?)|n't) ?{_HEDGE}$",
    re.IGNORECASE,
)
_DISOWNED_AFTER = re.compile(
    r"(?: [a-z]+)?? \(?(?:(?:as |was )?claimed|in the claim|should (?:be|read)|(?:is|was) (?:wrong|incorrect|not|too"
    r"|an? (?:over|under)\w+|the (?:target|forecast))|overstates|understates|->|→)",
    re.IGNORECASE,
)
_OPPOSED = re.compile(r" (?:vs|versus)\b", re.IGNORECASE)
_ATTRIBUTED = re.compile(rf"\b(?:sources?|say|says|reports?|shows?|actual):? {_HEDGE}$", re.IGNORECASE)
_BOUND = re.compile(
    r"\b(?:(?P<above>(?:more|higher) than|above|over|at least)|(?:less|fewer|lower) than|below|under|short of|at most)"
    rf" {_HEDGE}$",
    re.IGNORECASE,
)
# Counts of sources, references to them, ordinals and days of the month.
_NO_FIGURE = re.compile(
    r"\b\d+(?: of (?:the )?\d+)?(?= (?:\w+ )?sources?\b)|\bsources? #?\d\d?(?: and \d\d?)?(?= [a-z]+s?\b(?<!illion))"
    rf"|\[[\d, ]+\]|\b\d+(?:st|nd|rd|th)\b|\b(?-i:(?=[A-Z])){MONTH}\.? [0-3]?\d(?![\d%]|[.,]\d| ?[mb]illion)\b"
    rf"|(?<![\d.,])[0-3]?\d (?-i:(?=[A-Z])){MONTH}\b",
    re.IGNORECASE,
)
_IN_A_NAME = re.compile(r"(?<=\w )[A-Z][\w&]* \d{1,4}(?![\d%]|[.,]\d)(?= (?:\w+ed|was|is|has|had|rose|fell|sold)\b)")
_FAULTS_THE_DATE = re.compile(r"\W*(?:wrong )?(?:date|year|period|time|timing)\b", re.IGNORECASE)
_DATED = re.compile(r"(?: [a-z]+){0,2}? \(?(?:in|for|during) (?:the )?")
_LENGTH = re.compile(r"\d (?:km|(?:kilo)?met(?:re|er)s)\b")


class _Figure(NamedTuple):
    """An amount in a claim or a remark, with the text just before it and the position at which it ends."""

    quantity: StatedQuantity
    bound: int
    """1 after "more than", -1 after "less than", and otherwise 0."""
    before: str
    end: int


def remark_repeats_claim(claim: str, remark: str) -> bool:
    """Return whether the remark of a "Contradicted" verdict gives the claim's own figure as the true one.

    It does not where it only quotes the claim ("1.2M, not 1.49M"), reverses its direction, moves it to another period
    or corrects another of its figures. Dates are not figures.
    """
    direction = polarity_of(claim).direction
    if direction * polarity_of(remark).direction < 0:
        return False
    claim, remark = (with_whole_ranges(with_digits(tidy(text))) for text in (claim, remark))
    if _LENGTH.search(f"{claim} {remark}"):
        claim, remark = (re.sub(r"(?<=\d) m\b", " metres", text) for text in (claim, remark))
    period = find_mentions(claim)
    figures = list(_find_figures(claim, period))
    claimed = {figure.quantity for figure in figures}
    given = _asserted_quantities(remark, figures, period)
    if direction < 0:
        # "Fell 4%" is "-4%".
        claimed, given = ({each._replace(value=abs(each.value)) for each in side} for side in (claimed, given))
    unconfirmed, rivals = _unmatched(claimed, given), _unmatched(given, claimed)
    corrects_another = any(a.is_comparable(b) for a in _one_per_unit(unconfirmed) for b in _one_per_unit(rivals))
    return unconfirmed != claimed and not corrects_another


def _find_figures(text: str, dates: Sequence[Mention]) -> Iterator[_Figure]:
    """Yield the amounts in a text, leaving out the given dates, counts of sources, ordinals and digits in names."""
    undated = blanked(text, dates)
    for pattern in (_NO_FIGURE, _IN_A_NAME):
        undated = pattern.sub(lambda match: "_" * len(match[0]), undated)
    for quantity, match in find_quantities(undated):
        before = text[max(0, match.start() - _WINDOW) : match.start()]
        bound = _BOUND.search(before)
        yield _Figure(quantity, 0 if bound is None else 1 if bound["above"] else -1, before, match.end())


def _asserted_quantities(remark: str, claimed: Sequence[_Figure], period: Sequence[Mention]) -> set[StatedQuantity]:
    """Return the amounts that a fact-checker's remark gives as true of the claim's period."""
    # Against "2030 people", the 2030 of "sources say 2030" is no year.
    counts = {str(figure.quantity.value) for figure in claimed}
    dates = [date for date in find_mentions(remark) if date.is_plain or remark[date.start : date.end] not in counts]
    figures = list(_find_figures(remark, dates))
    spans, bounds = {mention.span for mention in period}, {figure.bound for figure in claimed} | {0}
    other_periods = {date.start for date in dates if spans and date.span not in spans}
    has_several = len({figure.quantity.value for figure in figures}) > 1
    date_matters = has_several or _FAULTS_THE_DATE.match(remark)

    def is_asserted(figure: _Figure) -> bool:
        """Return whether the remark gives a figure as true, and does not quote, deny or redate it."""
        dated = _DATED.match(remark, figure.end)
        return figure.bound in bounds and not (
            _DISOWNED_BEFORE.search(figure.before)
            or _DISOWNED_AFTER.match(remark, figure.end)
            or (has_several and _OPPOSED.match(remark, figure.end) and not _ATTRIBUTED.search(figure.before))
            or (date_matters and dated and dated.end() in other_periods)
        )

    return {figure.quantity for figure in figures if is_asserted(figure)}


def _unmatched(these: set[StatedQuantity], others: set[StatedQuantity]) -> set[StatedQuantity]:
    """Return the amounts in `these` for which `others` has none of equal value and a comparable unit."""
    units = {other.unit for other in others}
    return {
        quantity
        for quantity in these
        if not any((twin := quantity._replace(unit=unit)) in others and quantity.is_comparable(twin) for unit in units)
    }


def _one_per_unit(quantities: set[StatedQuantity]) -> list[StatedQuantity]:
    """Return one amount for each distinct unit among the quantities."""
    return list({quantity.unit: quantity for quantity in quantities}.values())
