"""Pairs of symbols, ranked by how often they are confused."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from legibility.observer.tally import Confusions

MAX_PAIRS = 10_000


@dataclass(frozen=True)
class Pair:
    a: str
    b: str
    confusion: float
    """The mean of the pair's two cells."""
    standard_error: float
    case_only: bool
    """The two are one letter in different case, like o and O."""


def ranked_pairs(symbols: Sequence[str], confusions: Confusions) -> list[Pair]:
    """Worst first. Large sets list only their worst `MAX_PAIRS`."""
    first, second = np.triu_indices(len(symbols), 1)
    p, errors = confusions.probabilities, confusions.standard_errors
    means = (p[first, second] + p[second, first]) / 2
    order = np.argsort(-means, kind="stable")[:MAX_PAIRS]
    first, second = first[order], second[order]
    # Shared noise that pushes a toward b pushes b away from a, so this errs on the large side.
    spread = np.hypot(errors[first, second], errors[second, first]) / 2
    folded = [symbol.lower() for symbol in symbols]
    return [
        Pair(symbols[i], symbols[j], mean, error, folded[i] == folded[j])
        for i, j, mean, error in zip(
            first.tolist(), second.tolist(), means[order].tolist(), spread.tolist(), strict=True
        )
    ]
