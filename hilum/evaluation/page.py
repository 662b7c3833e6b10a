"""One offline HTML page of tables and plots. It loads nothing, runs nothing, and keeps users' text as text."""

import base64
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TEAL = "#0f6e84"
ORANGE = "#e08a1e"
GREY = "#b4c2c8"

_PLOT_STYLE: dict[Any, object] = {
    "svg.hashsalt": "hilum",  # the same plot gives the same bytes
    "svg.fonttype": "none",
    "text.parse_math": False,  # a label may hold a dollar sign
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_NO_METADATA = {"Date": None, "Creator": None, "Format": None, "Type": None}
_FRAME = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
body {{ font: 15px/1.5 system-ui, sans-serif; color: #1c2b31; max-width: 78rem; margin: 2rem auto; padding: 0 1rem }}
h2 {{ color: #0f6e84; margin: 2.2rem 0 .3rem }} p {{ max-width: 52rem }} img {{ max-width: 100% }}
div {{ overflow-x: auto }} table {{ border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums }}
th, td {{ padding: .2rem .7rem; text-align: right; white-space: nowrap; border-bottom: 1px solid #e3e9ec }}
th {{ background: #f1f5f7 }} tr > :first-child {{ text-align: left }}
h3 {{ margin: 1.8rem 0 .3rem; padding-top: .8rem; border-top: 1px solid #e3e9ec; overflow-wrap: anywhere }}
ol {{ margin: .3rem 0 }} h4 {{ margin: 0; color: #55676e; font-size: 13px }}
section {{ display: grid; grid-template-columns: repeat(auto-fit, minmax(18rem, 1fr)); gap: 1rem }}
article {{ background: #f1f5f7; border-radius: 6px; padding: .6rem .9rem }}
article p {{ margin: 0; white-space: pre-wrap; overflow-wrap: anywhere }}
mark {{ background: #fde3bd; color: inherit; border-bottom: 2px solid #e08a1e }} sup {{ font-weight: 700 }}
</style>
<h1>{title}</h1>
{body}
</html>
"""


class Mark(NamedTuple):
    start: int  # characters into the text
    end: int  # exclusive
    number: int  # of the list item that it belongs to


class MarkedText(NamedTuple):
    heading: str
    text: str
    marks: Sequence[Mark]


class Page:
    """Add parts from the top down, then call `html`."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._parts: list[str] = []

    def section(self, heading: str, text: str = "") -> None:
        self._parts.append(f"<h2>{escape(heading)}</h2>")
        self.text(text)

    def text(self, text: str) -> None:
        self._parts.append(f"<p>{escape(text)}</p>" if text else "")

    def subsection(self, heading: str) -> None:
        self._parts.append(f"<h3>{escape(heading)}</h3>")

    def numbered_list(self, items: Iterable[str]) -> None:
        listed = "".join(f"<li>{escape(item)}</li>" for item in items)
        self._parts.append(f"<ol>{listed}</ol>")

    def side_by_side(self, *texts: MarkedText) -> None:
        boxes = [f"<article><h4>{escape(text.heading)}</h4><p>{_marked(text)}</p></article>" for text in texts]
        self._parts.append(f"<section>{''.join(boxes)}</section>")

    def table(self, table: pd.DataFrame) -> None:
        html = table.to_html(index=False, border=0, na_rep="n/a", float_format="{:.3f}".format, justify="unset")
        self._parts.append(f"<div>{html}</div>")

    @contextmanager
    def figure(self, description: str, width_inches: float, height_inches: float) -> Iterator["Figure"]:
        """Give a figure to draw on, and add it to the page afterwards. The description is its alt text."""
        from matplotlib import rc_context
        from matplotlib.figure import Figure

        svg = io.BytesIO()
        with rc_context(_PLOT_STYLE):
            figure = Figure((width_inches, height_inches), layout="constrained")
            yield figure
            figure.savefig(svg, format="svg", metadata=_NO_METADATA)
        encoded = base64.b64encode(svg.getvalue()).decode()
        source = f"data:image/svg+xml;base64,{encoded}"
        self._parts.append(f'<img alt="{escape(description)}" src="{source}">')

    def html(self) -> str:
        return _FRAME.format(title=escape(self._title), body="\n".join(self._parts))


def _marked(marked: MarkedText) -> str:
    """Marks may overlap, so the text is cut wherever one starts or ends. A mark's number stands at its end."""
    _, text, marks = marked
    cuts = sorted({0, len(text), *(mark.start for mark in marks), *(mark.end for mark in marks)})
    pieces = []
    for start, end in pairwise(cuts):
        piece = escape(text[start:end])
        is_marked = any(mark.start <= start < mark.end for mark in marks)
        pieces.append(f"<mark>{piece}</mark>" if is_marked else piece)
        numbers = sorted({mark.number for mark in marks if mark.end == end})
        if numbers:
            pieces.append(f"<sup>{','.join(map(str, numbers))}</sup>")
    return "".join(pieces)
