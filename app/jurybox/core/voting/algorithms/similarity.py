"""Measures how much each of several texts has in common with the others, in time near linear in their length."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_LONGEST_NGRAM = 6
_LONG_TEXT = 5_000
"""The length past which texts share nearly all of their short n-grams, so that only the longest are worth counting."""
_RECALL_WEIGHT = 4
"""The square of chrF's β, which is 2."""
_MULTIPLIER = np.uint32(0x9E3779B1)
_BUCKET_BITS = range(12, 17)


def similarities(texts: Sequence[str]) -> NDArray[np.float64]:
    """Return the matrix whose entry [i, j] is the chrF of text i against text j, from 0 to 1.

    chrF (Popović, 2015) is the F-score 5PR / (4P + R), where P and R are the precision and recall of character n-grams,
    averaged over n from 1 to 6, or for n = 6 alone if a text is long. Case and spacing are ignored. N-grams are counted
    in hashed buckets.
    """
    codes = [np.frombuffer("".join(text.casefold().split()).encode("utf-32-le", "replace"), "<u4") for text in texts]
    longest = max(map(len, codes), default=0)
    bits = min(max((8 * longest).bit_length(), _BUCKET_BITS[0]), _BUCKET_BITS[-1])
    precision, orders = np.zeros((len(texts), len(texts))), np.zeros((len(texts), len(texts)))
    hashes = [np.zeros(len(each) + 1, np.uint32) for each in codes]
    for order in range(_LONGEST_NGRAM):
        hashes = [
            ((before[:-1] ^ (before[:-1] >> 15)) + each[order:]) * _MULTIPLIER
            for before, each in zip(hashes, codes, strict=True)
        ]
        if longest > _LONG_TEXT and order + 1 < _LONGEST_NGRAM:
            continue
        counts = np.empty((len(texts), 1 << bits), np.int32)
        for row, each in zip(counts, hashes, strict=True):
            row[:] = np.bincount(each >> (32 - bits), minlength=1 << bits)
        totals = np.array([len(each) for each in hashes])
        precision += _shared_counts(counts) / np.maximum(totals, 1)[:, None]
        orders += np.logical_or.outer(totals, totals)
    precision /= np.maximum(orders, 1)
    recall = precision.T
    scale = _RECALL_WEIGHT * precision + recall
    return np.asarray((1 + _RECALL_WEIGHT) * precision * recall / np.where(scale, scale, 1))


def typicality(texts: Sequence[str], weights: Sequence[float]) -> list[float]:
    """Return each text's weighted mean similarity to all of the texts, itself included.

    The text with the highest is the choice of least Bayes risk (Kumar and Byrne, 2004).
    """
    total = sum(weights) or 1
    return [float(score) for score in similarities(texts) @ np.array([weight / total for weight in weights])]


def _shared_counts(counts: NDArray[np.int32]) -> NDArray[np.float64]:
    """Return how many n-grams each pair of rows has in common, given each row's count in every bucket."""
    shared = np.zeros((len(counts), len(counts)))
    for at, row in enumerate(counts):
        shared[at, at:] = shared[at:, at] = np.minimum(row, counts[at:]).sum(axis=1, dtype=np.int32)
    return shared
