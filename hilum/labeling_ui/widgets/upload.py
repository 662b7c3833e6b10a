"""Add reports from files, after seeing which column holds what."""

from functools import partial

import streamlit as st

from hilum.curation.uploads import Glimpse, Upload, glimpse, saved
from hilum.errors import HilumError, counted
from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.flags import CONTROLS
from hilum.labeling_ui.widgets.notices import draw_error, run_with_notice
from hilum.labeling_ui.widgets.progress_bar import draw_progress_bar
from hilum.labeling_ui.widgets.tables import draw_table
from hilum.labeling_ui.widgets.text import escape_markdown
from hilum.reports import SUFFIXES, Columns
from hilum.reports.parsing.statuses import count_by_cause
from hilum.workspace.accounts import Role

_DAY_FIRST = {"Tell from the file": None, CONTROLS["--day-first"]: True, CONTROLS["--month-first"]: False}
_OWN_PATIENTS = "Each report is a different patient's"


def draw_upload(context: PageContext) -> None:
    key = f"files {st.session_state.get('uploads', 0)}"  # so that the files go once they are added
    files = st.file_uploader("Reports", type=list(SUFFIXES), accept_multiple_files=True, key=key)
    if not files:
        st.session_state.pop("glimpse", None)
        return
    uploads = [Upload(file.name, file.getvalue()) for file in files]
    try:
        if st.session_state.get("glimpse", [None])[0] != files[0].file_id:
            st.session_state["glimpse"] = (files[0].file_id, glimpse(uploads[:1], context.storage))
    except HilumError as error:
        draw_error(error)
        return
    _draw_form(context, uploads, st.session_state["glimpse"][1])


def _draw_form(context: PageContext, uploads: list[Upload], first: Glimpse) -> None:
    st.caption(escape_markdown(f"{first.name} has {counted(first.rows, 'row')}, and begins:"))
    draw_table(first.first_rows)
    with st.form("upload", border=False):
        columns, own_patients = _choose_columns(first)
        date_order = st.radio("Dates such as 01/02/2024", list(_DAY_FIRST), horizontal=True)
        join_rows = st.checkbox(CONTROLS["--join-rows"])
        replace = st.checkbox(CONTROLS["--replace"])
        is_submitted = st.form_submit_button("Add reports", type="primary")
    add = partial(
        context.workspace.add,
        text_column=columns.text,
        id_column=columns.id,
        patient_column=columns.patient,
        date_column=columns.date,
        own_patients=own_patients,
        day_first=_DAY_FIRST[date_order],
        join_rows=join_rows,
        replace=replace,
    )

    def add_reports() -> str:
        with saved(uploads, context.storage) as paths:
            added = add(paths, on_progress=draw_progress_bar("Reading the reports…"))
        st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1
        counts = f"Added {counted(added.new, 'new report')}; {added.unchanged + added.updated:,} were already here."
        if added.superseded:
            counts += f" Superseded by a later version: {added.superseded:,}."
        return f"{counts} {count_by_cause(added.flagged)}".strip()

    if is_submitted:
        run_with_notice(Role.ADMIN, add_reports)
        st.rerun()


def _choose_columns(first: Glimpse) -> tuple[Columns, bool]:
    """Those that the reviewer changed, and whether each report is its own patient."""
    names = list(first.first_rows.columns)
    recognised = first.recognised
    text_box, id_box, patient_box, date_box = st.columns(4)
    with text_box:
        text = _choose_column("--text-column", names, recognised.text, "Choose a column")
    with id_box:
        report_id = _choose_column("--id-column", names, recognised.id, "None: number them")
    with patient_box:
        patient = _choose_column("--patient-column", [*names, _OWN_PATIENTS], recognised.patient, "Not known")
    with date_box:
        date = _choose_column("--date-column", names, recognised.date, "Not known")
    own_patients = patient == _OWN_PATIENTS
    return Columns(text=text, id=report_id, patient=None if own_patients else patient, date=date), own_patients


def _choose_column(flag: str, names: list[str], recognised: str | None, if_none: str) -> str | None:
    """None if it is left as it was recognised, so that each file may still have a name of its own for it."""
    choices = list(dict.fromkeys([recognised, *names])) if recognised else names
    index = 0 if recognised else None
    # An HL7 field becomes a column only when it is named.
    chosen = st.selectbox(CONTROLS[flag], choices, index, placeholder=if_none, accept_new_options=True)
    return None if chosen == recognised else chosen
