"""How long work tells its caller how far it is."""

from collections.abc import Callable

Progress = Callable[[float], None]  # is told the share of the work that is done


def no_progress(share: float) -> None:
    """The default, for when nobody watches."""


def part_of(on_progress: Progress, start: float, end: float) -> Progress:
    """The progress of one step, which takes the whole from `start` to `end`."""
    return lambda share: on_progress(start + share * (end - start))
