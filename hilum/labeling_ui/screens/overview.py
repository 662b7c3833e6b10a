"""The reports, their patients, each label's count, and what waits for the reviewer."""

import os
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from hilum.curation.report_counts import count_reports
from hilum.errors import InputError, counted, some
from hilum.labeling import MIN_SUBJECTS, Labeling
from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.notices import run_with_notice
from hilum.labeling_ui.widgets.patients_chart import draw_patients_chart
from hilum.labeling_ui.widgets.progress_bar import draw_progress_bar
from hilum.labeling_ui.widgets.tables import draw_table
from hilum.reports import SUFFIXES
from hilum.reports.parsing.statuses import by_cause, count_by_cause
from hilum.workspace.accounts import Role

_DAY_FIRST = {"Tell from the file": None, "Day first": True, "Month first": False}
_COUNT_HEADINGS = {"label": "Label", "subjects": "Patients", "reports": "Reports", "reviewed": "Reviewed cells"}


def draw(context: PageContext) -> None:
    st.title("Overview", anchor=False)
    if not context.storage.folder.state().batches:
        st.write("There are no reports here yet. Choose a table with a row for each report, or some text files.")
        _draw_upload_form(context)
        return
    with st.spinner("Counting the labels…"):
        labeling = context.curation.labeling(context.label_set_name)
    counts = count_reports(labeling)

    cards = [column.container(border=True, height="stretch") for column in st.columns(4)]
    reports_card, patients_card, terms_card, proposals_card = cards
    reports_card.metric("Reports", f"{counts.reports:,}")
    reports_card.caption(f"{len(labeling.flagged):,} not read")
    patients_card.metric("Patients", f"{counts.patients:,}")
    patients_card.caption(f"{counted(counts.without_patient, 'report')} with no patient")
    proposals_card.metric("Proposals waiting for you", len(context.curation.proposals().waiting_for(context.reviewer)))
    proposals_card.page_link(context.pages["consensus"], label="Answer them")

    if context.workspace.would_read_better():
        st.info(
            "An earlier version of hilum read these reports, and this one would read them better. Ask whoever runs the "
            "app to run the command below. Your decisions and reviews will stay."
        )
        st.code(context.workspace.reread_command(), language=None)
    _draw_unread(labeling)
    _draw_label_counts(context, labeling)
    with st.expander("Add more reports"):
        _draw_upload_form(context)
    with terms_card:  # last, since it is the slowest
        _draw_waiting_terms(context)


def _draw_unread(labeling: Labeling) -> None:
    rows = [(cause, len(report_ids), some(report_ids)) for cause, report_ids in by_cause(labeling.flagged).items()]
    if rows:
        st.subheader("Reports that were not read", anchor=False)
        st.caption("They have no labels, never count as normal, and are left out of training.")
        draw_table(pd.DataFrame(rows, columns=["Cause", "Reports", "For example"]))


def _draw_waiting_terms(context: PageContext) -> None:
    with st.spinner("Clustering…"):
        queue = context.curation.queue(context.reviewer)
    st.metric("Terms waiting for you", f"{len(queue):,}")
    st.page_link(context.pages["terms"], label="Review them")


def _draw_label_counts(context: PageContext, labeling: Labeling) -> None:
    counts = context.workspace.counts(context.label_set_name, labeling=labeling)
    counts = counts[~counts["label"].isin(labeling.numeric_columns)]  # which are not trained on
    counts = counts.assign(label=counts["label"].map(context.label_names()))
    counts = counts.sort_values("subjects", ascending=False)
    st.subheader("Patients for each label", anchor=False)
    st.caption(f"A label needs {MIN_SUBJECTS} patients to train on. A rare but important one is kept with fewer.")
    draw_patients_chart(counts)
    with st.expander("The same figures as a table"):
        draw_table(counts[list(_COUNT_HEADINGS)].rename(columns=_COUNT_HEADINGS))


def _draw_upload_form(context: PageContext) -> None:
    with st.form("upload", border=False):
        files = st.file_uploader("Reports", type=list(SUFFIXES), accept_multiple_files=True)
        own_patients = st.checkbox("Each report is from a different patient (the table has no patient column)")
        join_rows = st.checkbox("Rows that share an id are parts of one report")
        date_order = st.radio("Dates such as 01/02/2024", list(_DAY_FIRST), horizontal=True)
        is_submitted = st.form_submit_button("Add reports", type="primary")
    if is_submitted:
        day_first = _DAY_FIRST[date_order]
        run_with_notice(
            Role.ADMIN,
            lambda: _add_reports(context, files, own_patients=own_patients, join_rows=join_rows, day_first=day_first),
        )
        st.rerun()


def _add_reports(
    context: PageContext, files: Sequence[UploadedFile], *, own_patients: bool, join_rows: bool, day_first: bool | None
) -> str:
    on_progress = draw_progress_bar("Reading the reports…")
    if not files:
        raise InputError("Choose a file first.")
    with context.storage.folder.uploading() as folder:
        paths = [_save_upload(file, folder) for file in files]
        try:
            added = context.workspace.add(
                paths, own_patients=own_patients, join_rows=join_rows, day_first=day_first, on_progress=on_progress
            )
        except InputError as error:
            without_folder = str(error).replace(f"{folder}{os.sep}", "")
            raise InputError(without_folder) from error
    counts = f"Added {counted(added.new, 'new report')}; {added.unchanged + added.updated:,} were already here."
    if added.superseded:
        counts += f" Superseded by a later version: {added.superseded:,}."
    return f"{counts} {count_by_cause(added.flagged)}".strip()


def _save_upload(file: UploadedFile, folder: Path) -> Path:
    path = folder / Path(file.name).name
    path.write_bytes(file.getvalue())
    return path
