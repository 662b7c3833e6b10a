"""A progress bar for long work."""

import streamlit as st

from hilum.progress import Progress


def draw_progress_bar(text: str) -> Progress:
    """Draw an empty bar, and return the `on_progress` that fills it."""
    bar = st.progress(0.0, text)

    def on_progress(share_done: float) -> None:
        bar.progress(share_done)

    return on_progress
