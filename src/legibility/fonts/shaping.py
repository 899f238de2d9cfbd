"""Text becomes positioned glyphs: by HarfBuzz for OpenType, and plainly for older formats."""

import codecs
import ctypes
import unicodedata
from typing import NamedTuple, Protocol

import freetype
import uharfbuzz as hb

from legibility.errors import InputError, listing
from legibility.fonts.locate import name_key
from legibility.fonts.spec import FontSpec
from legibility.fonts.symbols import describe


class Glyph(NamedTuple):
    """Lengths are in ems."""

    id: int
    cluster: int
    """The index of the first character that it stands for."""
    advance: float
    dx: float = 0.0
    dy: float = 0.0


class Axis(NamedTuple):
    minimum: float
    default: float
    maximum: float

    def holds(self, value: float) -> bool:
        return self.minimum <= value <= self.maximum


class Shaper(Protocol):
    family: str
    style: str
    features: list[str]
    axes: dict[str, Axis]
    instances: dict[str, dict[str, float]]

    def configure(self, location: dict[str, float]) -> None: ...

    def shape(self, text: str, features: dict[str, int]) -> list[Glyph]: ...


class OpenTypeShaper:
    def __init__(self, data: bytes, index: int) -> None:
        self._face = face = hb.Face(data, index)
        self._font = hb.Font(face)
        self.family: str = face.get_name(16) or face.get_name(1) or ""
        self.style: str = face.get_name(17) or face.get_name(2) or ""
        self.features = sorted(
            {
                tag
                for table in ("GSUB", "GPOS")
                for script in range(len(face.get_table_script_tags(table)))
                for tag in face.get_language_feature_tags(table, script)
            }
            | ({"kern"} & set(face.table_tags))
        )
        self.axes = {
            a.tag: Axis(a.min_value, a.default_value, a.max_value) for a in face.axis_infos
        }
        self.instances = {
            face.get_name(i.subfamily_name_id): dict(zip(self.axes, i.design_coords, strict=True))
            for i in face.named_instances
        }
        self._coloured = not {"COLR", "CBDT", "sbix", "SVG "}.isdisjoint(face.table_tags)

    def configure(self, location: dict[str, float]) -> None:
        self._font.set_variations(location)

    def shape(self, text: str, features: dict[str, int]) -> list[Glyph]:
        buffer = hb.Buffer()
        buffer.add_codepoints(list(map(ord, text)))
        buffer.guess_segment_properties()
        buffer.language = "und"  # the user's locale must not choose the glyphs
        hb.shape(self._font, buffer, features)
        em = self._face.upem
        glyphs = [
            Glyph(
                info.codepoint, info.cluster, at.x_advance / em, at.x_offset / em, at.y_offset / em
            )
            for info, at in zip(buffer.glyph_infos, buffer.glyph_positions or [], strict=True)
        ]
        if self._coloured and any(self._in_colour(glyph.id) for glyph in glyphs):
            raise InputError(
                f"{self.family} draws {describe(text)} in colour; only ink is measured"
            )
        return glyphs

    def _in_colour(self, glyph: int) -> bool:
        return bool(
            self._face.get_glyph_color_layers(glyph)
            or self._face.glyph_has_color_paint(glyph)
            or len(self._face.get_glyph_color_svg(glyph))
            or len(self._font.get_glyph_color_png(glyph))
        )


class PlainShaper:
    """For Type 1, BDF and PCF, which hold no shaping rules: a glyph a character, left to right."""

    def __init__(self, face: freetype.Face) -> None:
        self._face = face
        self.family: str = (face.family_name or b"").decode("latin-1")
        self.style: str = (face.style_name or b"").decode("latin-1")
        self.features: list[str] = []
        self.axes: dict[str, Axis] = {}
        self.instances: dict[str, dict[str, float]] = {}
        unicode = any(m.encoding == freetype.FT_ENCODING_UNICODE for m in face.charmaps)
        self._codec = None if unicode else self._legacy_codec()

    def _legacy_codec(self) -> str:
        encoding, registry = ctypes.c_char_p(), ctypes.c_char_p()
        freetype.raw._lib.FT_Get_BDF_Charset_ID(
            self._face._FT_Face, ctypes.byref(encoding), ctypes.byref(registry)
        )
        charset = b"-".join(filter(None, [registry.value, encoding.value])).decode("latin-1")
        try:
            codec = codecs.lookup(charset).name
            self._face.set_charmap(self._face.charmaps[0])
        except (LookupError, ValueError):
            raise InputError(
                f"{self.family} has no Unicode map, and its encoding ({charset or 'none'}) "
                "is not one that can be translated"
            ) from None
        return codec

    def configure(self, location: dict[str, float]) -> None:
        pass

    def shape(self, text: str, features: dict[str, int]) -> list[Glyph]:
        composed = unicodedata.normalize("NFC", text)
        if len(composed) > 1 and any(
            unicodedata.category(c)[0] == "M" or unicodedata.bidirectional(c) in ("R", "AL")
            for c in composed
        ):
            raise InputError(f"{describe(text)} needs shaping rules, which {self.family} lacks")
        glyphs = []
        for cluster, character in enumerate(composed):
            code = ord(character)
            if self._codec:
                code = int.from_bytes(character.encode(self._codec, "ignore"))
            glyph = self._face.get_char_index(code) if code else 0
            advance = 0.0
            if self._face.is_scalable:
                units = self._face.get_advance(glyph, freetype.FT_LOAD_NO_SCALE)
                advance = units / self._face.units_per_EM
            glyphs.append(Glyph(glyph, cluster, advance))
        return glyphs


def checked_features(shaper: Shaper, spec: FontSpec) -> dict[str, int]:
    for tag, _ in spec.features:
        if tag not in shaper.features:
            has = listing(shaper.features, 60)
            raise InputError(f"{shaper.family} has no feature {tag!r}; it has {has}")
    return dict(spec.features)


def checked_location(shaper: Shaper, spec: FontSpec) -> dict[str, float]:
    """A value for every axis: the default, then the named instance's, then the user's."""
    location = {tag: axis.default for tag, axis in shaper.axes.items()}
    if spec.instance is not None:
        instances = shaper.instances or {shaper.style: location}
        named = {name_key(name): place for name, place in instances.items()}
        if name_key(spec.instance) not in named:
            raise InputError(
                f"{shaper.family} has no instance {spec.instance!r}; it has {listing(instances)}"
            )
        location |= named[name_key(spec.instance)]
    for tag, value in spec.axes:
        if tag not in shaper.axes:
            raise InputError(f"{shaper.family} has no axis {tag!r}; it has {listing(shaper.axes)}")
        low, _, high = shaper.axes[tag]
        if not shaper.axes[tag].holds(value):
            raise InputError(
                f"{shaper.family}'s {tag} runs from {low:g} to {high:g}, not {value:g}"
            )
        location[tag] = value
    return location
