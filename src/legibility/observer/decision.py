"""The ideal decision: name the symbol whose hypotheses have the largest summed likelihood.

A log likelihood is a signal part [hypothesis, symbol, stimulus] plus a noise part
[hypothesis, symbol, draw]. The noise part doesn't depend on the stimulus, so one draw serves
every row of a confusion matrix. The rules below give the same answers; they differ in cost and
in the range of noise that they can hold.
"""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from legibility.arrays import Floats, Ints
from legibility.observer.noise import Precision

# A hypothesis this many noise SDs farther from the stimulus than the nearest one overtakes it
# with a probability under Φ(-6), or 1e-9.
_OUT_OF_REACH = 12.0
_MANY_HYPOTHESES = 400

Chooser = Callable[[Floats], Ints]
"""Takes a noise part to responses [stimulus, draw]."""


class Rule(Protocol):
    def noise(self, field: Floats) -> Floats:
        """The rule's form of a noise part. May overwrite `field`."""

    def mirror(self, noise: Floats) -> Floats:
        """The same for the negated field. May overwrite `noise`."""

    def signal(self, table: Floats) -> Floats:
        """The rule's form of log likelihoods or log priors."""

    def chooser(self, likelihood: Floats, prior: Floats) -> Chooser:
        """The decision for the signal part that those two make."""


def _winners(scores: Floats) -> Ints:
    """argmax over the first axis, several times faster than NumPy's for this layout."""
    index = np.arange(len(scores), dtype=np.min_scalar_type(len(scores)))
    best = (scores == scores.max(0)).view(np.uint8)
    winners: Ints = (best * index.reshape(-1, *[1] * (scores.ndim - 1))).max(0)
    return winners


class LogRule:
    """Works on log likelihoods, among the hypotheses within reach. Safe at any noise."""

    def __init__(self, dtype: Precision) -> None:
        self.dtype = dtype

    def noise(self, field: Floats) -> Floats:
        return field

    def mirror(self, noise: Floats) -> Floats:
        return np.negative(noise, out=noise)

    def signal(self, table: Floats) -> Floats:
        return table.astype(self.dtype, copy=False)

    def chooser(self, likelihood: Floats, prior: Floats) -> Chooser:
        signal = likelihood + prior
        distance = np.sqrt(-2 * signal.T)
        near = distance <= distance.min((1, 2), keepdims=True) + _OUT_OF_REACH

        def choose(noise: Floats) -> Ints:
            responses = np.empty((len(near), noise.shape[2]), np.intp)
            for row, mask in enumerate(near):
                symbols, hypotheses = np.nonzero(mask)
                if symbols[0] == symbols[-1]:
                    responses[row] = symbols[0]
                    continue
                rivals, starts = np.unique(symbols, return_index=True)
                scores = noise[hypotheses, symbols] + signal[hypotheses, symbols, row, None]
                if len(rivals) < len(symbols):
                    scores = np.add.reduceat(np.exp(scores - scores.max(0)), starts)
                responses[row] = rivals[_winners(scores)]
            return responses

        return choose


class SumRule(LogRule):
    """For one hypothesis a symbol, where no exponential is needed."""

    def chooser(self, likelihood: Floats, prior: Floats) -> Chooser:
        signal = (likelihood + prior)[0, :, :, None]
        return lambda noise: _winners(signal + noise[0, :, None, :])


class ProductRule:
    """Exponentiates each part once, so that the sum over hypotheses is a matrix product."""

    def __init__(self, dtype: Precision) -> None:
        self.dtype = dtype
        self._limit = self.log_range(dtype)

    @staticmethod
    def log_range(dtype: Precision) -> float:
        """The largest exponent that leaves room to add up the terms."""
        return float(np.log(np.finfo(dtype).max)) - 8

    @classmethod
    def holds(cls, dtype: Precision, noise_sd: float) -> bool:
        """Whether a noise part with this SD is clipped on under one trial in 100,000."""
        return 4.5 * noise_sd < cls.log_range(dtype)

    def noise(self, field: Floats) -> Floats:
        return np.exp(field.clip(-self._limit, self._limit, out=field), out=field)

    def mirror(self, noise: Floats) -> Floats:
        return np.reciprocal(noise, out=noise)

    def signal(self, table: Floats) -> Floats:
        table = table.astype(self.dtype)
        table[table < -self._limit] = -np.inf  # zero is cheaper than a subnormal number
        return np.exp(table, out=table)

    def chooser(self, likelihood: Floats, prior: Floats) -> Chooser:
        signal = likelihood * prior
        if len(signal) >= _MANY_HYPOTHESES:
            # Under a flat prior, every shift at which template and stimulus miss each other has
            # the same signal part, so those shifts' noise parts can be added first.
            apart = signal[np.argsort(signal.sum((1, 2)))[len(signal) // 4]]
            slack = np.minimum(0.02 * apart, 1e-3 * (signal.max(0) - apart))
            slack += 2 * np.exp(-self._limit)
            near = (np.abs(signal - apart) > slack).any((1, 2))
            if near.mean() < 0.6:
                return _lumped_chooser(signal, near, apart)
        return lambda noise: _winners(signal.transpose(1, 2, 0) @ noise.swapaxes(0, 1))


def _lumped_chooser(signal: Floats, near: np.ndarray, apart: Floats) -> Chooser:
    rows = np.append(np.flatnonzero(near), 0)
    matrix = np.concatenate([signal[near], apart[None]]).transpose(1, 2, 0).copy()
    far = (~near).astype(signal.dtype)

    def choose(noise: Floats) -> Ints:
        terms = noise[rows]
        terms[-1].flat = far @ noise.reshape(len(far), -1)
        return _winners(matrix @ terms.swapaxes(0, 1))

    return choose
