"""Open whatever a `FontSpec` names."""

import os
from dataclasses import replace
from pathlib import Path

from legibility.files import read_bytes
from legibility.fonts import sloan
from legibility.fonts.container import MAX_FONT_MB
from legibility.fonts.face import Face
from legibility.fonts.locate import is_font_name, locate
from legibility.fonts.spec import FontSpec


def open_font(spec: FontSpec) -> Face:
    source = os.path.expanduser(spec.source)  # noqa: PTH111
    if not (os.path.isfile(source) or os.sep in source or is_font_name(source)):  # noqa: PTH113
        if source.casefold() == "sloan":
            return Face(sloan.font_bytes(), "sloan", spec, sloan.LETTERS)
        path, face, instance = locate(spec)
        source = str(path)
        spec = replace(spec, face=face if spec.face is None else spec.face, instance=instance)
    return Face(read_bytes(source, MAX_FONT_MB), str(Path(source).absolute()), spec)
