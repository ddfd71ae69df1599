"""Holds the one table of headings, which gives a column or a key its role in every format.

Headings are compared without their letter case and separators, so `Ground truth`, `groundTruth` and `ground_truth` are
one heading.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from jurybox.core.errors import InvalidInput, Suggestion, quote
from jurybox.core.formats.cells import ANNOTATIONS
from jurybox.core.formats.csv_table import heading_key, heading_words, is_index_heading
from jurybox.core.formats.options import ReadOptions
from jurybox.core.formats.recorded.building import DETAILS

_PEOPLE = ("voter", "worker", "annotator", "rater", "performer")
_PEOPLE_OR_JUDGES = ("judge", "grader", "scorer", "evaluator", "reviewer", "labeler", "labeller", "coder", "juror")
_SIDES = ("model", "system", "player", "candidate")

SURELY_VOTER = (*_PEOPLE, "voter_id", "worker_id")
"""The headings that make a table long by themselves. A wide table may well have one judge called `judge` or `model`."""
USUAL_VOTE = ("vote", "choice", "label", "answer", "verdict", "prediction", "response")
VOTE_OR_GOLD = ("label", "answer")
"""The headings of the vote in a long table, and of the outcome in a wide one."""
NESTED = ("votes", "samples", "swapped", "reasons", "lengths", "authors")
"""The roles whose value is an object or a list."""

HEADINGS: dict[str, tuple[str, ...]] = {
    "item": (
        *("item", "item_id", "task", "task_id", "question_id", "id"),
        *("sample_id", "example_id", "doc_id", "record_id", "instance_id", "qid", "uid", "uuid"),
    ),
    "gold": ("gold", "gold_label", "gold_answer", "truth", "ground_truth", "true_label", "correct_answer", "expected"),
    "voter": (
        *(
            who + suffix
            for who in (*_PEOPLE, *_PEOPLE_OR_JUDGES, "model", "user", "agent", "llm")
            for suffix in ("", "_id", "_name", "_model")
        ),
        *(f"{done}_by" for done in ("completed", "annotated", "labeled", "labelled", "rated", "judged", "graded")),
    ),
    "vote": (
        *USUAL_VOTE,
        *("predicted", "predicted_label", "pred", "decision", "judgement", "judgment", "annotation"),
        *("score", "rating", "grade", "output", "result", "value"),
    ),
    "reason": ("reason", "reasoning", "explanation", "rationale", "justification"),
    "first": ("first", "left", *(f"{side}_{end}" for side in _SIDES for end in ("a", "1", "left"))),
    "second": ("second", "right", *(f"{side}_{end}" for side in _SIDES for end in ("b", "2", "right"))),
    "winner": ("winner", "preference", "preferred"),
    **{role: (role,) for role in ("candidates", *NESTED, *DETAILS)},
}
"""The headings that give each role. Where a table has several of a role's headings, the first listed has the role."""

DESCRIPTIONS = (
    *sorted(ANNOTATIONS),
    *("question", "prompt", "input", "context", "text", "response", "source", "category", "subject", "difficulty"),
    *("split", "annotations"),
)
"""The headings of columns that are kept as metadata, and so are never taken for a wide table's judges."""

HEADER_WORDS = frozenset(
    {*HEADINGS["item"], *HEADINGS["gold"], *SURELY_VOTER, *USUAL_VOTE}
    | {"judge", "model", "topic", "candidates", "swapped", "winner"}
)
"""The headings that tell a table's header from a title above it."""

_ID_WORDS = ("id", "uid", "uuid")
_OUTCOMES = frozenset(
    {"outcome", "target", "reference", "actual", "solution", "key", "class", "y", "correct", "ideal", *VOTE_OR_GOLD}
)
_OUTCOME_WORDS = frozenset({"outcome", "gold", "golden", "truth", "true", "gt", "expected"})
_SUMMARIES = frozenset({"winner", "result", "final", "mean", "average", "avg", "median", "total", "sum"})
_SUMMARY_WORDS = frozenset({"majority", "consensus", "plurality", "aggregate", "aggregated"})
_MEASURES = frozenset(
    {
        *("idx", "index", "row", "no", "number", "n", "count", "order", "position", "rank", "weight"),
        *("latency", "ms", "sec", "seconds", "time", "duration", "tokens", "length", "len", "cost", "usd", "price"),
        *("confidence", "conf", "prob", "probability", "logprob", "temperature", "agreement", "std"),
        *("run", "seed", "epoch", "fold", "round", "trial", "attempt", "retries", "batch", "version", "level", "turn"),
        *("correct", "ok", "flag", "flagged", "valid", "error", "status", "cached", "comment", "note", "notes"),
    }
)


@lru_cache(maxsize=4096)
def plain_heading(heading: str) -> str:
    """Return a heading in lower case and without separators, which is the form in which headings are compared."""
    return "".join(heading_words(heading))


def matching(headings: Iterable[str], names: Sequence[str]) -> list[str]:
    """Return the headings that spell one of `names`, in the order of the names, and an exact spelling first."""
    ranks = {plain_heading(name): rank for rank, name in reversed(list(enumerate(names)))}
    found = [heading for heading in headings if plain_heading(heading) in ranks]
    return sorted(found, key=lambda heading: (ranks[plain_heading(heading)], heading_key(heading) not in names))


def heading_for(role: str, headings: Sequence[str], options: ReadOptions) -> str | None:
    """Return the one of `headings` that has a role, or None. InvalidInput is raised where two have an equal claim.

    Where no listed heading names the item, the only heading that ends in `id` does, such as `case_id` or `traceId`.
    """
    found = matching(headings, HEADINGS[role])
    if role == "item" and not found:
        ids = [heading for heading in headings if is_id(heading) and not matching([heading], HEADINGS["voter"])]
        return ids[0] if len(ids) == 1 else None
    if len(found) > 1 and (heading_key(found[0]) == heading_key(found[1]) or _are_rival_golds(role, found[0])):
        choices = [Suggestion.of(f"For {quote(each)}", columns=options.columns_with({role: each})) for each in found]
        raise InvalidInput.at((), f"Either {quote(found[0])} or {quote(found[1])} could be the {role}.", choices)
    return found[0] if found else None


def is_id(heading: str) -> bool:
    """Say whether a heading's last word shows that its column holds ids."""
    return bool(words := heading_words(heading)) and words[-1] in _ID_WORDS


def is_description(heading: str) -> bool:
    """Say whether a heading is enough to keep a column that has no role from being a wide table's judge."""
    listed = (*DESCRIPTIONS, *HEADINGS["item"], *HEADINGS["gold"], *HEADINGS["reason"], *DETAILS, "candidates")
    return is_id(heading) or is_index_heading(heading) or plain_heading(heading) in map(plain_heading, listed)


def suggests_outcome(words: list[str]) -> bool:
    """Say whether a heading's words hint at outcomes, as `target`, `y_true` and `right answer` do."""
    is_named = "_".join(words) in _OUTCOMES or bool(_OUTCOME_WORDS.intersection(words[:1] + words[-1:]))
    return is_named or (len(words) == 2 and words[0] in _OUTCOMES | {"right"} and words[1] in _OUTCOMES | {"option"})


def suggests_person(words: list[str]) -> bool:
    """Say whether a heading's words hint at one person's labels, as `human` does and `human_2` does not."""
    return words[:1] in (["human"], ["expert"], ["manual"]) and (
        suggests_vote(words[1:] or ["vote"]) or words[-1] in HEADINGS["winner"]
    )


def suggests_vote(words: list[str]) -> bool:
    """Say whether a heading's words hint at votes, as `model_answer` does and `reference_answer` does not."""
    return bool(words) and words[-1] in HEADINGS["vote"] and not suggests_outcome(words[:-1])


def suggests_summary(words: list[str]) -> bool:
    """Say whether a heading's words hint at a column that was worked out from the votes, as `majority` does."""
    is_final = len(words) == 2 and words[0] in _SUMMARIES and words[1] in HEADINGS["vote"]
    return is_final or "_".join(words) in _SUMMARIES or bool(_SUMMARY_WORDS.intersection(words))


def suggests_measure(words: list[str]) -> bool:
    """Say whether a heading's words hint at a measurement or a flag, as `latency_ms` does and `seed_2` does not."""
    return bool(words) and (words[-1] in _MEASURES or words[0] in ("is", "has", "n", "num"))


def _are_rival_golds(role: str, first: str) -> bool:
    """Say whether several headings for `role` leave a doubt, as those for the outcome do unless one is `gold`."""
    return role == "gold" and not plain_heading(first).startswith("gold")
