"""One report's cells, each of which can be corrected, and the other reports that may need the same correction."""

from functools import partial

import streamlit as st

from hilum.curation import Proposal, Standing
from hilum.curation.report_search import Search
from hilum.errors import counted
from hilum.explaining import Cell, Explanation
from hilum.labeling_ui.widgets.effects import cell_word
from hilum.labeling_ui.widgets.links import report_links
from hilum.labeling_ui.widgets.proposing import Proposer
from hilum.labeling_ui.widgets.text import escape_markdown
from hilum.reports.parsing import Role
from hilum.review.cell_corrections import VALUE_WORDS, CellCorrection

_VALUES = {word.capitalize(): value for value, word in VALUE_WORDS.items()}
_ORDER = {1: 0, -1: 1}  # and then the others


def draw_cells(proposer: Proposer, explanation: Explanation, first: str) -> None:
    """Those that say something, with the label `first` at the top, and any other that the reviewer chooses."""
    context = proposer.context
    names = context.label_names()
    corrections = context.curation.corrections_of(explanation.report_id, context.label_set_name)
    wanted = {first, *corrections}
    shown = [cell for cell in explanation.cells if cell.value is not None or _is_changed(cell) or cell.label in wanted]
    shown.sort(key=lambda cell: (cell.label != first, _rank(cell)))
    for cell in shown:
        _draw_cell(proposer, explanation, cell, corrections.get(cell.label))
    others = {cell.label: cell for cell in explanation.cells if cell not in shown}
    settled_as_empty = sum(cell.is_reviewed for cell in others.values())
    if settled_as_empty:
        st.caption(f"Reviewers have settled {counted(settled_as_empty, 'other label')} as not mentioned.")
    missed = st.selectbox(
        "A label that was missed",
        list(others),
        index=None,
        format_func=names.__getitem__,
        placeholder="Type to search",
        key=f"missed in {explanation.report_id}",
    )
    if missed:
        _draw_cell(proposer, explanation, others[missed], None)


def _is_changed(cell: Cell) -> bool:
    return cell.value != cell.machine_value


def _rank(cell: Cell) -> tuple[int, bool]:
    """Present, then uncertain, then what reviewers took away, and then the denials."""
    return _ORDER.get(int(cell.value or 0), len(_ORDER)), not _is_changed(cell)


def _draw_cell(proposer: Proposer, explanation: Explanation, cell: Cell, correction: Proposal | None) -> None:
    context = proposer.context
    name = context.label_names()[cell.label]
    key = f"cell {cell.label} of {explanation.report_id}"
    now = cell_word(cell.value, is_numeric=cell.is_numeric).capitalize()
    choices = list(dict.fromkeys([now, cell_word(None).capitalize()]) if cell.is_numeric else _VALUES)

    def ask() -> None:
        chosen = st.session_state.get(key)
        if chosen in (None, now):  # as a browser may send it while the page is still being drawn
            return
        value = _VALUES[chosen]
        reports = [explanation.report_id]
        proposer.ask(partial(context.curation.correction, reports, cell.label, value, context.label_set_name))

    with st.container(border=True, gap="xsmall"):
        st.markdown(f"**{escape_markdown(name)}** :small[{escape_markdown(_grounds(explanation, cell))}]")
        st.session_state[key] = now  # and not a choice that was cancelled, or that waits for a colleague
        st.segmented_control(
            escape_markdown(name), choices, key=key, required=True, on_change=ask, label_visibility="collapsed"
        )
        if correction and isinstance(correction.change, CellCorrection):
            if correction.standing is Standing.OPEN:
                proposed = (
                    f"{', '.join(correction.voters(agreeing=True))} proposed “{cell_word(correction.change.value)}”"
                )
                st.caption(escape_markdown(f"{proposed}, which waits for a colleague to agree."))
            _offer_reports_alike(proposer, explanation, cell, correction.change.value)


def _grounds(explanation: Explanation, cell: Cell) -> str:
    if _is_changed(cell):
        return f"settled by reviewers; hilum had “{cell_word(cell.machine_value, is_numeric=cell.is_numeric)}”"
    source = _source_of(explanation, cell)
    return f"{source}; confirmed by reviewers" if cell.is_reviewed else source


def _source_of(explanation: Explanation, cell: Cell) -> str:
    words = [f"“{' '.join(finding.text.split())}”" for finding in explanation.findings if finding.id in cell.findings]
    if words:
        return f"from {', '.join(dict.fromkeys(words))}"
    if cell.findings:
        return "from another report"
    return "no words behind it" if cell.value is None else "from the report as a whole"


def _offer_reports_alike(proposer: Proposer, explanation: Explanation, cell: Cell, value: int | None) -> None:
    context = proposer.context
    sentence = _sentence_behind(explanation, cell)
    if not sentence:
        return
    alike = context.curation.reports_alike(
        explanation.report_id, cell.label, sentence, context.label_set_name, context.reviewer
    )
    if not alike:
        st.caption("No other report is left in which that sentence alone gives the same cell.")
        return
    given = cell_word(cell.machine_value, is_numeric=cell.is_numeric)
    st.markdown(escape_markdown(f"The same sentence gave “{given}” in {counted(len(alike), 'other report')}."))
    st.caption(f"{escape_markdown(sentence)} {report_links(context, alike, Search(label=cell.label))}")
    correct_all = partial(context.curation.correction, alike, cell.label, value, context.label_set_name)
    st.button(
        f"Mark those as {cell_word(value)} too", key=f"alike {cell.label}", on_click=proposer.ask, args=[correct_all]
    )


def _sentence_behind(explanation: Explanation, cell: Cell) -> str | None:
    """Unless the cell rests on just one, the reviewer says which sentence hilum misread."""
    of_film = [sentence for sentence in explanation.sentences if sentence.role is Role.FILM]
    behind = [
        each
        for each in of_film
        if any(finding.labels.get(cell.label) == cell.machine_value for finding in each.findings)
    ]
    texts = list(dict.fromkeys(sentence.text for sentence in (behind if cell.findings else of_film)))
    if len(texts) <= 1:
        return next(iter(texts), None)
    prompt = "To find the same mistake in other reports, choose the sentence that was misread"
    return st.selectbox(prompt, texts, index=None, key=f"misread for {cell.label} in {explanation.report_id}")
