"""Reading picture files as people have them: any common format, rotation, depth and size."""

from vision.pictures.files import find_pictures, natural_key
from vision.pictures.formats import MAX_PIXELS, PictureError
from vision.pictures.picture import Picture

__all__ = ["MAX_PIXELS", "Picture", "PictureError", "find_pictures", "natural_key"]
