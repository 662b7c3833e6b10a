"""The text of an HL7 message in a table's cell, left where it stands so that evidence can point to it.

A file of messages is read by `readers/hl7_v2.py`, which also takes their ids, dates and versions.
"""

import re

from hilum.reports.hl7_observations import is_report_text
from hilum.reports.parsing.blanking.lines import LINE

_SEGMENT = re.compile(r"(?:^|(?<=[\r\n]))(?:MSH\|\^|OB[RX]\|\d*\|)")
_KEPT_FIELD = {"OBR": 4, "OBX": 5, "NTE": 3}  # the examination's name, and the text
_DELETED = {"D", "W"}  # its status, which senders put in various fields


def is_hl7(given: str) -> bool:
    return "|" in given and bool(_SEGMENT.search(given))


def text_of_hl7(message: str) -> str:
    """Only of a message with one order, whose observations are all text that stands."""
    segments = LINE.findall(message)
    observations = [segment for segment in segments if segment.startswith("OBX|")]
    are_segments = all(segment[3:4] == "|" for segment in segments)
    are_text = all(map(_is_text, observations))
    if not (observations and are_segments and are_text) or message.count("OBR|") > 1:
        return message
    return LINE.sub(lambda segment: _text_of_segment(segment[0]), message)


def _is_text(observation: str) -> bool:
    values = dict(enumerate(field.partition("^")[0] for field in observation.split("|")))
    stands = _DELETED.isdisjoint(value for number, value in values.items() if number > _KEPT_FIELD["OBX"])
    return _KEPT_FIELD["OBX"] in values and is_report_text(values[2], values[3]) and stands


def _text_of_segment(segment: str) -> str:
    fields = segment.split("|")
    kept = _KEPT_FIELD.get(fields[0], len(fields))
    if fields[0] == "OBR" and kept < len(fields) and "^" in fields[kept]:  # code^name^system
        code, name, *_ = fields[kept].split("^")
        fields[kept] = f"{' ' * len(code)} {name}".ljust(len(fields[kept]))
    return " ".join(field if number == kept else " " * len(field) for number, field in enumerate(fields))
