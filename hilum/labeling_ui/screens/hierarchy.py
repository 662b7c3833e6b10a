"""The anatomy-disorder tree, with its patients and the roll-up."""

import pandas as pd
import streamlit as st

from hilum.curation.rollup import is_region, roll_up, subjects_below
from hilum.labeling import MIN_SUBJECTS
from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.hierarchy_chart import draw_hierarchy_chart
from hilum.ontology import Concept, Kind, Ontology


def draw(context: PageContext) -> None:
    st.title("Hierarchy", anchor=False)
    ontology = context.ontology
    subjects_of = context.curation.subjects()
    patients = {disorder: len(subjects) for disorder, subjects in subjects_below(ontology, subjects_of).items()}
    region_column, minimum_column = st.columns([3, 1])
    with region_column:
        region = _choose_region(ontology, patients)
    min_subjects = minimum_column.number_input("Fewest patients for a label", min_value=1, value=MIN_SUBJECTS)

    in_region = {disorder: count for disorder, count in patients.items() if region in ontology.above(disorder)}
    shown = {disorder: count for disorder, count in in_region.items() if count or disorder is region}
    labels = roll_up(ontology, subjects_of, min_subjects)
    st.caption(
        "Numbers are patients. Dark boxes can be labels, having enough or being rare but important. "
        "Dashed ones are too rare, and roll up to the left."
    )
    draw_hierarchy_chart(shown, set(labels["label"]), min_subjects)

    shown_ids = [disorder.id for disorder in shown]
    _draw_roll_up(labels[labels["label"].isin(shown_ids)], context.concept_names())


def _choose_region(ontology: Ontology, patients: dict[Concept, int]) -> Concept:
    regions = [disorder for disorder in patients if is_region(ontology, disorder)]
    regions.sort(key=lambda region: patients[region], reverse=True)
    names = {region.id: region.name for region in regions}
    chosen = st.selectbox("Region", list(names), format_func=names.__getitem__)
    return ontology.concepts[Kind.DISORDER, chosen]


def _draw_roll_up(labels: pd.DataFrame, names: dict[str, str]) -> None:
    st.subheader("The roll-up", anchor=False)
    labels = labels.sort_values("subjects", ascending=False)
    merged_names = []
    for merged in labels["merged"]:
        disorder_ids = merged.split(", ") if merged else []
        merged_names.append(", ".join(names[disorder_id] for disorder_id in disorder_ids))
    table = {
        "Label": labels["label"].map(names),
        "Patients": labels["subjects"],
        "Too rare, and merged into it": merged_names,
    }
    st.dataframe(table, hide_index=True)
