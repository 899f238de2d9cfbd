"""Set running text, from glyphs that are each drawn once."""

import itertools
from functools import cache

import numpy as np

from legibility.arrays import Floats
from legibility.fonts.face import Face
from legibility.fonts.ink import Tile
from legibility.fonts.raster import OVERSAMPLING
from legibility.fonts.symbols import graphemes


class LineSetter:
    """Lines `rows` high, with `baseline` rows above the baseline."""

    def __init__(
        self, face: Face, em_px: float, rows: int, baseline: int, tracking_em: float = 0.0
    ) -> None:
        self._face, self._em_px, self._tracking_em = face, em_px, tracking_em
        self._rows, self._baseline = rows, baseline
        self._glyph = cache(self._draw)

    def set(self, text: str) -> tuple[Floats, Floats]:
        """Ink (columns, rows), and the column of the middle of each grapheme's advance."""
        glyphs = self._face.shape(text, self._tracking_em)
        margin = 2 * round(self._em_px)
        pens = margin + self._em_px * np.cumsum([0, *(glyph.advance for glyph in glyphs)])
        ink = np.zeros((int(pens.max()) + margin, self._rows), np.float32)
        spans: dict[int, tuple[float, float]] = {}
        for glyph, (pen, end) in zip(glyphs, itertools.pairwise(pens.tolist()), strict=True):
            spans[glyph.cluster] = spans.get(glyph.cluster, (pen, end))[0], end
            pixels, _, left = self._glyph(glyph.id, glyph.dy)
            column, phase = divmod(
                round((pen + glyph.dx * self._em_px) * OVERSAMPLING), OVERSAMPLING
            )
            view = ink[max(column + left, 0) : column + left + pixels.shape[1]]
            view += pixels[phase, : len(view)]

        # Graphemes that one ligature stands for share its advance.
        backward = glyphs[0].cluster > glyphs[-1].cluster
        starts = np.cumsum([0, *map(len, graphemes(text))])[:-1]
        clusters = np.array(sorted(spans))
        owner = np.searchsorted(clusters, starts, "right") - 1
        share = (np.arange(len(owner)) - np.searchsorted(owner, owner) + 0.5) / np.bincount(owner)[
            owner
        ]
        first, last = np.array([spans[cluster] for cluster in clusters.tolist()])[owner].T
        return np.minimum(ink, 1), first + (1 - share if backward else share) * (last - first)

    def _draw(self, glyph: int, dy: float) -> Tile:
        """With pixels (phases, columns, rows), cut to the line's rows."""
        tile = self._face.draw_glyph(glyph, dy, self._em_px)
        if tile is None:
            return Tile(np.zeros((OVERSAMPLING, 0, self._rows), np.float32), 0, 0)
        rows = np.arange(self._rows) - self._baseline - tile.top
        inside = (rows >= 0) & (rows < tile.pixels.shape[1])
        pixels = tile.pixels.take(rows, 1, mode="clip") * inside[:, None]
        return Tile(np.ascontiguousarray(pixels.swapaxes(1, 2)), 0, tile.left)
