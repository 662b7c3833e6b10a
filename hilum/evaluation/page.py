"""One offline HTML page of tables and plots. It loads nothing, runs nothing, and keeps users' text as text."""

import base64
import io
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from typing import TYPE_CHECKING, Any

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
</style>
<h1>{title}</h1>
{body}
</html>
"""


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
