"""Calibrate the perceptual model's noise as an eye clinic would, on the Sloan letters."""

from dataclasses import replace

from legibility.fonts.opening import open_font
from legibility.fonts.spec import FontSpec
from legibility.models.perceptual import PerceptualModel
from legibility.observer.engine import Observer
from legibility.vision.letter_code import Constants

CHART_CRITERION = 0.6
ACUITY_LETTER_ARCMIN = 5.0
PELLI_ROBSON_LETTER_ARCMIN = 168.0


def calibrated(constants: Constants) -> PerceptualModel:
    """A normal viewer who reads 5′ letters at full contrast, and 2.8° ones at their score."""
    face = open_font(FontSpec("sloan"))
    ink = face.render(face.default_symbols, 64)
    model = PerceptualModel(constants=constants)

    def excess(em_arcmin: float) -> float:
        """How many times the contrast needed the letters have."""
        noise = Observer(model.sight(ink)(em_arcmin).images).threshold(CHART_CRITERION, 0, 40_000)
        assert noise.noise is not None
        return noise.noise

    faintest = 10**-model.viewer.contrast_sensitivity
    for _ in range(4):  # each noise all but ignores the other's test, so this settles at once
        model = replace(model, early_noise=model.early_noise * excess(ACUITY_LETTER_ARCMIN))
        late_noise = model.late_noise * excess(PELLI_ROBSON_LETTER_ARCMIN) * faintest
        model = replace(model, late_noise=late_noise)
    return model
