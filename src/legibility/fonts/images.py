"""PNG images as symbols: icons, segment displays, or the stimuli of an experiment."""

import base64
import hashlib
import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from legibility.arrays import Floats
from legibility.errors import InputError, listing
from legibility.files import read_bytes
from legibility.fonts.ink import Ink, Tile
from legibility.fonts.spec import FontInfo
from legibility.fonts.symbols import MAX_SYMBOLS

MAX_IMAGE_PIXELS = 4096**2


def read_ink(path: Path) -> Floats:
    """How far each pixel is from the background, which is what most of the border shows."""
    data = read_bytes(path, most_mb=64)
    try:
        with Image.open(io.BytesIO(data)) as image:
            if image.width * image.height > MAX_IMAGE_PIXELS:
                raise ValueError(f"it has more than the limit of {MAX_IMAGE_PIXELS:,} pixels")
            ImageOps.exif_transpose(image, in_place=True)
            deep = image.mode.startswith("I")
            pixels = np.asarray(image if deep else image.convert("LA"), np.float32)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        cause = "it is not an image" if isinstance(error, UnidentifiedImageError) else error
        raise InputError(f"can't read {path}: {cause}") from None
    if deep:
        grey = pixels / 65535
    else:
        grey, alpha = np.moveaxis(pixels / 255, 2, 0)
        # What is transparent shows the shade that is farthest from the drawing's.
        grey = grey * alpha + (1 - alpha) * ((grey * alpha).sum() <= alpha.sum() / 2)
    border = np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]])
    ink: Floats = np.abs(grey - np.quantile(border, 0.5, method="nearest"))
    if not ink.any():
        raise InputError(f"{path} is blank")
    return ink


def png_url(levels: Floats) -> str:
    """Grey or RGB levels from 0 to 1, as a data URL."""
    out = io.BytesIO()
    Image.fromarray(np.round(255 * levels.clip(0, 1)).astype(np.uint8)).save(out, "PNG")
    return "data:image/png;base64," + base64.b64encode(out.getvalue()).decode()


class ImageFolder:
    """Each image is a symbol, named after its file. The em is the tallest image's height."""

    def __init__(self, folder: Path) -> None:
        paths = sorted(
            path
            for path in folder.iterdir()
            if path.suffix.lower() == ".png" and not path.name.startswith(".")
        )
        if not 2 <= len(paths) <= MAX_SYMBOLS:
            raise InputError(
                f"{folder} is a folder with {len(paths)} PNG images; "
                f"to stand for a font it needs 2 to {MAX_SYMBOLS:,}"
            )
        pictures = ".jpg", ".jpeg", ".gif", ".bmp", ".svg", ".tif", ".tiff", ".webp"
        self._others = sorted(p.name for p in folder.iterdir() if p.suffix.lower() in pictures)
        self._paths = {path.stem: path for path in paths}
        self.default_symbols = tuple(self._paths)
        digest, self._peak, self._height = hashlib.sha256(), 0.0, 0
        for path in paths:
            ink = read_ink(path)
            digest.update(path.name.encode(errors="replace") + path.read_bytes())
            self._peak, self._height = max(self._peak, ink.max()), max(self._height, len(ink))
        where = folder.resolve()
        self.info = FontInfo(
            where.name, str(where), 0, digest.hexdigest(), None, {}, {}, None, None, None
        )

    def render(
        self,
        symbols: Sequence[str],
        em_px: float,
        *,
        tracking_em: float = 0.0,
        phases: int = 1,
        hinted: bool = False,
    ) -> Ink:
        """The images, standing on their lower edges. They are shrunk but never enlarged."""
        if tracking_em or hinted:
            raise InputError("tracking and hinting apply to fonts, not to images")
        if missing := self.lacks(symbols):
            raise InputError(f"{self.info.path} has no image named {listing(missing, 6)}")
        scale = min(max(round(em_px), 1) / self._height, 1)
        tiles = []
        for symbol in symbols:
            image = Image.fromarray(read_ink(self._paths[symbol]) / self._peak)
            width, height = (max(round(side * scale), 1) for side in image.size)
            pixels = np.asarray(image.resize((width, height), Image.Resampling.BOX))
            tiles.append(Tile(pixels[None], -height, -(width // 2)))
        return Ink.of(tiles, self._height * scale)

    def lacks(self, symbols: Sequence[str]) -> list[str]:
        return [symbol for symbol in symbols if symbol not in self._paths]

    def notes(self, symbols: Sequence[str]) -> list[str]:
        notes = ["Sizes are the height of an image. Its strongest ink has the stated contrast."]
        if self._others:
            notes.append(f"Only PNG images are read, so not {listing(self._others, 6)}.")
        return notes
