"""Progress, notes and tables. Results go to standard output, and everything else to standard error."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


def note(text: str) -> None:
    print(_printable(text), file=sys.stderr)


def _printable(text: str) -> str:
    """Without the control characters through which a report could command the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


@contextmanager
def progress(description: str) -> Iterator[Callable[[float], None]]:
    """A bar on the terminal. Yields a function that takes the share that is done."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(description, total=1)
        yield lambda share: bar.update(task, completed=share)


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
