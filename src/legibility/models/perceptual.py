"""The default model: the letter code, seen through a calibrated eye, in two kinds of noise.

Early noise is white across the retina, so large letters escape it; it limits acuity. Late noise
is the same for a letter of any size; it limits contrast sensitivity. Their variances add.
"""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr

from legibility.arrays import Floats
from legibility.errors import InputError, within
from legibility.fonts.ink import Ink
from legibility.models.base import Internal, Sight
from legibility.observer.engine import Observer, as_images
from legibility.vision import eye
from legibility.vision.display import Display
from legibility.vision.letter_code import Constants, LetterCode

# Not fitted to data: these two make the Sloan letters meet the clinic's definitions of 20/20
# and of a Pelli-Robson score. `models.calibration` derives them.
EARLY_NOISE = 0.007081
LATE_NOISE = 0.05293


@dataclass(frozen=True)
class PerceptualModel:
    viewer: eye.Viewer = field(default_factory=eye.Viewer)
    display: Display = field(default_factory=Display)
    constants: Constants = field(default_factory=Constants)
    early_noise: float = EARLY_NOISE
    late_noise: float = LATE_NOISE

    def transfer(self, cpd: Floats) -> Floats:
        return eye.transfer(cpd, self.viewer, self.display)

    def sight(self, ink: Ink) -> Sight:
        code = LetterCode(ink, self.constants)
        late = self.late_noise * 10**-self.viewer.contrast_sensitivity / code.encode()[1]

        def see(em_arcmin: float) -> Internal:
            codes, strength = code.encode(lambda cycles: self.transfer(cycles * (60 / em_arcmin)))
            signal = strength * code.radius_em * em_arcmin / self.viewer.coarseness
            gain = self.display.contrast * signal / np.hypot(self.early_noise, late * signal)
            return Internal((codes * gain[:, None]).reshape(*ink.images.shape[:2], 1, 1, -1))

        return see


def clear_codes(ink: Ink, constants: Constants) -> Floats:
    """What `sight` tends to at large sizes, scaled to an RMS length of 1."""
    codes, strength = LetterCode(ink, constants).encode()
    codes *= strength[:, None]
    codes /= np.sqrt((codes**2).sum(1).mean())
    return codes.reshape(*ink.images.shape[:2], 1, 1, -1)


def luce_similarity(separations: Floats) -> Floats:
    """The bias-free similarity of two symbols d′ apart: errors over right answers."""
    errors = ndtr(-separations / 2)
    similarity: Floats = errors / (1 - errors)
    return similarity


def clear_similarity(ink: Ink, constants: Constants) -> Floats:
    observer = Observer(clear_codes(ink, constants))
    return luce_similarity(observer.separations(constants.judgement_noise))


def similarity(images: ArrayLike, em_px: float = 48) -> Floats:
    """The default model's bias-free similarity between clearly resolved glyphs.

    Args:
        images: (K, H, W) ink from 0 to 1, on a shared baseline.
        em_px: Pixels to the em.

    Returns:
        (K, K), symmetric, from 0 to 1; higher is more alike.
    """
    within("em_px", em_px, 2, 10_000)
    array = as_images(images)
    if array.shape[1:3] != (1, 1) or array.min() < -1e-3 or array.max() > 1 + 1e-3:
        raise InputError("images must be (K, H, W) ink from 0 (background) to 1")
    if min(array[..., [0, -1], :].mean(), array[..., [0, -1]].mean()) > 0.9:
        raise InputError("images must be ink on a background of 0; these look inverted")
    pixels = array[:, 0].clip(0, 1).astype(np.float32)
    ink = Ink(pixels, em_px, baseline=int(pixels.sum((0, 1, 3)).argmax()))
    return clear_similarity(ink, Constants())
