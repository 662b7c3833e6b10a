"""Notes and tables. Results go to standard output, and everything else to standard error."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from hilum.errors import some

if TYPE_CHECKING:
    import pandas as pd

# All but the line feed, and with those that reverse the direction of the text after them.
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_DECIMALS = 3
_UNWRAPPED_WIDTH = 10_000


def note(text: str) -> None:
    """Print to standard error."""
    print(printable(text), file=sys.stderr)


def written_to(path: Path | None) -> str:
    """The end of a note on an output: ", in FILE", or nothing if it has no file."""
    return f", in {path}" if path else ""


def note_superseded(count: int) -> None:
    if count:
        note(f"Superseded by a later version: {count:,}")


def note_flagged(flagged: dict[str, str]) -> None:
    """Count the reports that were not read, from each one's status by its id."""
    from hilum.api.results import by_cause

    note(f"Reports not read, whose cells are all empty: {len(flagged):,}")
    for cause, report_ids in by_cause(flagged).items():
        note(f"  {cause} ({flagged[report_ids[0]]}): {len(report_ids):,} ({some(report_ids)})")
    if "other_exam" in flagged.values():
        note("To label other examinations all the same, pass --exams any to `hilum label` or `hilum add`.")


def show_table(frame: "pd.DataFrame", *, is_result: bool = True) -> None:
    """Print a table for people: a result to standard output, and any other to standard error."""
    import pandas as pd
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    def cell(value: object) -> Text:  # a Text, since rich would read a str as markup
        if pd.api.types.is_scalar(value) and pd.isna(value):
            return Text("")
        if isinstance(value, float):
            return Text(f"{round(value, _DECIMALS):.12g}")
        return Text(printable(str(value)))

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name, values in frame.items():
        is_numeric = pd.api.types.is_numeric_dtype(values)
        table.add_column(cell(name), justify="right" if is_numeric else "left", overflow="fold")
    for row in frame.itertuples(index=False):
        cells = [cell(value) for value in row]
        table.add_row(*cells)
    console = Console(stderr=not is_result)
    if not console.is_terminal:
        console.width = _UNWRAPPED_WIDTH
    console.print(table)


def printable(text: str) -> str:
    """Without the control characters through which a report could command the terminal."""
    return _CONTROL_CHARACTERS.sub(" ", text)
