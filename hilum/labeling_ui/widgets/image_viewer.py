"""A report's radiographs, in the viewer alone."""

from collections.abc import Sequence

from hilum.files.digests import digest
from hilum.labeling_ui.widgets.case_component import View, draw_component, films_of
from hilum.workspace.accounts import Role


def draw_images(images: Sequence[tuple[str, str]], key: str) -> None:
    """From pairs of path and view. It is for the pages that may show any report, and so are closed to readers."""
    key = f"images {digest(key)}"  # a component's key cannot hold every text
    draw_component(key, Role.RADIOLOGIST, lambda _: View({"page": "images"}, films_of(images)))
