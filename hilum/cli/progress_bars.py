"""Progress on standard error: bars in a terminal, and elsewhere, as in a job's log, a line now and then."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from hilum.cli.terminal import note

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_SECONDS_BETWEEN_LINES = 30
_SPEED_WINDOW_SECONDS = 600  # over which the time left is estimated


@contextmanager
def progress(description: str) -> Iterator[Callable[[float], None]]:
    """Yield a function that takes the share of the work that is done."""
    with stages() as advance:
        advance(description, 0)
        yield partial(advance, description)


@contextmanager
def stages() -> Iterator[Callable[[str, float], None]]:
    """Yield a function that takes a stage and the share of it that is done."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    display = Progress(
        console=console, transient=True, disable=not console.is_terminal, speed_estimate_period=_SPEED_WINDOW_SECONDS
    )
    with display:
        yield _StageBars(display).advance


class _StageBars:
    def __init__(self, display: "Progress") -> None:
        self._display = display
        self._bars: dict[str, TaskID] = {}
        self._last_line_at = time.monotonic()

    def advance(self, stage: str, share: float) -> None:
        if stage not in self._bars:
            self._bars[stage] = self._display.add_task(stage, total=1, start=False)
            # A resumed stage starts part of the way, which must not count towards its speed.
            self._display.reset(self._bars[stage], completed=share)  # type: ignore[arg-type]
        self._display.update(self._bars[stage], completed=share)
        is_line_due = time.monotonic() - self._last_line_at > _SECONDS_BETWEEN_LINES
        if is_line_due and not self._display.console.is_terminal:
            self._write_line(stage, share)

    def _write_line(self, stage: str, share: float) -> None:
        self._last_line_at = time.monotonic()
        line = f"{stage}: {share:.0%}"
        seconds_left = self._display.tasks[self._bars[stage]].time_remaining
        if seconds_left:
            line += f", about {math.ceil(seconds_left / 60)} min left"
        note(line)
