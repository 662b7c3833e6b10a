"""The radiograph, with Plotly's own zoom and pan."""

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
from hilum.labeling_ui import drawing

_HEIGHT = 640
_CONFIG = {"scrollZoom": True, "displaylogo": False, "displayModeBar": True, "modeBarButtonsToRemove": ["toImage"]}


def draw_images(images: Sequence[tuple[str, str]], key: str) -> None:
    """`images` are paths and views. A path is never shown, since a file's name may give the diagnosis."""
    names = [f"{n} {view}".strip() for n, (_, view) in enumerate(images, 1)]
    chosen = st.segmented_control("Image", names, default=names[0], key=f"view {key}") if len(names) > 1 else None
    path, picture = images[names.index(chosen) if chosen else 0][0], st.container()
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        level = st.slider("Level", 0, 100, 50, key=f"level {key}")
        width = st.slider("Window", 5, 150, 100, key=f"window {key}")
        inverted = st.toggle("Invert", key=f"invert {key}")
    shown = window_filter(level / 100, width / 100) + " invert(1)" * inverted
    st.html(f"<style>.st-key-radiograph .main-svg:first-child {{ filter: {shown} }}</style>")
    st.caption("Scroll to zoom, drag to pan, and double-click to see all of it.")
    try:
        source = _as_png(path)
    except ImageError as error:
        picture.error(drawing.plain(str(error).replace(path, "This image")))
        return
    axis = {"visible": False, "constrain": "range"}
    layout = {
        "height": _HEIGHT,
        "margin": dict.fromkeys("lrtb", 0),
        "dragmode": "pan",
    }
    figure = go.Figure(go.Image(source=source, hoverinfo="skip", zsmooth="fast"), layout)
    figure.update_layout(xaxis=axis, yaxis=axis, plot_bgcolor="black", paper_bgcolor="black", template="none")
    picture.plotly_chart(figure, theme=None, config=_CONFIG, key="radiograph", height=_HEIGHT)


def prepare(images: Sequence[tuple[str, str]]) -> None:
    """Decode the next case's image while this one is being read."""

    def decode() -> None:
        with suppress(ImageError):
            _as_png(images[0][0])

    Thread(target=decode, daemon=True).start()


def window_filter(level: float, width: float) -> str:
    """The window as a CSS filter, since Streamlit would reset the zoom of a figure that changed.

    Each step clips, so they come in the order that clips nothing inside the window.
    """
    if level > 0.5:
        return f"brightness({0.5 / level:.4f}) contrast({2 * level / width:.4f})"
    brightness = 1 + (1 - 2 * level) / width
    return f"contrast({1 / width / brightness:.4f}) brightness({brightness:.4f})"


@lru_cache(maxsize=12)
def _as_png(path: str) -> str:
    file = io.BytesIO()
    Image.fromarray(np.rint(255 * load_image(Path(path))).astype(np.uint8)).save(file, "PNG", compress_level=1)
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
