"""Counts of responses, and standard errors that allow for trials that share their noise."""

import math
import threading
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

import numpy as np

from legibility.arrays import Floats, Ints


@dataclass(frozen=True)
class Confusions:
    """A simulated confusion matrix. Rows are the symbol presented."""

    probabilities: Floats
    standard_errors: Floats
    accuracy: float
    """The proportion correct, with symbols weighted by their priors."""
    accuracy_se: float
    noise: float
    trials: int
    """Trials a row."""
    seed: int


class Tally:
    """Running sums over chunks of draws, exact so that threads may add theirs in any order.

    Draws are independent but sorted by stratum, so variances come from the differences between
    neighbouring draws.
    """

    def __init__(self, priors: Floats) -> None:
        self._priors = priors
        self._counts = np.zeros(len(priors) ** 2)
        self._cell_steps = np.zeros(len(priors) ** 2)
        self._accuracy_steps = Fraction()
        self._steps = 0
        self._lock = threading.Lock()

    def add(self, responses: Ints) -> None:
        """Take responses [use of the draw, stimulus, draw]."""
        uses, size, draws = responses.shape
        rows = np.arange(size, dtype=responses.dtype)[:, None]

        # With c the count of a cell in a draw, sum (c[i] - c[i+1])² response by response.
        same = reduce(np.add, ((responses == use).view(np.int8) for use in responses))
        terms = 2 * same
        terms[..., 0] -= same[..., 0]
        terms[..., -1] -= same[..., -1]
        for use in responses:
            terms[..., :-1] -= 2 * (responses[..., :-1] == use[:, 1:]).view(np.int8)

        # Counted by sorting, which unlike `bincount` leaves other threads free to run.
        span = 4 * uses + 1
        keys = responses.astype(np.min_scalar_type(max(size**2 * span, 256)))
        keys += np.arange(0, size**2, size, dtype=keys.dtype)[:, None]
        keys *= span
        keys += (terms + 2 * uses).view(np.uint8)
        keys, counts = np.unique(keys, return_counts=True)
        cells, terms = np.divmod(keys.astype(np.intp), span)
        accuracy = self._priors @ np.sum(responses == rows, 0, np.int8) / uses
        with self._lock:
            np.add.at(self._counts, cells, counts.astype(float))
            np.add.at(self._cell_steps, cells, counts * (terms - 2 * uses) / uses**2)
            self._accuracy_steps += Fraction(np.square(accuracy[1:] - accuracy[:-1]).sum())
            self._steps += draws - 1

    def confusions(self, noise: float, trials: int, draws: int, seed: int) -> Confusions:
        """Ends the tally: its arrays become the result's."""
        size = len(self._priors)
        probabilities, errors = (a.reshape(size, size) for a in (self._counts, self._cell_steps))
        probabilities /= trials
        if self._steps:
            errors /= 2 * self._steps * draws
            np.sqrt(errors, out=errors)
            accuracy_se = math.sqrt(self._accuracy_steps / (2 * self._steps * draws))
        else:  # one draw says nothing about its own spread; a half is the most that it can be
            errors[:] = accuracy_se = 0.5
        accuracy = float(np.average(probabilities.diagonal(), weights=self._priors))
        return Confusions(probabilities, errors, accuracy, accuracy_se, noise, trials, seed)
