"""Small, serializable values that name a font and say what was measured."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from legibility.errors import InputError

DEFAULT_FONT = "DejaVu Sans"
USUAL_STRIKE_PX = 16


@dataclass(frozen=True)
class FontSpec:
    source: str = DEFAULT_FONT
    """A file, a folder of PNG images, an installed family name, or `sloan`."""
    face: int | None = None
    instance: str | None = None
    axes: tuple[tuple[str, float], ...] = ()
    features: tuple[tuple[str, int], ...] = ()
    strike_px: float | None = None
    """The size to take from a bitmap font."""
    variable: bool = False
    """Of an installed family, prefer the variable file even when no axis is set."""


@dataclass(frozen=True)
class FontInfo:
    """The font that was measured, in enough detail to find it again."""

    name: str
    path: str
    face: int
    sha256: str
    instance: str | None
    axes: dict[str, float]
    features: dict[str, int]
    strike_px: float | None
    cap_height_em: float | None
    """Measured on `H`; None if the font has none."""
    x_height_em: float | None
    """Measured on `x`; None if the font has none."""


def _items(values: str | Iterable[str]) -> list[str]:
    text = values if isinstance(values, str) else ",".join(values)
    return re.sub(r"\s*=\s*", "=", text).replace(",", " ").split()


def parse_features(values: str | Iterable[str]) -> tuple[tuple[str, int], ...]:
    """`ss02`, `-liga` and `cv01=2` as (tag, value) pairs."""
    features = {}
    for item in _items(values):
        match = re.fullmatch(r"([+-]?)(\w{1,4})(?:=(\d{1,3}))?", item)
        if not match:
            raise InputError(f"can't read the feature {item!r}; write it like ss02, liga=0, cv01=2")
        sign, tag, value = match.groups()
        features[tag] = 0 if sign == "-" else int(value or 1)
    return tuple(features.items())


def parse_axes(values: str | Iterable[str] | Mapping[str, float]) -> tuple[tuple[str, float], ...]:
    """`wght=500` as (tag, value) pairs."""
    if isinstance(values, Mapping):
        values = [f"{tag}={value}" for tag, value in values.items()]
    axes = {}
    for item in _items(values):
        tag, _, value = item.partition("=")
        try:
            axes[tag] = float(value)
        except ValueError:
            axes[tag] = math.nan
        if not math.isfinite(axes[tag]):
            raise InputError(f"can't read the axis {item!r}; write it like wght=500")
    return tuple(axes.items())
