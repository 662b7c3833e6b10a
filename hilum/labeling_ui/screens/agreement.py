"""How well the readers agree, and how accurate the labeler is."""

import pandas as pd
import streamlit as st

from hilum.evaluation.comparison import POOLED
from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.links import draw_linked_table
from hilum.labeling_ui.widgets.tables import draw_table
from hilum.labeling_ui.widgets.task_choice import choose_unblinded_task
from hilum.labeling_ui.widgets.task_links import TaskLinks
from hilum.labeling_ui.widgets.text import escape_markdown
from hilum.review.audit import ALL_READERS, REFERENCE, Audit


def draw(context: PageContext) -> None:
    session = choose_unblinded_task(context, "Agreement")
    if session is None:
        return
    with st.spinner("Counting…"):
        audit = context.workspace.review.audit(session.task.name)
    label_names = {column: label.name for column, label in session.form.labels.items()}
    label_names[POOLED] = "All labels, pooled"
    links = TaskLinks(session, context.workspace.review.hidden_from(context.reviewer))

    readers_tab, labeler_tab = st.tabs(["Between readers", "The labeller's accuracy"])
    with readers_tab:
        _draw_pooled_kappas(audit, links)
        _draw_kappas_by_label(audit, label_names)
    with labeler_tab:
        _draw_accuracy(audit, label_names, links)


def _draw_pooled_kappas(audit: Audit, links: TaskLinks) -> None:
    st.caption("Kappa is 1 for full agreement, and 0 for chance. Uncertain counts as present.")
    rows = []
    for reader, against, cases, kappa in audit.pooled_agreement()[["reader", "against", "cases", "kappa"]].to_numpy():
        if reader == ALL_READERS:
            shared = links.count(cases, state="read")
        elif against == REFERENCE:
            shared = links.count(cases, state="settled", readers=(reader,))
        else:
            shared = links.count(cases, readers=(reader, against))
        rows.append((reader, against, shared, _format_kappa(kappa)))
    draw_linked_table(["Reader", "Against", "Shared cases", "Pooled kappa"], rows)


def _draw_kappas_by_label(audit: Audit, label_names: dict[str, str]) -> None:
    """A row a label, and a column for each pair of readers."""
    st.subheader("By label", anchor=False)
    st.caption("n/a: they share no case in which either called it present.")
    agreement = audit.agreement
    pairs = (agreement["reader"] + " and " + agreement["against"]).str.removesuffix(" and each other")
    kappas = pd.DataFrame({"Label": agreement["label"], "pair": pairs, "kappa": agreement["kappa"].map(_format_kappa)})
    table = kappas.pivot(index="Label", columns="pair", values="kappa")
    in_order = table.loc[list(label_names), pairs.unique()]
    draw_table(in_order.rename(index=label_names).reset_index())


def _format_kappa(kappa: float) -> str:
    if pd.isna(kappa):
        return "n/a"
    return f"{kappa:z.2f}"  # z drops the sign of -0.00


def _draw_accuracy(audit: Audit, label_names: dict[str, str], links: TaskLinks) -> None:
    if audit.is_estimate:
        st.success(escape_markdown(audit.scope))
    else:
        st.warning(escape_markdown(audit.scope))
    if audit.accuracy.empty:
        return
    rows = [
        (label_names[label], links.count(int(present), state="settled", present=label), *scores)
        for label, present, *scores in audit.accuracy_table().to_numpy()
    ]
    draw_linked_table(["Label", "Present", "Precision", "Recall", "F1"], rows)
    st.caption("The intervals are 95%, from resampling patients. With under 10 present they are too narrow.")
