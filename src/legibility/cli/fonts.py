"""The commands that put a question to a font."""

import legibility as lg
from legibility.cli.shared import PRINTED, USUAL, Conditions, Delivery, keywords


def analyze(
    font: str | None = None, /, *, options: Conditions = USUAL, outputs: Delivery = PRINTED
) -> None:
    """How small can a font get, and which characters fail first?

    Args:
        font: A file, an installed family, sloan, or a folder of PNG images. Default: DejaVu Sans.
    """
    outputs.deliver(lg.analyze(font, **keywords(options)))
