"""What `check` holds a font to."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Limits:
    baseline: str | None = None
    """A saved `analyze --json` result, whose conditions are used again."""
    tolerance: float = 0.02
    """How much the threshold may grow, and a pair's confusion or the accuracy worsen."""
    max_threshold: str | None = None
    """The largest threshold em allowed: 8px, 2mm, 12arcmin."""
    min_accuracy: float | None = None
    """The least proportion correct at --size."""
    min_symbol_accuracy: float | None = None
    """The same for the worst symbol."""
    max_confusion: float | None = None
    """The most that any pair may be confused, at --size or else at the threshold."""
