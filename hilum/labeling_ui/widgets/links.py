"""Links to the Reports page, where every count, sentence and id leads."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from html import escape
from typing import NamedTuple
from urllib.parse import urlencode

import streamlit as st

from hilum.curation.report_search import Search
from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.address import LABEL_SET
from hilum.labeling_ui.widgets.text import escape_markdown
from hilum.workspace import CURATED

# Streamlit would open a link in a new tab, or load the whole app again. It does follow the browser's history.
FOLLOW_LINKS = """<script>document.onclick = event => {
    const link = event.target.closest('a[*|href^="reports?"]')
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return
    event.preventDefault()
    history.pushState({}, '', link.href.baseVal ?? link.href)  // a chart's links are SVG
    dispatchEvent(new PopStateEvent('popstate'))
    document.querySelector('.stMain').scrollTo(0, 0)
}</script><style>
a[href^="reports?"], .stMetric a[href^="reports?"] {
    color: inherit; text-decoration: underline #8a9aa1 1px; text-underline-offset: .2em;
}
a.sentence { display: block; text-decoration: none; }
.stHtml > .sentence { margin-bottom: 0; }
a[href^="reports?"]:hover { background: rgba(138, 154, 161, .16); }
</style>"""


class Link(NamedTuple):
    text: str
    address: str

    def markdown(self) -> str:
        return f"[{escape_markdown(self.text)}]({self.address})"

    def html(self) -> str:
        return f'<a href="{escape(self.address)}">{escape(self.text)}</a>'


def address_of(context: PageContext, search: Search | None = None, *, report: str = "") -> str:
    """Of the reports that a search finds, or of one of them."""
    return address_in_set(context.label_set_name, search, report=report)


def address_in_set(label_set_name: str, search: Search | None = None, *, report: str = "") -> str:
    label_set = "" if label_set_name == CURATED else label_set_name
    parameters = {"report": report, **asdict(search or Search()), LABEL_SET: label_set}
    return f"reports?{urlencode({name: value for name, value in parameters.items() if value}, doseq=True)}"


def link_to(context: PageContext, text: str, search: Search | None = None, *, report: str = "") -> Link:
    return Link(text, address_of(context, search, report=report))


def report_links(context: PageContext, report_ids: Sequence[str], search: Search | None = None, most: int = 20) -> str:
    """As Markdown: the first few ids, and how many more there are."""
    first = ", ".join(link_to(context, report, search, report=report).markdown() for report in report_ids[:most])
    return first if len(report_ids) <= most else f"{first} and {len(report_ids) - most:,} more"


def draw_linked_table(headings: Sequence[str], rows: Iterable[Sequence[str | Link]]) -> None:
    head = "".join(f"<th>{escape(heading)}</th>" for heading in headings)
    body = "".join(f"<tr>{''.join(map(_cell, row))}</tr>" for row in rows)
    st.html(f'<div class="table"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>')


def _cell(content: str | Link) -> str:
    return f"<td>{content.html() if isinstance(content, Link) else escape(content)}</td>"
