"""Open whatever a `FontSpec` names."""

import os
from dataclasses import replace
from pathlib import Path

from legibility.errors import InputError
from legibility.files import read_bytes
from legibility.fonts import sloan
from legibility.fonts.container import MAX_FONT_MB
from legibility.fonts.face import Face
from legibility.fonts.images import ImageFolder
from legibility.fonts.locate import is_font_name, locate
from legibility.fonts.spec import FontSpec

Typeface = Face | ImageFolder


def open_font(spec: FontSpec) -> Face:
    source = os.path.expanduser(spec.source)
    if not (os.path.isfile(source) or os.path.dirname(source) or is_font_name(source)):
        if source.casefold() == "sloan":
            return Face(sloan.font_bytes(), "sloan", spec, sloan.LETTERS)
        path, face, instance = locate(spec)
        source = str(path)
        spec = replace(spec, face=face if spec.face is None else spec.face, instance=instance)
    return Face(read_bytes(source, MAX_FONT_MB), os.path.abspath(source), spec)


def open_typeface(spec: FontSpec) -> Typeface:
    """A font, or a folder of images."""
    if not os.path.isdir(os.path.expanduser(spec.source)):
        return open_font(spec)
    if spec.face or spec.instance or spec.axes or spec.features:
        raise InputError(f"{spec.source} is a folder of images, with no faces, axes or features")
    return ImageFolder(Path(spec.source).expanduser())
