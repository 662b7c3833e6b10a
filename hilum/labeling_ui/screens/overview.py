"""The reports, their patients, each label's count, and what waits for the reviewer."""

from collections import Counter

import streamlit as st

from hilum.curation.report_counts import count_reports
from hilum.curation.report_search import NOT_READ, REVIEWED, Search
from hilum.errors import counted
from hilum.labeling import MIN_SUBJECTS, Labeling
from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.blinding import draw_hidden_note
from hilum.labeling_ui.widgets.links import Link, address_of, draw_linked_table, link_to
from hilum.labeling_ui.widgets.patients_chart import draw_patients_chart
from hilum.labeling_ui.widgets.upload import draw_upload
from hilum.reports.parsing import Status
from hilum.reports.parsing.statuses import CAUSES
from hilum.workspace.accounts import Role


def draw(context: PageContext) -> None:
    st.title("Overview", anchor=False)
    if not context.storage.folder.state().batches:
        _draw_empty_workspace(context)
        return
    with st.spinner("Counting the labels…"):
        labeling = context.curation.labeling(context.label_set_name, context.reviewer)
    draw_hidden_note(context)
    counts = count_reports(labeling)

    cards = [column.container(border=True, height="stretch") for column in st.container(key="cards").columns(4)]
    reports_card, patients_card, terms_card, proposals_card = cards
    reports_card.metric("Reports", link_to(context, f"{counts.reports:,}").markdown())
    reports_card.caption(link_to(context, f"{len(labeling.flagged):,} not read", Search(status=NOT_READ)).markdown())
    patients_card.metric("Patients", link_to(context, f"{counts.patients:,}").markdown())
    patients_card.caption(f"{counted(counts.without_patient, 'report')} with no patient")
    proposals = context.curation.proposals(viewer=context.reviewer)
    proposals_card.metric("Proposals waiting for you", len(proposals.waiting_for(context.reviewer)))
    proposals_card.page_link(context.pages["consensus"], label="Answer them")

    if context.workspace.would_read_better():
        st.info(
            "An earlier version of hilum read these reports, and this one would read them better. Ask whoever runs "
            "hilum for you to have them read again. Your decisions and reviews will stay."
        )
    if context.may(Role.ADMIN):
        with st.expander("Add more reports"):
            draw_upload(context)
    _draw_unread(context, labeling)
    _draw_label_counts(context, labeling)
    with terms_card:  # last, since it is the slowest
        _draw_waiting_terms(context)


def _draw_empty_workspace(context: PageContext) -> None:
    if context.may(Role.ADMIN):
        st.write("There are no reports here yet. Choose a table with a row for each report, or some text files.")
        draw_upload(context)
    else:
        st.info("There are no reports here yet. An admin can add some.")


def _draw_unread(context: PageContext, labeling: Labeling) -> None:
    rows = [
        (CAUSES[Status(status)], link_to(context, f"{count:,}", Search(status=status)))
        for status, count in Counter(labeling.flagged.values()).most_common()
    ]
    if rows:
        st.subheader("Reports that were not read", anchor=False)
        st.caption("They have no labels, never count as normal, and are left out of training.")
        draw_linked_table(["Cause", "Reports"], rows)


def _draw_waiting_terms(context: PageContext) -> None:
    with st.spinner("Ranking…"):
        queue = context.curation.vocabulary.queue(context.reviewer, context.label_set_name)
    st.metric("Terms waiting for you", f"{sum(question.is_worth_the_time for question in queue):,}")
    st.page_link(context.pages["terms"], label="Review them")


def _draw_label_counts(context: PageContext, labeling: Labeling) -> None:
    counts = context.workspace.counts(context.label_set_name, labeling=labeling)
    counts = counts[~counts["label"].isin(labeling.numeric_columns)]  # which are not trained on
    counts = counts.sort_values("subjects", ascending=False)
    names = context.label_names()
    addresses = [address_of(context, Search(label=label, value="present")) for label in counts["label"]]
    st.subheader("Patients for each label", anchor=False)
    st.caption(
        f"A label needs {MIN_SUBJECTS} patients to train on. A rare but important one is kept with fewer. "
        "A bar opens its reports."
    )
    draw_patients_chart(counts.assign(label=counts["label"].map(names), address=addresses))
    rows: list[list[str | Link]] = []
    for label, subjects, reports, reviewed in counts[["label", "subjects", "reports", "reviewed"]].to_numpy():
        present = [
            link_to(context, f"{count:,}", Search(label=label, value="present")) for count in (subjects, reports)
        ]
        rows.append([names[label], *present, link_to(context, f"{reviewed:,}", Search(label=label, value=REVIEWED))])
    with st.expander("The same figures as a table"):
        draw_linked_table(["Label", "Patients", "Reports", "Reviewed cells"], rows)
