"""Numbers that the ontology sets limits for: the distance of a device's tip, and the cardiothoracic ratio."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from hilum.findings.lookup import sites_in
from hilum.ontology import Concept, Linker, Ontology, size_in_mm

_IS_BELOW = re.compile(
    r"(?i)\b(?:below|beneath|under|beyond|past|into|inferior|inferiorly|caudal|caudad|distal to|lower than)\b"
)
_IS_ABOVE = re.compile(r"(?i)\b(?:above|proximal|superior|cephalad|cranial|short of|before|higher than)\b")
_RATIO = re.compile(r"(?P<number>\d*[.,]?\d+) ?(?:(?P<percent>%|per ?cent)|[/:] ?(?P<divisor>\d*[.,]?\d+))?")


class Distance(NamedTuple):
    """How far a sentence says that something is from a landmark."""

    landmark: Concept | None
    length_mm: float | None
    is_below: bool | None = None  # None if it says only "from"


class Tip(NamedTuple):
    """Where a device ends."""

    site: Concept | None = None
    distance_mm: float | None = None  # above the site is positive
    is_out_of_place: bool = False  # by the limits for the device and that site


def distance_in(words: str, linker: Linker) -> Distance:
    """From words such as "2 cm below the carina"."""
    landmarks = sites_in([words], linker)
    distance = Distance(landmarks[-1] if landmarks else None, size_in_mm(words))
    if _IS_BELOW.search(words):
        return distance._replace(is_below=True)
    return distance._replace(is_below=False) if _IS_ABOVE.search(words) else distance


def measured_tip(distance: Distance, devices: Iterable[Concept], ontology: Ontology) -> Tip:
    """With only "from", the tip lies on the side of the landmark where it belongs."""
    landmark, length_mm, is_below = distance
    limited = [device for device in ontology.above(*devices) if landmark in device.measured_from]
    if is_below is None:
        is_below = any(device.upper_limit <= 0 for device in limited)
    if length_mm and is_below:
        length_mm = -length_mm
    is_out_of_place = length_mm is not None and not all(device.allows(length_mm) for device in limited)
    return Tip(landmark, length_mm, is_out_of_place)


def ratio_in(words: str) -> float | None:
    """The first ratio, as a share of 1.

    >>> [ratio_in(words) for words in ("0.62", "55%", "18/30", "58", "raised")]
    [0.62, 0.55, 0.6, 0.58, None]
    """
    found = _RATIO.search(words)
    if not found:
        return None
    number = _number(found["number"])
    if found["divisor"] and _number(found["divisor"]):
        return number / _number(found["divisor"])
    is_percentage = found["percent"] or number > 1
    return number / 100 if is_percentage else number


def _number(digits: str) -> float:
    return float(digits.replace(",", "."))
