"""Counts of responses, and standard errors that allow for trials that share their noise."""

from dataclasses import dataclass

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
    """Running sums over chunks of draws.

    Draws are independent but sorted by stratum, so variances come from the differences between
    neighbouring draws.
    """

    def __init__(self, priors: Floats) -> None:
        self._priors = priors
        self._counts = np.zeros(len(priors) ** 2)
        self._cell_steps = np.zeros(len(priors) ** 2)
        self._accuracy_steps = 0.0
        self._steps = 0

    def add(self, responses: Ints) -> None:
        """Take responses [use of the draw, stimulus, draw]."""
        uses, size, draws = responses.shape
        rows = np.arange(size)[:, None]
        cells = responses + rows * size
        self._counts += np.bincount(cells.ravel(), minlength=size**2)

        # With c the count of a cell in a draw, sum (c[i] - c[i+1])² response by response.
        same = sum((responses == use).view(np.int8) for use in responses)
        following = sum((responses[..., :-1] == use[:, 1:]).view(np.int8) for use in responses)
        terms = 2 * np.asarray(same)
        terms[..., :-1] -= 2 * following
        terms[..., 0] -= np.asarray(same)[..., 0]
        terms[..., -1] -= np.asarray(same)[..., -1]
        self._cell_steps += np.bincount(cells.ravel(), terms.ravel(), size**2) / uses**2

        accuracy = self._priors @ (responses == rows.astype(responses.dtype)).sum(0) / uses
        self._accuracy_steps += float((np.diff(accuracy) ** 2).sum())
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
        steps = np.append(self._cell_steps, self._accuracy_steps)
        # One draw says nothing about its own spread; a half is the most that it can be.
        errors = np.sqrt(steps / (2 * self._steps * draws)) if self._steps else steps * 0 + 0.5
        accuracy = float(np.average(probabilities.diagonal(), weights=self._priors))
        cell_errors = errors[:-1].reshape(size, size)
        return Confusions(
            probabilities, cell_errors, accuracy, float(errors[-1]), noise, trials, seed
        )
