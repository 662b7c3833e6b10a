"""The labels with their evidence, and new ones in Cypher."""

from functools import partial
from pathlib import Path

import streamlit as st

from hilum.labeling import Label, Labelling, LabelSet
from hilum.labeling.label_sets import parse_label
from hilum.labeling_ui import drawing
from hilum.labeling_ui.visit import Visit

_STARTER = """// definition: Fluid in the right pleural space.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'pleural_effusion'})
WHERE f.side IN ['right', 'bilateral']
RETURN f.id AS finding"""


def draw(visit: Visit) -> None:
    st.title("Labels", anchor=False)
    existing, new = st.tabs(["This label set", "Write a new label"])
    with existing:
        labels = {label.column: label for label in visit.workspace.label_set(visit.labels).labels}
        label = labels[st.selectbox("Label", list(labels), format_func=lambda column: labels[column].name)]
        st.markdown(drawing.plain(label.definition))
        with st.expander("Its Cypher"):
            st.code(label.cypher, "cypher")
            if label.path.is_relative_to(visit.workspace.folder.labels):
                st.button("Remove this label", on_click=drawing.act, args=[partial(_remove, visit, label)])
        _draw_result(visit.curation.labelling(visit.labels), label.column)
    with new:
        _draw_editor(visit)


def _remove(visit: Visit, label: Label) -> str:
    return f"Removed {label.name}. Its Cypher is kept in {visit.workspace.remove_label(label).name}."


def _draw_editor(visit: Visit) -> None:
    with st.form("new_label", border=False):
        name = st.text_input("Name", help="Such as: Right effusion")
        cypher = st.text_area("Cypher", _STARTER, height=170)
        with st.container(horizontal=True):
            tried, saved = st.form_submit_button("Try it", type="primary"), st.form_submit_button("Save as a label")
    with st.expander("What a query can name"):
        st.dataframe(visit.workspace.schema(), hide_index=True)
    if saved:
        drawing.act(lambda: f"Saved as {visit.workspace.save_label(name, cypher).stem}, in the label set curated.")
        st.rerun()
    if tried:
        label = parse_label(cypher, Path("Your query"))
        _draw_result(visit.workspace.labelling(LabelSet(name="trial", labels=(label,))), label.column)


def _draw_result(labelling: Labelling, column: str) -> None:
    cells, evidence = labelling.labels[column], labelling.evidence_of(column).dropna(subset="sentence")
    if reviewed := int((labelling.reviewed["label"] == column).sum()):
        st.caption(
            f"Reviewers have settled this label in {drawing.count(reviewed, 'report')}, and their answers count."
        )
    for place, value in zip(st.columns(3), (1, -1, 0), strict=True):
        with place:
            word, chosen = drawing.CELL_WORDS[value], (cells == value).fillna(False).to_numpy(bool)
            patients = labelling.patients[chosen]
            st.metric(word.capitalize(), drawing.count(int(chosen.sum()), "report"), border=True)
            st.caption(drawing.count(patients[patients != ""].nunique(), "patient"))
            rows = evidence[evidence["value"] == value].drop_duplicates("sentence").head(6)
            drawing.examples(rows.assign(certainty=word, report=rows["report_id"]))
