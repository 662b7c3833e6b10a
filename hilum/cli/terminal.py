"""Progress, notes and tables. Results go to standard output, and everything else to standard error."""

import math
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from hilum.errors import some

if TYPE_CHECKING:
    import pandas as pd

_SECONDS_BETWEEN_LINES = 30


def note(text: str) -> None:
    print(_printable(text), file=sys.stderr)


def note_flagged(flagged: dict[str, str]) -> None:
    for status, heading in {"empty": "Empty reports", "unrecognised": "Reports with nothing recognised"}.items():
        report_ids = [report_id for report_id in flagged if flagged[report_id] == status]
        examples = f" ({some(report_ids)}). Their cells are empty." if report_ids else ""
        note(f"{heading}: {len(report_ids):,}{examples}")


def _printable(text: str) -> str:
    """Without the control characters through which a report could command the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


@contextmanager
def stages() -> Iterator[Callable[[str, float], None]]:
    """Yields a function that takes a stage and the share of it that is done. It shows the time left."""
    from rich.console import Console
    from rich.progress import Progress, TaskID

    console, tasks, logged_at = Console(stderr=True), dict[str, TaskID](), time.monotonic()

    def advance(stage: str, share: float) -> None:
        nonlocal logged_at
        if stage not in tasks:
            tasks[stage] = bar.add_task(stage, total=1, start=False)
            bar.reset(tasks[stage], completed=share)  # type: ignore[arg-type]
        bar.update(tasks[stage], completed=share)
        if not console.is_terminal and time.monotonic() - logged_at > _SECONDS_BETWEEN_LINES:  # as in a job's log
            left, logged_at = bar.tasks[tasks[stage]].time_remaining, time.monotonic()
            note(f"{stage}: {share:.0%}" + (f", about {math.ceil(left / 60)} min left" if left else ""))

    with Progress(console=console, transient=True, disable=not console.is_terminal, speed_estimate_period=600) as bar:
        yield advance


@contextmanager
def progress(description: str) -> Iterator[Callable[[float], None]]:
    with stages() as advance:
        advance(description, 0)
        yield partial(advance, description)


def show_table(frame: "pd.DataFrame", *, is_result: bool = True) -> None:
    import pandas as pd
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    def cell(value: object) -> Text:
        missing = pd.api.types.is_scalar(value) and pd.isna(value)
        return Text(
            "" if missing else _printable(f"{round(value, 3):.12g}" if isinstance(value, float) else str(value))
        )

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name, values in frame.items():
        table.add_column(
            cell(name), justify="right" if pd.api.types.is_numeric_dtype(values) else "left", overflow="fold"
        )
    for row in frame.itertuples(index=False):
        table.add_row(*map(cell, row))
    console = Console(stderr=not is_result)
    console.width = console.width if console.is_terminal else 10_000
    console.print(table)
