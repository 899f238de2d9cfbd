"""The one exception that means "the input is at fault"."""

import importlib.util
from collections.abc import Iterable
from numbers import Real


class InputError(ValueError):
    """Bad input. The message is one line that names the cause, fit to show to a user."""


def listing(items: Iterable[object], most: int = 30) -> str:
    """Join items for a message, cutting a long list short."""
    names = [str(item) for item in items]
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return (", ".join(names[:most]) or "none") + more


def within(name: str, value: float, low: float, high: float, unit: str = "") -> None:
    """Refuse a value outside a closed range, or one that is not a number."""
    if not isinstance(value, Real) or not low <= value <= high:
        raise InputError(f"the {name} must lie from {low:g} to {high:g}{unit}, not {value!r}")


def require_extra(extra: str, *modules: str) -> None:
    """Refuse, with the command that installs it, if an optional part is missing."""
    if not all(map(importlib.util.find_spec, modules)):
        raise InputError(
            f"this needs the {extra} extra; in the project's folder, run: pip install '.[{extra}]'"
        )
