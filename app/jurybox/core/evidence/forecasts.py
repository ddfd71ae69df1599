"""Tells a claim about what will happen from one about what did."""

import re

_EXPECTATION = r"(?:expect|forecast|project|predict|anticipat|outlook|guidance|plann)"
# "Sales beat forecasts", "higher than expected" and "twice as likely to" all report what happened.
_HINDSIGHT = re.compile(
    rf"\b(?:than|as|what|beat(?:ing|s)?|miss\w*|exceed\w*|topp\w+|above|below|ahead of|short of|line with|met"
    rf"|against|versus|despite|compared (?:to|with)) (?:[\w'.%$]+ ){{0,3}}?{_EXPECTATION}\w*|-than-\w+"
    r"|\b(?:as|more|less|most|least|were|was) likely to|\b(?:was|were) (?:set|due) to"
    r"|\b(?:may|could|might|should) have",
    re.IGNORECASE,
)
_CHANGE = r"(?:reach|rise|fall|grow|hit|double|triple|halve|exceed|top|increase|decline|drop|climb|open|be|become|cost)"
_FORESIGHT = re.compile(
    r"(?<!\bthe )(?<!\bher )(?<!\bhis )(?<!political )\b(?-i:will)\b|\w'll\b|预计|預計|将于|見込み|予測|전망"
    r"|\b(?:won't|shall|(?:is|are|'s|'re) going to|forecast(?:s|ed|ing)?|expect(?:s|ed|ing)?|predict(?:s|ed|ions?)?"
    r"|projected|projections?|projects (?:that|an?|growth|\W?\d+)|anticipate[sd]?|outlook|guidance"
    r"|(?:plans?|aims?|intends?|hopes?|pledged|set|poised|scheduled|slated|likely|on track|on course) to"
    rf"|(?:could|(?-i:may)|might|should|would|(?:due|estimated|seen) to) {_CHANGE}"
    r"|(?:planned|scheduled|slated|due) (?:for|in)"
    r"|(?:targets|is targeting|aims for) \W?\d+|voraussichtlich|devrait|devraient|se prevé|ожидается)\b",
    re.IGNORECASE,
)
_PAST = re.compile(r"\b(?:\w{3,}ed|was|were|had|rose|fell|grew|hit|sold|made|won|lost|took|saw|spent)\b")
_NEXT_CLAUSE = re.compile(r"[;.] |,? (?:and|but|which|while|though|although) ")


def is_prediction(text: str, dated_until: int) -> bool:
    """Return whether a claim's text, as `tidy` returns it, predicts something rather than reporting it.

    `dated_until` is the position at which the text's last date ends. "Sales rose in 2024, and should rise again" is
    about 2024: its prediction has no part in that period.
    """
    if (later := _NEXT_CLAUSE.search(text, dated_until)) and _PAST.search(text, 0, dated_until):
        text = text[: later.start()]
    return bool(_FORESIGHT.search(_HINDSIGHT.sub("", text)))
