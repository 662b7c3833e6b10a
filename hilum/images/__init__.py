"""Find images, tell their views, and load them, for the pages and for training."""

from hilum.images.files import IMAGE_SUFFIXES, images_in, is_image
from hilum.images.loading import LOADER_VERSION, Pixels, load_image
from hilum.images.views import is_frontal, view_of

__all__ = ["IMAGE_SUFFIXES", "LOADER_VERSION", "Pixels", "images_in", "is_frontal", "is_image", "load_image", "view_of"]
