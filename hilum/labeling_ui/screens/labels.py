"""The labels with their evidence, and new ones in Cypher."""

from pathlib import Path

import streamlit as st

from hilum.curation.label_files import is_own_file, remove_label, save_label
from hilum.curation.report_search import REVIEWED, VALUES, ReportIndex, Search
from hilum.errors import counted
from hilum.labeling import Label, LabelSet, parse_label
from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.address import choose_in_address, choose_tab
from hilum.labeling_ui.widgets.blinding import draw_hidden_note
from hilum.labeling_ui.widgets.confirm_dialog import confirm_with_reason
from hilum.labeling_ui.widgets.effects import cell_word
from hilum.labeling_ui.widgets.example_sentences import draw_sentence
from hilum.labeling_ui.widgets.links import address_of, link_to
from hilum.labeling_ui.widgets.notices import run_with_notice
from hilum.labeling_ui.widgets.text import escape_markdown
from hilum.review.overrides import without_cases
from hilum.workspace.accounts import Role

_MOST_EXAMPLES = 6
_EXAMPLE_QUERY = """// definition: Fluid in the right pleural space.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'pleural_effusion'})
WHERE f.side IN ['right', 'bilateral']
RETURN f.id AS finding"""


def draw(context: PageContext) -> None:
    st.title("Labels", anchor=False)
    if choose_tab("This label set", "Write a new label") == "This label set":
        _draw_label_set(context)
    else:
        _draw_editor(context)


def _draw_label_set(context: PageContext) -> None:
    column = choose_in_address("Label", "label", context.label_names())
    (label,) = [label for label in context.storage.label_set(context.label_set_name).labels if label.column == column]
    st.markdown(escape_markdown(label.definition))
    with st.expander("Its Cypher"):
        st.code(label.cypher, "cypher")
        if is_own_file(context.storage, label):
            st.button("Remove this label", on_click=_confirm_removal, args=[context, label])
    index = context.reports()
    reviewed = Search(label=column, value=REVIEWED)
    reviewed_count = len(index.find(reviewed))
    if reviewed_count:
        link = link_to(context, counted(reviewed_count, "report"), reviewed)
        st.caption(f"Reviewers have settled this label in {link.markdown()}, and their answers count.")
    _draw_result(context, index, column, is_saved=True)


def _confirm_removal(context: PageContext, label: Label) -> None:
    def remove(why: str) -> str:
        remove_label(context.storage, context.reviewer, label, why)
        return f"Removed {label.name}. Its Cypher is kept under Consensus, in History."

    effect = f"{label.name} will leave the set {context.label_set_name} at once, for all your colleagues too."
    confirm_with_reason("Remove this label?", effect, Role.RADIOLOGIST, remove)


def _draw_editor(context: PageContext) -> None:
    with st.form("new_label", border=False):
        name = st.text_input("Name", help="Such as: Right effusion")
        cypher = st.text_area("Cypher", _EXAMPLE_QUERY, height=170)
        with st.container(horizontal=True):
            is_tried = st.form_submit_button("Try it", type="primary")
            is_saved = st.form_submit_button("Save as a label")
    with st.expander("What a query can name"):
        st.dataframe(context.workspace.schema(), hide_index=True)

    def save() -> str:
        path = save_label(context.storage, context.reviewer, name, cypher)
        return f"Saved as {path.stem}, in the label set curated."

    if is_saved:
        run_with_notice(Role.RADIOLOGIST, save)
        st.rerun()
    if is_tried:
        label = parse_label(cypher, Path("Your query"))
        labeling = context.workspace.review.labeling(LabelSet(name="trial", labels=(label,)))
        labeling = without_cases(labeling, context.curation.hidden_from(context.reviewer))
        index = ReportIndex(labeling, context.curation.vocabulary, context.workspace.review, {})
        _draw_result(context, index, label.column, is_saved=False)


def _draw_result(context: PageContext, index: ReportIndex, column: str, *, is_saved: bool) -> None:
    """The reports in which a label is present, uncertain and absent, side by side. Only a saved one can be searched."""
    is_numeric = column in index.labeling.numeric_columns
    values = {"": "With a number"} if is_numeric else {value: value.capitalize() for value in VALUES}
    draw_hidden_note(context)
    for page_column, (value, title) in zip(st.columns(len(values)), values.items(), strict=True):
        search = Search(label=column, value=value)
        found = index.find(search)
        count = link_to(context, counted(len(found), "report"), search)
        with page_column:
            st.metric(title, count.markdown() if is_saved else count.text, border=True)
            st.caption(_range_of(index, column) if is_numeric else counted(index.count_patients(found), "patient"))
            for example in index.examples(search, _MOST_EXAMPLES):
                draw_sentence(
                    example.sentence,
                    highlight=example.highlight,
                    certainty=value or "present",
                    note=f"{cell_word(example.cell, is_numeric=is_numeric)} · report {example.report}",
                    address=address_of(context, search if is_saved else None, report=example.report),
                )


def _range_of(index: ReportIndex, column: str) -> str:
    numbers = index.labeling.labels[column].dropna()
    return (
        f"From {numbers.min():g} to {numbers.max():g}, with a median of {numbers.median():g}." if len(numbers) else ""
    )
