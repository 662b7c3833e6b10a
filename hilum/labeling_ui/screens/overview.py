"""Reports, patients, each label against the line, and what waits for me."""

import tempfile
from pathlib import Path

import altair as alt
import pandas as pd
import streamlit as st

from hilum.errors import InputError
from hilum.labeling import MIN_SUBJECTS
from hilum.labeling.rollup import count_subjects, exempt_labels
from hilum.labeling_ui import drawing
from hilum.labeling_ui.visit import Visit
from hilum.reports import SUFFIXES

_DATE_ORDERS = {"Tell from the file": None, "Day first": True, "Month first": False}


def draw(visit: Visit) -> None:
    st.title("Overview", anchor=False)
    if not visit.workspace.folder.state().batches:
        st.write("There are no reports here yet. Choose a table with a row for each report, or some text files.")
        _draw_upload(visit)
        return
    with st.spinner("Counting the labels…"):
        labelling = visit.curation.labelling(visit.labels)
    patients = labelling.patients
    reports, subjects, terms, proposals = (column.container(border=True, height="stretch") for column in st.columns(4))
    reports.metric("Reports", f"{len(patients):,}")
    reports.caption(f"{len(labelling.flagged):,} empty or not recognised")
    subjects.metric("Patients", f"{patients[patients != ''].nunique():,}")
    subjects.caption(f"{drawing.count(int((patients == '').sum()), 'report')} with no patient")
    proposals.metric("Proposals waiting for you", len(visit.curation.ledger().waiting_for(visit.reviewer)))
    proposals.page_link(visit.pages["consensus"], label="Answer them")

    exempt = exempt_labels(visit.workspace.label_set(visit.labels), visit.workspace.ontology)
    counts = count_subjects(labelling, exempt, MIN_SUBJECTS)
    counts = counts.assign(label=counts["label"].map(visit.label_names())).sort_values("subjects", ascending=False)
    st.subheader("Patients for each label", anchor=False)
    st.caption(f"A label needs {MIN_SUBJECTS} patients to train on. A rare but important one is kept with fewer.")
    st.altair_chart(_chart(counts), width="stretch")
    with st.expander("The same figures as a table"):
        names = {"label": "Label", "subjects": "Patients", "reports": "Reports", "reviewed": "Reviewed cells"}
        drawing.table(counts[list(names)].rename(columns=names))
    with st.expander("Add more reports"):
        _draw_upload(visit)
    # Last, since it is the slowest.
    with terms, st.spinner("Clustering…"):
        waiting = len(visit.curation.queue(visit.reviewer))
    terms.metric("Terms waiting for you", f"{waiting:,}")
    terms.page_link(visit.pages["terms"], label="Review them")


def _chart(counts: pd.DataFrame) -> alt.LayerChart:
    standing = counts["stands"].map({True: "Stands", False: "Too rare"}).fillna("Patients unknown")
    table = counts[["label", "subjects"]].assign(standing=standing.mask(counts["exempt"], "Rare, but kept"))
    colours = {"Stands": "#0f6e84", "Rare, but kept": "#e08a1e", "Too rare": "#b4c2c8", "Patients unknown": "#dde3e6"}
    used = {name: colour for name, colour in colours.items() if name in set(table["standing"])}
    base = alt.Chart(table).encode(
        x=alt.X("subjects:Q", title="Patients"),
        y=alt.Y("label:N", sort=None, title=None, axis=alt.Axis(labelLimit=320, labelOverlap=False)),
    )
    scale = alt.Scale(domain=list(used), range=list(used.values()))
    bars = base.mark_bar().encode(
        color=alt.Color("standing:N", title=None, scale=scale, legend=alt.Legend(orient="top"))
    )
    line = alt.Chart(pd.DataFrame({"subjects": [MIN_SUBJECTS]})).mark_rule(strokeDash=[5, 4]).encode(x="subjects:Q")
    numbers = base.mark_text(align="left", dx=4).encode(text="subjects:Q")
    return alt.LayerChart(layer=[bars, numbers, line], height=24 * len(table) + 90)


def _draw_upload(visit: Visit) -> None:
    with st.form("upload", border=False):
        files = st.file_uploader("Reports", type=list(SUFFIXES), accept_multiple_files=True)
        own_patient = st.checkbox("Each report is from a different patient (the table has no patient column)")
        join_rows = st.checkbox("Rows that share an id are parts of one report")
        dates = st.radio("Dates such as 01/02/2024", list(_DATE_ORDERS), horizontal=True)
        asked = st.form_submit_button("Add reports", type="primary")

    def add() -> str:
        if not files:
            raise InputError("Choose a file first.")
        # Inside the workspace, so that patient data never lies in the machine's temporary folder.
        with tempfile.TemporaryDirectory(dir=visit.workspace.folder.data) as folder:
            paths = [Path(folder, Path(file.name).name) for file in files]
            for path, file in zip(paths, files, strict=True):
                path.write_bytes(file.getvalue())
            options = {"join_rows": join_rows, "day_first": _DATE_ORDERS[dates], "own_patients": own_patient}
            try:
                added = visit.workspace.add(paths, on_progress=bar.progress, **options)  # type: ignore[arg-type]
            except InputError as error:
                raise InputError(str(error).replace(f"{Path(folder, '_')}"[:-1], "")) from error
        return f"Added {drawing.count(added.new, 'new report')}; {added.unchanged + added.updated:,} were already here."

    if asked:
        bar = st.progress(0.0, "Reading the reports…")
        drawing.act(add)
        st.rerun()
