"""Tells a later time that a claim only names from the time of what it reports.

"The 2024 budget was approved in May 2023" is about May 2023, and a source of June 2023 can vouch for it.
"""

import re

from jurybox.core.evidence.mentions import Mention
from jurybox.core.evidence.spans import DateSpan
from jurybox.core.evidence.years import CONTEXT

# Acts that settle something about a later time.
_DECIDING = re.compile(
    r"(?:approv|sign|adopt|pass|agre|announc|award|ratifi|enact|vot|decid|pledg|promis|committ|unveil|present|propos"
    r"|submitt|publish|releas|launch|introduc|order|book|schedul|postpon|delay|extend|renew|grant|issu|select|nam|pick"
    r"|elect|appoint|nominat|qualifi|allocat|authori[sz]|confirm|reject|cancell?|draft|tabl|secur|finali[sz]|reveal"
    r"|licen[sc]|leas|contract|resolv|endors|fund|bann|mov|push|declar|negotiat)ed|set|won|chose|chosen|struck|began"
)
_PAST = re.compile(
    r"(?<!\bthe )(?<!\ban )(?<!\ba )(?<!\bits )\b(?:[a-z]{2,}[a-df-z]ed|agreed|set|won|chosen?|struck|began|ran"
    r"|rose|fell|grew|hit|sold|made|lost|took|saw|spent|cost|drew|came|went|held|built|paid|beat|overspent"
    r"|had(?! been))\b"
    r"|\b(?:was|were)(?! (?:\w+ly |first |not )?(?:\w+ed|set|won|chosen|struck)\b)\b"
)
_DATES_AN_EVENT = re.compile(r"\b(?:in|on|during|as of|signed|dated|issued) (?:the )?$", re.IGNORECASE)
_STILL_TO_COME = re.compile(
    r"\b(?:(?:runs?|running|lasts?|lasting|valid|extends?|applies|in force|in effect) (?:until|till|through|to|from)"
    r"|(?:expir|matur|end|start|begin|beginn|open|clos|laps)(?:e?s|e|ing) (?:in|on|at)"
    r"|tak(?:es|ing) effect (?:in|on|from)"
    r"|effective(?: from| in| on)?|(?:due|payable|delivery|completion) (?:in|on|by)"
    r"|(?:to|would|will) [a-z]+ (?:[a-z]+ ){0,3}(?:in|on)|to be [a-z]+ (?:from|by))"
    r" (?:the )?(?:end of )?$"
)
_CONTINUES_A_RANGE = re.compile(r"\d,? (?:and|or|to|-) $|\d, $")
_NAMES_A_PLAN = re.compile(
    r" (?:[\w-]+ ){0,2}(?:budget|plan|target|goal|programme|program|strategy|schedule|calendar|bid|quota|model)s?\b",
    re.IGNORECASE,
)
_SECOND_SUBJECT = re.compile(
    r";|\b(?:and|but|then|while|after|before|since|than|as(?! of)|from|until|through|record|those|that of|levels?|twice"
    r"|(?:exceed|surpass|top|match|doubl|tripl|out|trail|eclips|dwarf|mirror|repeat|equal)\w*ed|beat|broke)\b",
    re.IGNORECASE,
)


def without_horizons(mentions: list[Mention], text: str) -> list[Mention]:
    """Return a claim's dates without its *horizons*: later times that only name a plan, a deadline or a term's end.

    A time is later if it ends after the event that the claim reports.
    """
    leads = {mention: text[max(0, mention.start - CONTEXT) : mention.start] for mention in mentions}
    events = {each for each, lead in leads.items() if _DATES_AN_EVENT.search(lead) and not _STILL_TO_COME.search(lead)}
    if not events:
        return mentions
    happened = max(event.span.earliest_end for event in events)
    verbs = _PAST.findall(text)
    only_decides = bool(verbs) and all(map(_DECIDING.fullmatch, verbs))
    # What happened in one month, with nothing joined or compared to it, cannot report on a later year.
    is_one_event = (
        len(events) == len(mentions) - 1 == 1
        and all(event.span != DateSpan.of_months(event.span.first.year) for event in events)
        and not {"was", "were"}.intersection(verbs)
        and len(verbs) <= 1
        and not _SECOND_SUBJECT.search(text)
    )

    def is_horizon(mention: Mention) -> bool:
        """Return whether a date comes after the claim's own event and is only named, rather than reported on."""
        if mention.span.earliest_end <= happened or _CONTINUES_A_RANGE.search(leads[mention]):
            return False
        names_a_plan = len(verbs) == 1 and verbs[0] not in ("was", "were") and _NAMES_A_PLAN.match(text, mention.end)
        return only_decides or is_one_event or bool(names_a_plan or _STILL_TO_COME.search(leads[mention]))

    return [mention for mention in mentions if not is_horizon(mention)]
