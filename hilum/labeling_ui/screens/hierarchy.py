"""The anatomy-disorder tree, with its patients and the roll-up."""

import json

import streamlit as st

from hilum.labeling import MIN_SUBJECTS
from hilum.labeling.rollup import roll_up, subjects_below
from hilum.labeling_ui.visit import Visit
from hilum.ontology import Concept, Kind

_LOOKS = {
    "label": 'style="filled,rounded,bold" fillcolor="#0f6e84" fontcolor=white color="#0f6e84"',
    "rare": 'style="rounded,dashed" color="#8a9aa1" fontcolor="#4b5a61"',
    "group": 'style="filled,rounded" fillcolor="#e4edf0" color="#c9d6db"',
}


def draw(visit: Visit) -> None:
    st.title("Hierarchy", anchor=False)
    ontology, own = visit.workspace.ontology, visit.curation.subjects()
    counts = {disorder: len(subjects) for disorder, subjects in subjects_below(ontology, own).items()}
    tops = [ontology.concepts[Kind.DISORDER, id_] for id_ in ("abnormality", "finding")]
    branches = [d for d in counts if {*d.parents} & {*tops} and d not in tops and ontology.hierarchy.in_degree(d) > 1]
    choosing, limiting = st.columns([3, 1])
    branches.sort(key=lambda branch: -counts[branch])
    names = {branch.id: branch.name for branch in branches}
    top = ontology.concepts[Kind.DISORDER, choosing.selectbox("Region", list(names), format_func=names.__getitem__)]
    fewest = limiting.number_input("Fewest patients for a label", 1, value=MIN_SUBJECTS)
    rolled = roll_up(ontology, own, fewest)
    shown = [
        disorder for disorder, count in counts.items() if top in ontology.above(disorder) and (count or disorder is top)
    ]
    st.caption(
        "Numbers are patients. Dark boxes can be labels, having enough or being rare but important. "
        "Dashed ones are too rare, and roll up to the left."
    )
    st.graphviz_chart(_picture(shown, counts, set(rolled["label"]), fewest))

    st.subheader("The roll-up", anchor=False)
    disorders = visit.names()
    rolled = rolled[rolled["label"].isin([disorder.id for disorder in shown])].sort_values("subjects", ascending=False)
    merged = [", ".join(disorders[id_] for id_ in ids.split(", ") if id_) for ids in rolled["merged"]]
    table = {
        "Label": rolled["label"].map(disorders),
        "Patients": rolled["subjects"],
        "Too rare, and merged into it": merged,
    }
    st.dataframe(table, hide_index=True)


def _picture(shown: list[Concept], counts: dict[Concept, int], labels: set[str], fewest: int) -> str:
    lines = ["digraph { rankdir=LR; nodesep=.12; ranksep=.5; node [shape=box fontname=Helvetica fontsize=11 height=.3]"]
    for number, disorder in enumerate(shown):
        look = "label" if disorder.id in labels else "rare" if counts[disorder] < fewest else "group"
        text = json.dumps(f"{disorder.name}  {counts[disorder]:,}", ensure_ascii=False)
        lines.append(f"{number} [label={text} {_LOOKS[look]}]")
        edge = "dir=back style=dashed" if look == "rare" else "dir=none"
        lines += [f'{shown.index(up)} -> {number} [color="#8a9aa1" {edge}]' for up in disorder.parents if up in shown]
    return "\n".join([*lines, "}"])
