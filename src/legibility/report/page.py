"""A document as one self-contained page."""

import base64
import io
from functools import cache

import jinja2
import numpy as np
from PIL import Image

from legibility.arrays import Floats
from legibility.report import charts
from legibility.report.document import Document
from legibility.version import __version__


def data_url(contrast: Floats, light_on_dark: bool = False) -> str:
    """A PNG whose luminance, not its grey level, follows the contrast."""
    light = (contrast if light_on_dark else 1 - contrast).clip(0, 1)
    out = io.BytesIO()
    Image.fromarray(np.round(255 * light ** (1 / 2.2)).astype(np.uint8)).save(out, "PNG")
    return "data:image/png;base64," + base64.b64encode(out.getvalue()).decode()


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("legibility.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        data_url=data_url, frame=charts, version=__version__, argwhere=np.argwhere
    )
    return environment


def as_html(document: Document) -> str:
    page = _environment().get_template("page.html").render(document=document)
    return page.encode(errors="replace").decode()
