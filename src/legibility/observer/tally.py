"""Counts of responses, and standard errors that allow for trials that share their noise."""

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
    """Running sums over chunks of draws, exact so that their order changes nothing.

    Draws are independent but sorted by stratum, so variances come from the differences between
    neighbouring draws.
    """

    def __init__(self, priors: Floats) -> None:
        self._priors = priors
        self._counts = np.zeros(len(priors) ** 2, np.intp)
        self._cell_steps = np.zeros(len(priors) ** 2)
        self._accuracy_steps = Fraction()
        self._steps = 0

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
        np.add.at(self._counts, cells, counts)
        np.add.at(self._cell_steps, cells, counts * (terms - 2 * uses) / uses**2)

        accuracy = self._priors @ np.sum(responses == rows, 0, np.int8) / uses
        self._accuracy_steps += Fraction(np.square(accuracy[1:] - accuracy[:-1]).sum())
        self._steps += draws - 1

    def merge(self, other: "Tally") -> "Tally":
        self._counts += other._counts
        self._cell_steps += other._cell_steps
        self._accuracy_steps += other._accuracy_steps
        self._steps += other._steps
        return self

    def confusions(self, noise: float, trials: int, draws: int, seed: int) -> Confusions:
        size = len(self._priors)
        probabilities = self._counts.reshape(size, size) / trials
        steps = np.append(self._cell_steps, float(self._accuracy_steps))
        # One draw says nothing about its own spread; a half is the most that it can be.
        errors = np.sqrt(steps / (2 * self._steps * draws)) if self._steps else steps * 0 + 0.5
        accuracy = float(np.average(probabilities.diagonal(), weights=self._priors))
        cell_errors = errors[:-1].reshape(size, size)
        return Confusions(
            probabilities, cell_errors, accuracy, float(errors[-1]), noise, trials, seed
        )
