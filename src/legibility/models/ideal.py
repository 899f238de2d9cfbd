"""Watson & Fitzhugh's (1989) model: a Gaussian filter, noise, uncertainty, an ideal decision."""

import math

from numpy.typing import ArrayLike

from legibility.errors import InputError
from legibility.observer.engine import Observer, as_images
from legibility.vision.filters import blurred


class IdealObserver(Observer):
    """The paper's model on any array of images.

    `blur` and `uncertainty` are the paper's scales s and u, in pixels. The raster is circular,
    so leave a margin for both. The other arguments are `Observer`'s.
    """

    def __init__(
        self,
        images: ArrayLike,
        blur: float = 2.5,
        uncertainty: float = 1.0,
        *,
        weights: ArrayLike | None = None,
        priors: ArrayLike | None = None,
        stimuli: ArrayLike | None = None,
        stimulus_weights: ArrayLike | None = None,
    ) -> None:
        if not 0 <= blur < math.inf:
            raise InputError(f"blur must be finite and 0 or more, not {blur}")
        super().__init__(
            blurred(as_images(images), blur),
            uncertainty,
            weights=weights,
            priors=priors,
            stimuli=None if stimuli is None else blurred(as_images(stimuli, "stimuli"), blur),
            stimulus_weights=stimulus_weights,
        )
