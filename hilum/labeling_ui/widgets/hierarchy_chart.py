"""A tree of disorders with their patients, drawn by Graphviz."""

import json
from html import escape

import streamlit as st

from hilum.ontology import Concept

_LAYOUT = "bgcolor=transparent; rankdir=LR; nodesep=.12; ranksep=.5"
_ANY_BOX = "node [shape=box fontname=Helvetica fontsize=11 height=.3]"
_LABEL_BOX = 'style="filled,rounded,bold" fillcolor="#0f6e84" fontcolor=white color="#0f6e84"'
_RARE_BOX = 'style="rounded,dashed" color="#8a9aa1" class=rare'  # style.py gives its text the page's colour
_GROUP_BOX = 'style="filled,rounded" fillcolor="#e4edf0" fontcolor="#1c2b31" color="#c9d6db"'
_PLAIN_EDGE = 'color="#8a9aa1" dir=none'
_ROLL_UP_EDGE = 'color="#8a9aa1" dir=back style=dashed'


def draw_hierarchy_chart(
    patients: dict[Concept, int], addresses: dict[Concept, str], label_ids: set[str], min_subjects: int
) -> None:
    """`patients` has the disorders to draw, and `addresses` their reports. Those among `label_ids` can be labels."""
    node_numbers = {disorder: number for number, disorder in enumerate(patients)}
    statements = [_LAYOUT, _ANY_BOX]
    for disorder, number in node_numbers.items():
        if disorder.id in label_ids:
            box = _LABEL_BOX
        elif patients[disorder] < min_subjects:
            box = _RARE_BOX
        else:
            box = _GROUP_BOX
        quoted_text = json.dumps(f"{disorder.name}  {patients[disorder]:,}", ensure_ascii=False)
        statements.append(f'{number} [label={quoted_text} URL="{escape(addresses[disorder])}" {box}]')

        edge = _ROLL_UP_EDGE if box == _RARE_BOX else _PLAIN_EDGE
        for parent in disorder.parents:
            if parent in node_numbers:
                statements.append(f"{node_numbers[parent]} -> {number} [{edge}]")
    st.graphviz_chart("\n".join(["digraph {", *statements, "}"]))
