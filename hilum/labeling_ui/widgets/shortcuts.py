"""Keyboard shortcuts for numbered choices."""

_HIGHEST_DIGIT = 9


def digit_shortcut(number: int) -> str | None:
    """The key for a choice, counted from 1. Those after the ninth have none."""
    return str(number) if number <= _HIGHEST_DIGIT else None
