"""One face of a font, at one design location, with its features chosen."""

import hashlib
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import RLock

import freetype

from legibility.errors import InputError, listing
from legibility.fonts import container
from legibility.fonts.ink import Ink, Tile
from legibility.fonts.library import SafeFace
from legibility.fonts.raster import OVERSAMPLING, Outlines, draw_native, native_glyph
from legibility.fonts.shaping import (
    Glyph,
    OpenTypeShaper,
    PlainShaper,
    Shaper,
    checked_features,
    checked_location,
)
from legibility.fonts.spec import USUAL_STRIKE_PX, FontInfo, FontSpec
from legibility.fonts.symbols import SETS, describe, graphemes


class Face:
    def __init__(self, data: bytes, path: str, spec: FontSpec, default_set: str = SETS["alnum"]):
        self.default_symbols = tuple(default_set)
        self._label, index = Path(path).name, spec.face or 0
        self._lock = RLock()  # a FreeType face has one glyph slot
        digest = hashlib.sha256(data).hexdigest()
        data = container.unwrapped(data, index, self._label)
        with self._freetype_errors("is not a font, or is damaged"):
            self._ft = SafeFace(io.BytesIO(data), index)
            self.shaper: Shaper = (
                OpenTypeShaper(data, index) if container.is_sfnt(data) else PlainShaper(self._ft)
            )
            self._features = checked_features(self.shaper, spec)
            location = checked_location(self.shaper, spec)
            if location:
                self.shaper.configure(location)
                self._ft.set_var_design_coords(list(location.values()))
            self._outlines = Outlines(self._ft)
            self._strike_px = None if self._ft.is_scalable else self._select_strike(spec.strike_px)
            self._tops: dict[int, float | None] = {}
            cap_height, x_height = self._height("H"), self._height("x")

        instance = next((n for n, at in self.shaper.instances.items() if at == location), None)
        style = instance or " ".join(f"{tag}={value:g}" for tag, value in location.items())
        self.info = FontInfo(
            name=f"{self.shaper.family or self._label} {style or self.shaper.style}".strip(),
            path=path,
            face=index,
            sha256=digest,
            instance=instance,
            axes=location,
            features=self._features,
            strike_px=self._strike_px,
            cap_height_em=cap_height,
            x_height_em=x_height,
        )

    def render(
        self,
        symbols: Sequence[str],
        em_px: float,
        *,
        tracking_em: float = 0.0,
        phases: int = 1,
        hinted: bool = False,
        centred: bool = True,
    ) -> Ink:
        """Draw each symbol. A bitmap font comes at its strike's size, whatever `em_px` is."""
        with self._freetype_errors("is damaged"):
            if missing := self.lacks(symbols):
                raise InputError(
                    f"{self.info.name} has no ink for {listing(map(describe, missing), 6)}"
                )
            runs = [self.shape(symbol, tracking_em) for symbol in symbols]
            tiles: list[Tile]
            if self._strike_px or hinted:
                em_px = self._strike_px or max(round(em_px), 1)
                if not self._strike_px:
                    self._ft.set_pixel_sizes(0, int(em_px))
                tiles = [draw_native(self._ft, run, em_px, centred) for run in runs]
            else:
                tiles = [self._outlines.draw(run, em_px, phases, centred) for run in runs]
        return Ink.of(tiles, em_px)

    def draw_glyph(self, glyph: int, dy_em: float, em_px: float) -> Tile | None:
        """One outline glyph at every sub-pixel phase, about its origin. None if it is blank."""
        if self._strike_px:
            raise InputError(f"running text needs outlines, and {self.info.name} has none")
        with self._freetype_errors("is damaged"):
            if self._top(glyph) is None:
                return None
            return self._outlines.draw([Glyph(glyph, 0, 0, 0, dy_em)], em_px, OVERSAMPLING, False)

    def shape(self, text: str, tracking_em: float = 0.0) -> list[Glyph]:
        """As in CSS, tracking turns optional ligatures off unless they were asked for."""
        features = ({"liga": 0, "clig": 0} if tracking_em else {}) | self._features
        glyphs = self.shaper.shape(text, features)
        if self._strike_px:
            glyphs = [glyph._replace(advance=0.0) for glyph in glyphs]
        for i, glyph in enumerate(glyphs[:-1]):
            if glyphs[i + 1].cluster != glyph.cluster:
                glyphs[i] = glyph._replace(advance=glyph.advance + tracking_em)
        return glyphs

    def lacks(self, symbols: Sequence[str]) -> list[str]:
        """The characters that would come out as the missing-glyph box or as nothing."""
        parts = (
            part
            for symbol in symbols
            for part in ([c for c in graphemes(symbol) if not c.isspace()] or [symbol])
        )
        spaces = {c for symbol in symbols for c in symbol if c.isspace()}
        return [
            *(part for part in dict.fromkeys(parts) if not self._inked(self.shape(part))),
            *(space for space in spaces if not all(glyph.id for glyph in self.shape(space))),
        ]

    def width_em(self, text: str, tracking_em: float = 0.0) -> float:
        """The advance width of a line of text."""
        glyphs = self.shape(text, tracking_em)
        width = sum(glyph.advance for glyph in glyphs)
        for glyph in glyphs if self._strike_px else []:
            with self._lock:
                native_glyph(self._ft, glyph.id)
                width += self._ft.glyph.advance.x / 64 / self._strike_px
        return width

    def mean_advance_em(self, symbols: Sequence[str], tracking_em: float = 0.0) -> float:
        widths = [self.width_em(symbol, tracking_em) + tracking_em for symbol in symbols]
        return sum(widths) / len(widths)

    def notes(self, symbols: Sequence[str]) -> list[str]:
        """What a reader of the result should know about the glyphs measured."""
        notes = []
        if self._strike_px and len(strikes := self._strikes()) > 1:
            sizes = listing(f"{size:g}" for size in strikes)
            notes.append(f"The {self._strike_px:g} px strike was measured; there are {sizes} px.")
        if stand_ins := self._stand_ins(symbols):
            notes.append(f"This is a symbol font: it draws {listing(stand_ins, 4)}.")
        return notes

    def _stand_ins(self, symbols: Sequence[str]) -> list[str]:
        """Letters whose glyphs, by their names or the character map, are something else."""
        letters = [s for s in symbols if len(s) == 1 and s.isascii() and s.isalpha()]
        if any(m.encoding == freetype.FT_ENCODING_MS_SYMBOL for m in self._ft.charmaps):
            return [f"{letter} as a symbol" for letter in letters]
        if not self._ft.has_glyph_names:
            return []
        found = []
        for letter in letters:
            name = self._ft.get_glyph_name(self._ft.get_char_index(letter)).decode("latin-1")
            if name != letter:
                from fontTools.agl import toUnicode

                meaning = toUnicode(name, isZapfDingbats=True)
                if meaning and meaning.casefold() != letter.casefold():
                    found.append(f"{letter} as {meaning}")
        return found

    def _strikes(self) -> list[float]:
        return [size.y_ppem / 64 or size.height for size in self._ft.available_sizes]

    def _select_strike(self, wanted_px: float | None) -> float:
        strikes = self._strikes()
        if self._ft.face_flags & 1 << 14 or not strikes:  # FT_FACE_FLAG_COLOR
            raise InputError(
                f"{self._label} has neither outlines nor one-colour bitmaps to measure"
            )
        strike = min(strikes, key=lambda size: abs(size - (wanted_px or USUAL_STRIKE_PX)))
        if wanted_px and abs(strike - wanted_px) >= 0.5:
            raise InputError(
                f"{self._label} is a bitmap font with no {wanted_px:.3g} px size; "
                f"it has {listing(f'{size:g}' for size in strikes)} px"
            )
        self._ft.select_size(strikes.index(strike))
        return strike

    def _top(self, glyph: int) -> float | None:
        # Not functools.cache, whose reference cycle would keep a large font in memory.
        if glyph not in self._tops:
            with self._lock:
                self._tops[glyph] = self._measure_top(glyph)
        return self._tops[glyph]

    def _measure_top(self, glyph: int) -> float | None:
        """The height of a glyph's ink in ems, or None if it has none."""
        if self._strike_px:
            tile = native_glyph(self._ft, glyph)
            return -tile.top / self._strike_px if tile.pixels.size else None
        box = self._outlines.box(glyph)
        return box[2] if box else None

    def _inked(self, glyphs: list[Glyph]) -> bool:
        return all(g.id for g in glyphs) and any(self._top(g.id) is not None for g in glyphs)

    def _height(self, letter: str) -> float | None:
        try:
            glyphs = self.shaper.shape(letter, {})
        except InputError:  # drawn in colour
            return None
        top = self._top(glyphs[0].id) if self._inked(glyphs) else None
        return top if top and top > 0 else None

    @contextmanager
    def _freetype_errors(self, verdict: str) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except freetype.FT_Exception as error:
            cause = str(error).partition("(")[2].rstrip(")")
            raise InputError(f"{self._label} {verdict} ({cause})") from None
        except UnicodeError:
            raise InputError(f"{self._label} is damaged (a tag or name is not text)") from None
