"""People's units, and the one place where lengths, pixels and angles are converted."""

import math
import re

from legibility.errors import InputError, listing

CSS_PPI = 96.0
MM_PER_INCH = 25.4
MM_PER_POINT = MM_PER_INCH / 72
_MM = {"mm": 1, "cm": 10, "m": 1000, "in": MM_PER_INCH, "ft": 304.8, "pt": MM_PER_POINT}
_ARCMIN = {"arcmin": 1, "deg": 60}
_SPELLINGS = {"′": "arcmin", "°": "deg", '"': "in", "inch": "in", "inches": "in", "feet": "ft"}
_NUMBER = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?"

ACUITY_PRESETS = {"normal": 0.0, "mild": 0.35, "moderate": 0.75, "severe": 1.2}
"""logMAR: normal sight, and three degrees of low vision."""


def _quantity(text: object, name: str, units: list[str]) -> tuple[float, str]:
    match = re.fullmatch(rf"({_NUMBER})\s*(\S+?)", str(text).strip().lower())
    unit = _SPELLINGS.get(match[2], match[2]) if match else None
    if not match or unit not in units:
        raise InputError(
            f"can't read the {name} {text!r}; give a number and a unit: {listing(units)}"
        )
    if not 1e-6 < float(match[1]) < 1e9:
        raise InputError(f"the {name} must be positive and finite, not {text!r}")
    return float(match[1]), unit


def pixel_mm(ppi: float | None) -> float:
    return MM_PER_INCH / (ppi or CSS_PPI)


def parse_distance_mm(text: str) -> float:
    value, unit = _quantity(text, "distance", list(_MM))
    return value * _MM[unit]


def parse_size_mm(text: str, distance_mm: float, ppi: float | None, name: str = "size") -> float:
    value, unit = _quantity(text, name, ["px", *_MM, *_ARCMIN])
    if unit in _ARCMIN:
        if value * _ARCMIN[unit] >= 180 * 60:
            raise InputError(f"the {name} must be under 180°, not {text!r}")
        return size_mm(value * _ARCMIN[unit], distance_mm)
    return value * (pixel_mm(ppi) if unit == "px" else _MM[unit])


def parse_tracking_em(text: str | float) -> float:
    match = re.fullmatch(rf"({_NUMBER})\s*(em|%)?", str(text).strip().lower())
    if not match:
        raise InputError(f"can't read the tracking {text!r}; write it like 0.02em or -2%")
    return float(match[1]) / (100 if match[2] == "%" else 1)


def parse_acuity_logmar(text: str) -> float:
    spelled = re.sub(r"\s", "", str(text)).lower()
    if spelled in ACUITY_PRESETS:
        return ACUITY_PRESETS[spelled]
    if match := re.fullmatch(rf"({_NUMBER})logmar", spelled):
        return float(match[1])
    match = re.fullmatch(rf"({_NUMBER})/({_NUMBER})", spelled)
    if match and min(float(match[1]), float(match[2])) > 0:
        return math.log10(float(match[2])) - math.log10(float(match[1]))
    raise InputError(
        f"can't read the acuity {text!r}; write it like 20/40, 6/12 or 0.3logmar, "
        f"or use one of {listing(ACUITY_PRESETS)}"
    )


def angle_arcmin(size_mm: float, distance_mm: float) -> float:
    return math.degrees(2 * math.atan(size_mm / (2 * distance_mm))) * 60


def size_mm(angle_arcmin: float, distance_mm: float) -> float:
    return 2 * distance_mm * math.tan(math.radians(angle_arcmin / 60) / 2)


def distance_mm(length_mm: float, angle_arcmin: float) -> float:
    return length_mm / size_mm(angle_arcmin, 1.0)


def decibels(ratio: float) -> float:
    """Contrast in dB, as the paper gives it: 18% is -14.9 dB."""
    return 20 * math.log10(ratio)


def from_decibels(level_db: float) -> float:
    return float(10 ** (level_db / 20))
