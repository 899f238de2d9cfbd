"""The commands that put a question to a font."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import legibility as lg
from legibility.cli.shared import NO_LIMITS, PRINTED, USUAL, Characters, Conditions, Delivery, Gate


def analyze(
    font: str | None = None, /, *, options: Conditions = USUAL, outputs: Delivery = PRINTED
) -> None:
    """How small can a font get, and which characters fail first?

    Args:
        font: A file, an installed family, sloan, or a folder of PNG images. Default: DejaVu Sans.
    """
    outputs.deliver(lg.analyze(font, **options.given))


def compare(
    *fonts: str,
    match: str | None = None,
    all_instances: bool = False,
    options: Conditions = USUAL,
    outputs: Delivery = PRINTED,
) -> None:
    """Which font should I use, and did my edit help?

    Args:
        fonts: Files or installed families. With two, pairs are compared from first to second.
        match: What is held equal: x-height (the default), em, cap-height or width.
        all_instances: Take every named style of each font.
    """
    outputs.deliver(lg.compare(*fonts, match=match, all_instances=all_instances, **options.given))


def tune(
    font: str | None = None, /, *, options: Conditions = USUAL, outputs: Delivery = PRINTED
) -> None:
    """Which stylistic sets, character variants and axis values read best?

    Args:
        font: A file or an installed family. Any --feature or --axis is held as it is.
    """
    outputs.deliver(lg.tune(font, **options.given))


def alphabet(
    font: str | None = None,
    /,
    *,
    n: Annotated[int, Parameter(name=["-n", "--count"])] = 32,
    keep: Characters = "",
    exclude: Characters = "",
    length: int = 8,
    options: Conditions = USUAL,
    outputs: Delivery = PRINTED,
) -> None:
    """Which characters should my codes use?

    Args:
        font: A file or an installed family.
        n: How many to choose from the candidates, which --set, --chars or --symbols name.
        keep: Characters that must be in the alphabet.
        exclude: Characters that must not.
        length: The symbols in a code.
    """
    outputs.deliver(
        lg.alphabet(font, n, keep=keep, exclude=exclude, length=length, **options.given)
    )


def check(
    font: str | None = None,
    /,
    *,
    config: Path | None = None,
    limits: Gate = NO_LIMITS,
    options: Conditions = USUAL,
    outputs: Delivery = PRINTED,
) -> int:
    """A gate for CI: exit with 1 past a limit, or on a regression from a baseline.

    Args:
        font: A file or an installed family.
        config: A TOML file with any of these options. Those on the command line override it.
    """
    result = lg.check(font, config=config, **limits.given, **options.given)
    outputs.deliver(result)
    return 0 if result.passed else 1
