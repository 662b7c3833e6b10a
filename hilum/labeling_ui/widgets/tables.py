"""A small table, as plain HTML."""

import pandas as pd
import streamlit as st


def draw_table(rows: pd.DataFrame) -> None:
    html = rows.rename_axis(columns=None).to_html(index=False, border=0, na_rep="n/a")
    st.html(f'<div class="table">{html}</div>')
