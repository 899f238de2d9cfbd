"""What the text is shown on: its light, its colours and perhaps its pixel grid."""

from dataclasses import dataclass, replace

import numpy as np

from legibility.errors import InputError, within
from legibility.fonts.ink import Ink

REFERENCE_LUMINANCE = 100.0


@dataclass(frozen=True)
class Display:
    text: float = 0.0
    """The text's luminance, as a share of white."""
    background: float = 1.0
    white_cd_m2: float = REFERENCE_LUMINANCE
    glare_cd_m2: float = 0.0
    """Veiling luminance, added to text and background alike."""
    ppi: float | None = None
    gamma: float = 2.2
    """The encoding in which a pixel grid mixes text and background; 1 mixes light."""
    hinting: bool = False

    def __post_init__(self) -> None:
        within("luminance", self.white_cd_m2, 0.01, 100_000, " cd/m²")
        within("glare", self.glare_cd_m2, 0, 100_000, " cd/m²")
        for share in self.text, self.background:
            within("share of white", share, 0, 1.001)
        within("gamma", self.gamma, 0.5, 3)
        if self.ppi is not None:
            within("ppi", self.ppi, 0.1, 10_000)
        elif self.hinting:
            raise InputError("hinting needs a pixel grid; give --ppi")

    @property
    def light_on_dark(self) -> bool:
        return self.text > self.background

    @property
    def lighter_cd_m2(self) -> float:
        return max(self.text, self.background) * self.white_cd_m2

    @property
    def contrast(self) -> float:
        """Weber contrast against the lighter of the two colours, so that it runs from 0 to 1."""
        difference = abs(self.text - self.background) * self.white_cd_m2
        return difference and difference / (self.lighter_cd_m2 + self.glare_cd_m2)

    def as_light(self, ink: Ink) -> Ink:
        """Partly covered pixels as shares of the full difference in luminance."""
        if self.gamma == 1 or self.text == self.background:
            return ink
        text, background = self.text ** (1 / self.gamma), self.background ** (1 / self.gamma)
        light = np.abs(background + ink.images * (text - background)) ** self.gamma
        share = (light - self.background) / (self.text - self.background)
        return replace(ink, images=np.where(ink.images > 0, share, 0))


def luminances(color: str | None, background: str | None) -> tuple[float, float]:
    """The relative luminances of CSS colours; black on white by default."""
    from coloraide import Color

    def parsed(text: str) -> Color:
        try:
            return Color(str(text)).convert("srgb").fit()
        except ValueError:
            raise InputError(f"{text!r} is not a CSS colour") from None

    text, behind = parsed(color or "black"), parsed(background or "white")
    if behind.alpha() < 1:
        raise InputError(f"the background {background!r} must be opaque")
    return Color.layer([text, behind], space="srgb").luminance(), behind.luminance()
