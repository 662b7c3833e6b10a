"""How well the readers agree, and how right the labeller is."""

import streamlit as st

from hilum.evaluation.comparison import POOLED
from hilum.evaluation.metrics import readable
from hilum.labeling_ui import drawing
from hilum.labeling_ui.screens.adjudication import open_unblinded
from hilum.labeling_ui.visit import Visit


def draw(visit: Visit) -> None:
    if not (desk := open_unblinded(visit, "Agreement")):
        return
    with st.spinner("Counting…"):
        audit = visit.workspace.review.audit(desk.task.name)
    names = {column: label.name for column, label in desk.form.labels.items()} | {POOLED: "All labels, pooled"}
    readers, labeller = st.tabs(["Between readers", "The labeller's accuracy"])
    with readers:
        st.caption("Kappa is 1 for full agreement, and 0 for chance. Uncertain counts as present.")
        kappas = audit.agreement.assign(
            kappa=audit.agreement["kappa"].map("{:.2f}".format).replace({"nan": "n/a", "-0.00": "0.00"})
        )
        pooled = kappas.loc[kappas["label"] == POOLED, ["reader", "against", "cases", "kappa"]]
        drawing.table(pooled.set_axis(["Reader", "Against", "Shared cases", "Pooled kappa"], axis="columns"))
        st.subheader("By label", anchor=False)
        st.caption("n/a: they share no case in which either called it present.")
        pairs = kappas.assign(
            pair=(kappas["reader"] + " and " + kappas["against"]).str.removesuffix(" and each other"),
            Label=kappas["label"],
        )
        by_label = pairs.pivot(index="Label", columns="pair", values="kappa").loc[list(names), pairs["pair"].unique()]
        drawing.table(by_label.rename(index=names).reset_index())
    with labeller:
        (st.success if desk.task.is_evaluation else st.warning)(drawing.plain(audit.scope))
        if len(audit.accuracy):
            scores = readable(audit.accuracy, ["precision", "recall", "f1"])
            shown = scores.assign(label=scores["label"].map(names))
            drawing.table(shown.set_axis(["Label", "Present", "Precision", "Recall", "F1"], axis="columns"))
            st.caption("The intervals are 95%, from resampling patients. With under 10 present they are too narrow.")
