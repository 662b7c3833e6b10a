"""The labels with their evidence, and new ones in Cypher."""

from pathlib import Path

import pandas as pd
import streamlit as st

from hilum.curation.label_files import remove_label, save_label
from hilum.curation.report_counts import count_reports_with
from hilum.errors import counted
from hilum.labeling import Labeling, LabelSet, parse_label
from hilum.labeling.evidence import OTHER_REPORT
from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.example_sentences import draw_examples, draw_sentence
from hilum.labeling_ui.widgets.notices import run_with_notice
from hilum.labeling_ui.widgets.text import CELL_WORDS, escape_markdown
from hilum.workspace.accounts import Role

_MOST_EXAMPLES = 6
_EXAMPLE_QUERY = """// definition: Fluid in the right pleural space.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'pleural_effusion'})
WHERE f.side IN ['right', 'bilateral']
RETURN f.id AS finding"""


def draw(context: PageContext) -> None:
    st.title("Labels", anchor=False)
    label_set_tab, editor_tab = st.tabs(["This label set", "Write a new label"])
    with label_set_tab:
        _draw_label_set(context)
    with editor_tab:
        _draw_editor(context)


def _draw_label_set(context: PageContext) -> None:
    labels = {label.column: label for label in context.storage.label_set(context.label_set_name).labels}
    column = st.selectbox("Label", list(labels), format_func=lambda column: labels[column].name)
    label = labels[column]

    def remove() -> str:
        kept_in = remove_label(context.storage, label)
        return f"Removed {label.name}. Its Cypher is kept in {kept_in.name}."

    st.markdown(escape_markdown(label.definition))
    with st.expander("Its Cypher"):
        st.code(label.cypher, "cypher")
        if label.path.is_relative_to(context.storage.folder.labels):
            st.button("Remove this label", on_click=run_with_notice, args=[Role.RADIOLOGIST, remove])
    _draw_result(context.curation.labeling(context.label_set_name), column)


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
        path = save_label(context.storage, name, cypher)
        return f"Saved as {path.stem}, in the label set curated."

    if is_saved:
        run_with_notice(Role.RADIOLOGIST, save)
        st.rerun()
    if is_tried:
        label = parse_label(cypher, Path("Your query"))
        labeling = context.workspace.review.labeling(LabelSet(name="trial", labels=(label,)))
        _draw_result(labeling, label.column)


def _draw_result(labeling: Labeling, column: str) -> None:
    """The reports in which a label is present, uncertain and absent, side by side."""
    reviewed = labeling.reviewed[labeling.reviewed["label"] == column]
    if not reviewed.empty:
        st.caption(f"Reviewers have settled this label in {counted(len(reviewed), 'report')}, and their answers count.")
    evidence = labeling.evidence_of(column).dropna(subset="sentence")
    evidence["report"] = evidence["report_id"]  # that the sentence is in
    if labeling.looks_past_report:
        evidence["report"] = evidence[OTHER_REPORT].fillna(evidence["report_id"])
    if column in labeling.numeric_columns:
        _draw_numbers(labeling.labels[column].dropna(), evidence)
        return
    for page_column, cell in zip(st.columns(len(CELL_WORDS)), CELL_WORDS, strict=True):
        with page_column:
            _draw_reports_with(labeling, column, cell, evidence)


def _draw_numbers(numbers: pd.Series, evidence: pd.DataFrame) -> None:
    st.metric("With a number", counted(len(numbers), "report"), border=True)
    if len(numbers):
        st.caption(f"From {numbers.min():g} to {numbers.max():g}, with a median of {numbers.median():g}.")
    for example in evidence.drop_duplicates("sentence").head(_MOST_EXAMPLES).to_dict("records"):
        note = f"{example['value']:g} · report {example['report']}"
        draw_sentence(example["sentence"], highlight=example["text"], note=note)


def _draw_reports_with(labeling: Labeling, column: str, cell: int, evidence: pd.DataFrame) -> None:
    word = CELL_WORDS[cell]
    counts = count_reports_with(labeling, column, cell)
    st.metric(word.capitalize(), counted(counts.reports, "report"), border=True)
    st.caption(counted(counts.patients, "patient"))
    examples = evidence[evidence["value"] == cell].drop_duplicates("sentence").head(_MOST_EXAMPLES)
    draw_examples(examples.assign(certainty=word))
