"""The radiograph, with Plotly's own zoom and pan.

Images are given as pairs of path and view. A path is never shown, since a file's name may give the diagnosis.
"""

import base64
import io
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from threading import Thread

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from PIL import Image

from hilum.errors import ImageError
from hilum.images import load_image
from hilum.labeling_ui.widgets.text import escape_markdown

_HEIGHT_PIXELS = 640
_CACHED_IMAGES = 12
_MID_GREY = 0.5
_PLOTLY_CONFIG = {
    "scrollZoom": True,
    "displaylogo": False,
    "displayModeBar": True,
    "modeBarButtonsToRemove": ["toImage"],
}


def draw_images(images: Sequence[tuple[str, str]], key: str) -> None:
    """One of a case's images at a time, above the controls of its window."""
    path = _choose_image(images, key)
    picture = st.container()
    _draw_window_controls(key)
    st.caption("Scroll to zoom, drag to pan, and double-click to see all of it.")
    try:
        figure = _figure_of(path)
    except ImageError as error:
        picture.error(escape_markdown(str(error).replace(path, "This image")))
        return
    picture.plotly_chart(figure, theme=None, config=_PLOTLY_CONFIG, key="radiograph", height=_HEIGHT_PIXELS)


def preload_first_image(images: Sequence[tuple[str, str]]) -> None:
    """Decode the next case's image while this one is being read."""

    def decode() -> None:
        path, _ = images[0]
        with suppress(ImageError):
            _png_data_url(path)

    Thread(target=decode, daemon=True).start()


def _choose_image(images: Sequence[tuple[str, str]], key: str) -> str:
    """Returns its path."""
    paths = {f"{number} {view}".strip(): path for number, (path, view) in enumerate(images, 1)}
    names = list(paths)
    chosen = None
    if len(names) > 1:
        chosen = st.segmented_control("Image", names, default=names[0], key=f"view {key}")
    return paths[chosen or names[0]]


def _draw_window_controls(key: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        level_percent = st.slider("Level", min_value=0, max_value=100, value=50, key=f"level {key}")
        width_percent = st.slider("Window", min_value=5, max_value=150, value=100, key=f"window {key}")
        is_inverted = st.toggle("Invert", key=f"invert {key}")
    css_filter = _window_filter(level_percent / 100, width_percent / 100)
    if is_inverted:
        css_filter += " invert(1)"
    st.html(f"<style>.st-key-radiograph .main-svg:first-child {{ filter: {css_filter} }}</style>")


def _window_filter(level: float, width: float) -> str:
    """The window as a CSS filter, since Streamlit would reset the zoom of a figure that changed.

    Each step clips, so they come in the order that clips nothing inside the window.
    """
    if level > _MID_GREY:
        brightness = _MID_GREY / level
        contrast = 2 * level / width
        return f"brightness({brightness:.4f}) contrast({contrast:.4f})"
    brightness = 1 + (1 - 2 * level) / width
    contrast = 1 / width / brightness
    return f"contrast({contrast:.4f}) brightness({brightness:.4f})"


def _figure_of(path: str) -> go.Figure:
    figure = go.Figure(go.Image(source=_png_data_url(path), hoverinfo="skip", zsmooth="fast"))
    hidden_axis = {"visible": False, "constrain": "range"}
    figure.update_layout(
        height=_HEIGHT_PIXELS,
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
        dragmode="pan",
        xaxis=hidden_axis,
        yaxis=hidden_axis,
        plot_bgcolor="black",
        paper_bgcolor="black",
        template="none",
    )
    return figure


@lru_cache(maxsize=_CACHED_IMAGES)
def _png_data_url(path: str) -> str:
    pixels = np.rint(255 * load_image(Path(path))).astype(np.uint8)
    png = io.BytesIO()
    Image.fromarray(pixels).save(png, "PNG", compress_level=1)
    return f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
