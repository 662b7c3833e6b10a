"""Numbers that the ontology sets limits for: the distance of a device's tip, and the cardiothoracic ratio."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from hilum.findings.phrases import concepts_in
from hilum.ontology import Concept, Kind, Linker, size_in_mm

_IS_BELOW = re.compile(
    r"(?i)\b(?:below|beneath|under|beyond|past|into|inferior|inferiorly|caudal|caudad|distal to|lower than)\b"
)
_IS_ABOVE = re.compile(r"(?i)\b(?:above|proximal|superior|cephalad|cranial|short of|before|higher than)\b")
_RATIO = re.compile(r"(?P<number>\d*[.,]?\d+) ?(?:(?P<percent>%|per ?cent)|[/:] ?(?P<divisor>\d*[.,]?\d+))?")


class Tip(NamedTuple):
    """Where a device ends."""

    site: Concept | None
    distance_mm: float | None = None  # above the site is positive
    is_out_of_place: bool = False  # by the limits for the device and that site


def measured_tip(distance: str, devices: Iterable[Concept], linker: Linker) -> Tip:
    """From words such as "2 cm below the carina". With only "from", the tip lies on the side where it belongs."""
    landmarks = sites_in([distance], linker)
    landmark = landmarks[-1] if landmarks else None
    length_mm = size_in_mm(distance)
    limited = [device for device in linker.ontology.above(*devices) if landmark in device.measured_from]
    belongs_below = any(device.upper_limit <= 0 for device in limited)
    if length_mm and (_IS_BELOW.search(distance) or (belongs_below and not _IS_ABOVE.search(distance))):
        length_mm = -length_mm
    is_out_of_place = length_mm is not None and not all(device.allows(length_mm) for device in limited)
    return Tip(landmark, length_mm, is_out_of_place)


def sites_in(phrases: Iterable[str], linker: Linker) -> list[Concept]:
    """The anatomy that the phrases name, from left to right."""
    return [concept for concept in concepts_in(phrases, linker) if concept.kind is Kind.ANATOMY]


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
