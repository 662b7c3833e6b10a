"""Text that a message or a resource carries as bytes."""

import base64
import binascii
from pathlib import PurePath

from hilum.errors import InputError
from hilum.files import decode

NO_READABLE_TEXT = "reports whose only text is a link, a PDF or an image"


def from_base64(place: str, data: str) -> bytes:
    try:
        return base64.b64decode("".join(data.split()), validate=True)
    except (binascii.Error, ValueError) as error:
        raise InputError(f"{place} has an attachment that is not valid Base64. Export it again.") from error


def attached_text(place: PurePath, content: bytes) -> str:
    """HTML and RTF stay as they are, for the parser to decode. Finding an encoding is slow, and ASCII needs none."""
    return content.decode() if content.isascii() else decode(place, content)
