"""Converters from the publishers' repositories to the recorded-votes files that the benchmarks read."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from random import Random
from typing import NamedTuple

from bench.data import aime, arena, crowd_rte, hanna, khan, llmbar, lsat, mentalalign, mmlu_pro, nq301, odyssey, vicuna
from bench.run import Row


class Source(NamedTuple):
    """A publisher's GitHub repository, and the commit at which its converters were checked."""

    repository: str
    commit: str
    credit: str
    converters: dict[str, Callable[[Path], Iterable[Row]]]
    """By the name of a data set, the function that reads its rows from a clone."""


SOURCES = [
    Source("TIGER-AI-Lab/MMLU-Pro", "f418b11", "Wang et al. 2024, Apache-2.0", {"mmlu_pro_9": mmlu_pro.rows}),
    Source("NoamMichael/Comparing-Confidence-in-LLMs", "560aae7", "MIT", {"lsat_stated_11": lsat.rows}),
    Source(
        "princeton-nlp/LLMBar",
        "900616b",
        "Zeng et al. 2024, MIT",
        {"llmbar_6": llmbar.llmbar_rows, "preferences_8": llmbar.preference_rows},
    ),
    Source("bcdnlp/PRD", "35fb99e", "Li, Patel and Du, MIT", {"vicuna80_5": vicuna.rows}),
    Source("yuan-li/truth-inference-at-scale", "621789b", "Snow et al. 2008, MIT", {"crowd_rte": crowd_rte.rows}),
    Source("protagolabs/odyssey-math", "fe9e83d", "MIT", {"odyssey_9": odyssey.rows}),
    Source("jkomiyama/BoInf-code-publish", "fbcb097", "Komiyama et al., MIT", {"aime": aime.rows}),
    Source(
        "dig-team/hanna-benchmark-asg",
        "282f275",
        "Chhun et al. 2024, MIT",
        {"hanna_5": hanna.grade_rows, "hanna_pass_5": hanna.verdict_rows},
    ),
    Source(
        "abeerbadawi/MentalBench-Align",
        "03cfc4b",
        "Badawi et al. 2025, MIT",
        {"mentalalign_4": mentalalign.grade_rows, "mentalalign_pass_4": mentalalign.verdict_rows},
    ),
    Source("Khan/llm-saq-scoring", "7b482ad", "Frohn et al. 2025, CC BY 4.0", {"khan_15": khan.rows}),
    Source("ehsk/OpenQA-eval", "8b9317d", "Kamalloo et al. 2023, MIT", {"nq301_3": nq301.rows}),
    Source(
        "Networks-Learning/prediction-powered-ranking", "af64521", "Chatzi et al. 2024, MIT", {"arena_3": arena.rows}
    ),
]
SOURCE_OF = {name: source for source in SOURCES for name in source.converters}

_KEPT_SHARE = {"arena_3": 0.5, "mentalalign_4": 0.25, "mentalalign_pass_4": 0.25}
"""The share of a large source's groups that its data set keeps."""


def convert(name: str, clone: Path) -> list[Row]:
    """Return a data set's rows in a seeded random order, in which the rows of a `group` stay together.

    The two halves of the result therefore share at most one group.
    """
    groups = defaultdict(list)
    for number, row in enumerate(SOURCE_OF[name].converters[name](clone)):
        groups[row.get("group", number)].append(row)
    shuffled = list(groups.values())
    Random(0).shuffle(shuffled)
    return [row for group in shuffled[: int(_KEPT_SHARE.get(name, 1) * len(shuffled))] for row in group]
