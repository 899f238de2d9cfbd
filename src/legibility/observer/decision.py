"""The ideal decision: name the symbol whose hypotheses have the largest summed likelihood.

A log likelihood is a signal part [hypothesis, symbol, stimulus] plus a noise part
[hypothesis, symbol, draw]. The noise part doesn't depend on the stimulus, so one draw serves
every row of a confusion matrix. The rules below give the same answers; they differ in cost and
in the range of noise that they can hold. Noise parts live on the device.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from legibility.arrays import Floats, Ints
from legibility.observer.devices import Array, Device
from legibility.observer.noise import Precision, strong

# A hypothesis this many noise SDs farther from the stimulus than the nearest one overtakes it
# with a probability under Φ(-6), or 1e-9.
_OUT_OF_REACH = 12.0
_MANY_HYPOTHESES = 400
MANY_SYMBOLS = 200
PRUNED_CHANCE = 1e-4
"""The most probability that a row may lose with the rivals or shifts that are left out."""

Chooser = Callable[[Array], Ints]
"""Takes a noise part to responses [stimulus, draw]."""


@dataclass(frozen=True)
class Rule:
    """Works on log likelihoods, among the hypotheses within reach. Safe at any noise."""

    dtype: Precision
    device: Device

    def noise(self, field: Array) -> Array:
        """The rule's form of a noise part. May overwrite `field`."""
        return field

    def mirror(self, noise: Array) -> Array:
        """The same for the negated field. May overwrite `noise`."""
        return self.device.xp.negative(noise, out=noise)

    def signal(self, table: Floats) -> Floats:
        """The rule's form of log likelihoods or log priors."""
        return table.astype(self.dtype, copy=False)

    def chooser(self, likelihood: Floats, prior: Floats) -> Chooser:
        """The decision for the signal part that those two make."""
        signal = likelihood + prior
        distance = np.sqrt(-2 * signal.T)
        near = distance <= distance.min((1, 2), keepdims=True) + _OUT_OF_REACH

        def choose(field: Array) -> Ints:
            noise = self.device.get(field)  # little is within reach, so this is no hot path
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
                responses[row] = rivals[scores.argmax(0)]
            return responses

        return choose

    def _winners(self, scores: Array) -> Ints:
        """argmax over the first of three axes, several times faster than NumPy's own."""
        xp, count = self.device.xp, len(scores)
        index = self.device.put(np.arange(count, dtype=np.uint8 if count <= 256 else np.int32))
        best = (scores == xp.amax(scores, axis=0)).view(xp.uint8)
        return self.device.get(xp.amax(best * index[:, None, None], axis=0))


class SumRule(Rule):
    """For one hypothesis a symbol, where no exponential is needed."""

    def chooser(self, likelihood: Floats, prior: Floats) -> Chooser:
        signal = (likelihood + prior)[0]
        if len(signal) > MANY_SYMBOLS and not prior.any() and not signal.diagonal().any():
            return self._pruned(signal.T)
        held = self.device.put(signal)[:, :, None]
        return lambda noise: self._winners(held + noise[0, :, None, :])

    def _pruned(self, signal: Floats) -> Chooser:
        """Each stimulus meets only its nearest rivals. One d′ away wins with at most Φ(-d′/2)."""
        order = np.argsort(-signal, axis=1)
        ranked = np.take_along_axis(signal, order, 1)
        beyond = np.cumsum(ndtr(-np.sqrt(-ranked[:, ::-1] / 2)), axis=1)
        needed = (beyond > PRUNED_CHANCE).sum(1)
        blocks = []
        for rows in np.array_split(np.argsort(needed), max(len(signal) // 50, 1)):
            rivals, near = (part[rows, : needed[rows].max()].T.copy() for part in (order, ranked))
            blocks.append((rows, rivals, self.device.put(rivals), self.device.put(near)[..., None]))

        def choose(noise: Array) -> Ints:
            responses = np.empty((len(signal), noise.shape[2]), np.intp)
            for rows, rivals, index, near in blocks:
                scores = noise[0][index]
                scores += near
                responses[rows] = np.take_along_axis(rivals.T, self._winners(scores), 1)
            return responses

        return choose


@dataclass(frozen=True)
class ProductRule(Rule):
    """Exponentiates each part once, so that the sum over hypotheses is a matrix product."""

    matched: bool
    """The stimuli are the templates, so that a hypothesis's signal part bounds its chance."""

    @property
    def _limit(self) -> float:
        """The largest exponent that leaves room to add up the terms."""
        return float(np.log(np.finfo(self.dtype).max)) - 8

    def holds(self, noise_sd: float) -> bool:
        """Whether a noise part with this SD is clipped on under one trial in 100,000."""
        return 4.5 * noise_sd < self._limit

    def noise(self, field: Array) -> Array:
        xp = self.device.xp
        field = xp.clip(field, -self._limit, self._limit, out=field)
        field = xp.asarray(field, dtype=getattr(xp, self.dtype.__name__))
        return xp.exp(field, out=field)

    def mirror(self, noise: Array) -> Array:
        return self.device.xp.reciprocal(noise, out=noise)

    def signal(self, table: Floats) -> Floats:
        table = table.astype(self.dtype)
        table[table < -self._limit] = -np.inf  # zero is cheaper than a subnormal number
        return np.exp(table, out=table)

    def chooser(self, likelihood: Floats, prior: Floats) -> Chooser:
        signal = likelihood * prior
        if len(signal) >= _MANY_HYPOTHESES and (lumped := self._lumped(signal)):
            return lumped
        matrix = self.device.put(signal.transpose(1, 2, 0))
        return lambda noise: self._winners(matrix @ noise.swapaxes(0, 1))

    def _lumped(self, signal: Floats) -> Chooser | None:
        """Adds up first the noise parts of the shifts at which template and stimulus miss.

        Under a flat prior those have one signal part, or one too small to matter. None if too few
        do.
        """
        apart = signal[np.argsort(signal.sum((1, 2)))[len(signal) // 4]]
        best = signal.max(0)
        slack = np.minimum(0.02 * apart, 1e-3 * (best - apart)) + 2 * np.exp(-self._limit)

        def chance(parts: Floats) -> Floats:
            """That a shift wins: Φ(-d′/2) < exp(-d′²/8) / 9 wherever it is small. Overwrites."""
            roots = np.ones(len(apart), parts.dtype) @ np.sqrt(np.sqrt(parts, parts), parts)
            return np.asarray((roots / best.max(0) ** 0.25).max(-1) / 9)

        tolerance = PRUNED_CHANCE / 2 if self.matched else 0
        differing = np.maximum(signal, apart)
        differing *= (signal > apart + slack) | (signal < apart - slack)
        near = strong(chance(differing), tolerance)
        if near.mean() > 0.6:
            return None
        put, summed = self.device.put, chance(apart.copy()) * np.sum(~near) > tolerance
        rows = put(np.append(np.flatnonzero(near), 0))
        parts = np.concatenate([signal[near], apart[None] * summed])
        matrix, far = put(parts.transpose(1, 2, 0).copy()), put((~near).astype(signal.dtype))

        def choose(noise: Array) -> Ints:
            terms = noise[rows]
            if summed:
                terms[-1] = (far @ noise.reshape(len(far), -1)).reshape(terms.shape[1:])
            return self._winners(matrix @ terms.swapaxes(0, 1))

        return choose
