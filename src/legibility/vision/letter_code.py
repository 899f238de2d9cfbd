"""The perceptual front end: a letter's strokes, roughly placed, and its size.

An image is centred and brought to a standard size. Line detectors at four orientations answer
to its strokes, and where all four answer there is a junction or a blob. Their answers are
pooled over space and partly merged with their mirror image. Beside this shape code stand
codes for what the centring and scaling removed: the ink's height, width and place on the line.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy.fft

from legibility.arrays import Floats
from legibility.errors import InputError
from legibility.fonts.ink import MAX_INK_PIXELS, Ink
from legibility.vision.filters import radial_frequency
from legibility.vision.sampling import Moments, resampled_spectra


@dataclass(frozen=True)
class Constants:
    """The fitted constants. A letter's radius is the RMS of its ink's two standard deviations."""

    frequency: float = 0.64
    """The line detectors' best frequency, in cycles a radius."""
    pooling: float = 0.695
    """The SD of spatial pooling, in radii."""
    opponency: float = 0.637
    """The share of the mean over orientations that each one loses."""
    oblique: float = 2.35
    """The weight of diagonal strokes against upright and level ones."""
    junction: float = 10.7
    """The weight of what all orientations share."""
    mirror: float = 0.319
    """The share of the left-right mirror image that is added."""
    size_weight: float = 0.274
    """The length of each of the height, width and place codes, where the shape code's is 1."""
    height_tuning: float = 0.0502
    """The tuning SD in log height, and in ems of place."""
    width_tuning: float = 0.537
    """The tuning SD in log width."""
    judgement_noise: float = 0.268
    """The noise, in lengths of a code, at which clear glyphs are judged alike or not."""


_STEP = 0.28  # radii a pixel
_ROWS = 32
_POOL_STRIDE = 3
_ORIENTATIONS = np.radians([0, 45, 90, 135])
_MIRRORED = [0, 3, 2, 1, 4]
_WIDEST_LETTER_EM = 0.4  # ink with a larger horizontal SD is a string, scaled by its height


class LetterCode:
    """Encodes one set of ink images, through any filter."""

    def __init__(self, ink: Ink, constants: Constants) -> None:
        self._constants = constants
        images = ink.images.reshape(-1, *ink.images.shape[2:])
        moments = Moments.of(images)
        width = np.minimum(moments.width, (_WIDEST_LETTER_EM * ink.em_px) ** 2 / moments.width)
        radius = np.sqrt((width**2 + moments.height**2) / 2)
        self.radius_em: Floats = radius / ink.em_px

        # Ink seldom reaches past two SDs; the margin is for the detectors and the pooling.
        span = (4 * (moments.width / radius).max() + 3) / _STEP
        self._shape = _ROWS, 8 * max(_ROWS // 8, math.ceil(span / 8))
        if len(images) * math.prod(self._shape) > MAX_INK_PIXELS // 4:
            raise InputError("these symbols are too many and too long to compare; use fewer")
        self._spectra = resampled_spectra(images, moments.x, moments.y, radius * _STEP, self._shape)

        frequency = radial_frequency(self._shape) / _STEP
        self._cycles_per_em = (frequency / self.radius_em[:, None, None]).astype(np.float32)
        angle = np.arctan2(scipy.fft.fftfreq(_ROWS)[:, None], scipy.fft.rfftfreq(self._shape[1]))
        band = (frequency / constants.frequency) ** 2
        tuning = np.cos(angle - _ORIENTATIONS[:, None, None]) ** 8
        self._detectors = (band * np.exp(-band) * tuning).astype(np.float32)

        log_height, log_width = np.log(np.array([moments.height, moments.width]) / ink.em_px)
        place = (ink.baseline - moments.y) / ink.em_px
        self._sizes = constants.size_weight * np.hstack(
            [
                _tuned(log_height, -5, 1, constants.height_tuning),
                _tuned(place, -1.5, 2, constants.height_tuning),
                _tuned(log_width, -6, 5, constants.width_tuning),
            ]
        )

    def encode(self, gain: Callable[[Floats], Floats] | None = None) -> tuple[Floats, Floats]:
        """Each image's code, of one length for all, and how strongly its strokes answer.

        `gain` filters the images first; it takes cycles an em.
        """
        constants = self._constants
        spectra = self._spectra if gain is None else self._spectra * gain(self._cycles_per_em)
        lines = scipy.fft.irfft2(spectra[:, None] * self._detectors, s=self._shape)
        np.maximum(lines, 0, out=lines)

        total = lines.sum(1).reshape(len(lines), -1).astype(np.float64)
        strength = np.einsum("np,np->n", total, total) / (total.sum(1) + 1e-300)

        down, across = map(self._pool, self._shape)
        strokes = (down.T @ (lines @ across)).astype(np.float64)
        junctions = down.T @ (lines.min(1, keepdims=True) @ across)
        strokes -= constants.opponency * strokes.mean(1, keepdims=True)
        strokes[:, 1::2] *= constants.oblique
        shape = np.concatenate([strokes, constants.junction * junctions], axis=1)
        shape += constants.mirror * shape[:, _MIRRORED, :, ::-1]
        shape = shape.reshape(len(shape), -1)
        shape /= np.linalg.norm(shape, axis=1, keepdims=True) + 1e-300
        return np.hstack([shape, self._sizes]), strength

    def _pool(self, length: int) -> Floats:
        reach = length // (2 * _POOL_STRIDE)
        centres = (length - 1) / 2 + _POOL_STRIDE * np.arange(-reach, reach + 1)
        gaps = (np.arange(length)[:, None] - centres) * _STEP / self._constants.pooling
        return np.exp(-np.minimum(gaps**2 / 2, 30)).astype(np.float32)


def _tuned(values: Floats, low: float, high: float, sd: float) -> Floats:
    """A population of units with Gaussian tuning to a value, whose answers have a length of 1."""
    gaps = (values.clip(low, high)[:, None] - np.arange(low, high + sd, sd)) / sd
    units = np.exp(-np.minimum(gaps**2 / 2, 30))
    return np.asarray(units / np.linalg.norm(units, axis=1, keepdims=True))
