"""The names that a column may go by, the most telling first. A heading suggests a role; the values must bear it out."""

from jurybox.core.formats.cells import ANNOTATIONS
from jurybox.core.formats.recorded.building import DETAILS

ITEM = ("item", "item_id", "task", "task_id", "question_id", "id")
OTHER_ITEM = ("sample_id", "example_id", "doc_id", "record_id", "instance_id", "qid", "uid", "uuid")

_PEOPLE = ("voter", "worker", "annotator", "rater", "performer")
_PEOPLE_OR_JUDGES = ("judge", "grader", "scorer", "evaluator", "reviewer", "labeler", "labeller", "coder", "juror")
_ANYONE = ("model", "user", "agent", "llm")
SURELY_VOTER = frozenset({*_PEOPLE, "voter_id", "worker_id"})
"""A wide file may well have one judge called "judge" or "model", but not these."""
VOTER = tuple(
    who + suffix
    for who in (*_PEOPLE, *_PEOPLE_OR_JUDGES, *_ANYONE)
    for suffix in ("", "_id", "id", "_name", "name", "_model")
) + tuple(f"{done}_by" for done in ("completed", "annotated", "labeled", "labelled", "rated", "judged", "graded"))

VOTE = ("vote", "choice", "label", "answer", "verdict", "prediction", "response")
OTHER_VOTE = (
    *("predicted", "predicted_label", "pred", "decision", "judgement", "judgment", "annotation"),
    *("score", "rating", "grade", "output", "result", "value"),
)

GOLD = ("gold", "gold_label", "gold_answer", "truth", "ground_truth", "true_label", "correct_answer", "expected")
VOTE_OR_GOLD = ("label", "answer")

SITTING = ("first", "second", "winner")
NESTED = ("votes", "samples", "swapped", "lengths", "authors")
"""Keys of JSON Lines, whose objects a data frame writes into cells."""
DESCRIPTIONS = ANNOTATIONS | {"question", "prompt", "text", "source", "category", "subject", "difficulty", "split"}

KNOWN = frozenset({*ITEM, *SURELY_VOTER, "judge", "model", *VOTE, *GOLD, "topic", "candidates", "swapped"})
"""What tells a header from a title."""
NEVER_JUDGES = DESCRIPTIONS | {*ITEM, *OTHER_ITEM, *GOLD, *DETAILS, "candidates"}

_OUTCOMES = frozenset(
    {"outcome", "target", "reference", "actual", "solution", "key", "class", "y", "correct", "ideal", *VOTE_OR_GOLD}
)
_OUTCOME_WORDS = frozenset({"outcome", "gold", "golden", "truth", "true", "gt", "expected"})
_SUMMARIES = frozenset({"winner", "result", "final", "mean", "average", "avg", "median", "total", "sum", "response"})
_SUMMARY_WORDS = frozenset({"majority", "consensus", "plurality", "aggregate", "aggregated"})
_MEASURES = frozenset(
    {
        *("id", "idx", "index", "row", "no", "number", "n", "count", "order", "position", "rank", "weight"),
        *("latency", "ms", "sec", "seconds", "time", "duration", "tokens", "length", "len", "cost", "usd", "price"),
        *("confidence", "conf", "prob", "probability", "logprob", "temperature", "agreement", "std"),
        *("run", "seed", "epoch", "fold", "round", "trial", "attempt", "retries", "batch", "version", "level", "turn"),
        *("correct", "ok", "flag", "flagged", "valid", "error", "status", "cached"),
        *("reason", "reasoning", "explanation", "rationale", "justification", "comment", "note", "notes"),
    }
)


def suggests_outcome(words: list[str]) -> bool:
    is_named = "_".join(words) in _OUTCOMES or bool(_OUTCOME_WORDS.intersection(words[:1] + words[-1:]))
    return is_named or (len(words) == 2 and words[0] in _OUTCOMES | {"right"} and words[1] in _OUTCOMES | {"option"})


def suggests_person(words: list[str]) -> bool:
    """`human` and `expert_label` do, but `human_2` is only one of several judges."""
    return words[:1] in (["human"], ["expert"], ["manual"]) and suggests_vote(words[1:] or ["vote"])


def suggests_vote(words: list[str]) -> bool:
    """`model_answer` and `judge verdict` do, but `reference_answer` does not."""
    return bool(words) and words[-1] in VOTE + OTHER_VOTE and not suggests_outcome(words[:-1])


def suggests_summary(words: list[str]) -> bool:
    """Whether the column seems to be worked out from the votes."""
    is_final = len(words) == 2 and words[0] in _SUMMARIES and words[1] in (*VOTE, *OTHER_VOTE)
    return is_final or "_".join(words) in _SUMMARIES or bool(_SUMMARY_WORDS.intersection(words))


def suggests_measure(words: list[str]) -> bool:
    """`latency_ms`, `is_hard` and `seed` do, but `seed_2` may be a judge."""
    return bool(words) and (words[-1] in _MEASURES or words[0] in ("is", "has", "n", "num", "unnamed"))
