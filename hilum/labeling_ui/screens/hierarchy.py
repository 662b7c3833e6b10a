"""The anatomy-disorder tree, with its patients and the roll-up."""

import pandas as pd
import streamlit as st

from hilum.curation.rollup import is_region
from hilum.labeling import MIN_SUBJECTS
from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.address import choose_in_address
from hilum.labeling_ui.widgets.blinding import draw_hidden_note
from hilum.labeling_ui.widgets.hierarchy_chart import draw_hierarchy_chart
from hilum.labeling_ui.widgets.links import Link, address_of, draw_linked_table
from hilum.ontology import Concept, Kind, Ontology


def draw(context: PageContext) -> None:
    st.title("Hierarchy", anchor=False)
    curation = context.curation
    ontology = context.ontology
    patients = curation.patient_counts(context.label_set_name, context.reviewer)
    region_column, minimum_column = st.columns([2, 1])
    with region_column:
        region = _choose_region(ontology, patients)
    min_subjects = minimum_column.number_input("Fewest patients for a label", min_value=1, value=MIN_SUBJECTS)

    in_region = {disorder: count for disorder, count in patients.items() if region in ontology.above(disorder)}
    shown = {disorder: count for disorder, count in in_region.items() if count or disorder is region}
    addresses = {each: address_of(context, curation.search_for(each.id, context.label_set_name)) for each in shown}
    labels = curation.roll_up(min_subjects, context.label_set_name, context.reviewer)
    st.caption(
        "Numbers are patients, and a box opens their reports. Teal boxes can be labels, having enough or being rare "
        "but important. Dashed ones are too rare, and roll up to the left."
    )
    draw_hidden_note(context)
    draw_hierarchy_chart(shown, addresses, set(labels["label"]), min_subjects)
    _draw_roll_up(labels, {disorder.id: address for disorder, address in addresses.items()}, context.concept_names())


def _choose_region(ontology: Ontology, patients: dict[Concept, int]) -> Concept:
    regions = [disorder for disorder in patients if is_region(ontology, disorder)]
    regions.sort(key=lambda region: patients[region], reverse=True)
    chosen = choose_in_address("Region", "region", {region.id: region.name for region in regions})
    return ontology.concepts[Kind.DISORDER, chosen]


def _draw_roll_up(labels: pd.DataFrame, addresses: dict[str, str], names: dict[str, str]) -> None:
    """Of the disorders that have an address."""
    st.subheader("The roll-up", anchor=False)
    labels = labels[labels["label"].isin(addresses)].sort_values("subjects", ascending=False)
    rows = []
    for label, subjects, merged in labels[["label", "subjects", "merged"]].to_numpy():
        merged_names = ", ".join(names[disorder_id] for disorder_id in merged.split(", ") if disorder_id)
        rows.append((names[label], Link(f"{subjects:,}", addresses[label]), merged_names))
    if rows:
        draw_linked_table(["Label", "Patients", "Too rare, and merged into it"], rows)
    else:
        st.caption("No disorder of this region has enough patients.")
