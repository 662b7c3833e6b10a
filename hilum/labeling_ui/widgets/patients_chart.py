"""A bar for each label's patients, against the number that a label needs."""

import altair as alt
import pandas as pd
import streamlit as st

from hilum.labeling import MIN_SUBJECTS
from hilum.labeling_ui.widgets.style import AMBER, FAINT_GREY, GREY, TEAL

_COLOURS = {"Stands": TEAL, "Rare, but kept": AMBER, "Too rare": GREY, "Patients unknown": FAINT_GREY}
_PIXELS_A_BAR = 24
_PIXELS_OF_LEGEND_AND_AXIS = 90
_LONGEST_NAME_PIXELS = 320


def draw_patients_chart(counts: pd.DataFrame) -> None:
    """From the table of `Workspace.counts`, in its order, with the `address` of each label's reports."""
    standing = counts["stands"].map({True: "Stands", False: "Too rare"}).fillna("Patients unknown")
    standing = standing.mask(counts["exempt"], "Rare, but kept")
    table = counts[["label", "subjects", "address"]].assign(standing=standing)

    label_axis = alt.Axis(labelLimit=_LONGEST_NAME_PIXELS, labelOverlap=False)
    base = alt.Chart(table).encode(
        x=alt.X("subjects:Q", title="Patients"),
        y=alt.Y("label:N", sort=None, title=None, axis=label_axis),
        href="address:N",
    )
    bars = base.mark_bar().encode(color=_colour_by(standing))
    numbers = base.mark_text(align="left", dx=4, color=GREY).encode(text="subjects:Q")
    minimum = (
        alt.Chart(pd.DataFrame({"subjects": [MIN_SUBJECTS]}))
        .mark_rule(strokeDash=[5, 4], color=GREY)
        .encode(x="subjects:Q")
    )
    height = _PIXELS_A_BAR * len(table) + _PIXELS_OF_LEGEND_AND_AXIS
    st.altair_chart(alt.LayerChart(layer=[bars, numbers, minimum], height=height), width="stretch")


def _colour_by(standing: pd.Series) -> alt.Color:
    """The legend has only the standings that occur."""
    occurring = set(standing)
    names = [name for name in _COLOURS if name in occurring]
    scale = alt.Scale(domain=names, range=[_COLOURS[name] for name in names])
    return alt.Color("standing:N", title=None, scale=scale, legend=alt.Legend(orient="top"))
