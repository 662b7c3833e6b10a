"""Find images, tell their views, and load them, for the pages and for training."""

from hilum.images.contents import Content
from hilum.images.files import IMAGE_SUFFIXES, images_in, is_image
from hilum.images.loading import LOADER_VERSION, Pixels, load_image
from hilum.images.recorded_views import view_of
from hilum.images.views import SPECIAL_KINDS, ViewKind, kind_of, most_exact, projection_of, view_in

__all__ = [
    "IMAGE_SUFFIXES",
    "LOADER_VERSION",
    "SPECIAL_KINDS",
    "Content",
    "Pixels",
    "ViewKind",
    "images_in",
    "is_image",
    "kind_of",
    "load_image",
    "most_exact",
    "projection_of",
    "view_in",
    "view_of",
]
