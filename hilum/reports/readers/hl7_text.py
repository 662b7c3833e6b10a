"""The text of an HL7 order, from its observations (OBX) and the notes (NTE) on them."""

import re
from itertools import groupby
from pathlib import PurePath
from typing import NamedTuple

from hilum.files import plain_name
from hilum.reports.addenda import holds, without_rtf
from hilum.reports.hl7_observations import is_report_text
from hilum.reports.parsing.headings import SECTION_NAMED
from hilum.reports.readers.attachments import attached_text, from_base64
from hilum.reports.readers.hl7_messages import Message, Segment
from hilum.reports.stages import Stage, stage_of

_TEXT_SUBTYPES = {"plain", "text", "txt", "html", "xhtml", "rtf"}
_SECTION_OF_SUFFIX = {"GDT": "findings", "IMP": "impression", "ADT": "addendum", "REC": "recommendation"}
_HAS_HEADING_OR_MARKUP = re.compile(r"\s*(?:[<{]|[A-Za-z /]{3,30}:|(?i:findings?|impressions?|addendum)\b)")
_NUMBER = re.compile(r"[0-9]{1,9}")
_SECTION_OF_LOINC = {
    **dict.fromkeys(["18782-3", "59776-5"], "findings"),
    **dict.fromkeys(["19005-8", "55110-3"], "impression"),
    **dict.fromkeys(["11329-0", "55752-0"], "history"),
    **dict.fromkeys(["18785-6", "59768-2"], "indication"),
    "55107-7": "addendum",
    "55111-9": "technique",
    "18834-2": "comparison",
    "18783-1": "recommendation",
}


class Line(NamedTuple):
    heading: str  # a section, or what else its observation is called
    text: str


def lines_in(message: Message, observations: list[Segment]) -> list[Line]:
    """The text of the observations. An attached document is read if it says something else."""
    lines: list[Line] = []
    attachments = []
    is_text = False
    for segment in _in_order(observations):
        if segment[0] == "NTE":
            if is_text:
                lines.append(Line(lines[-1].heading, _text_of(message, segment, 3)))
            continue
        value_type = message.value(segment, 2)
        is_deleted = stage_of(message.value(segment, 11)) is Stage.WITHDRAWN
        is_text = is_report_text(value_type, message.value(segment, 3)) and not is_deleted
        if is_text:
            if " " in message.value(segment, 6):  # the units, which text does not have
                raise message.error("has a field separator inside the text of an OBX. Write it as \\F\\.")
            lines.append(Line(_heading(message, segment), _text_of(message, segment, 5)))
        elif value_type == "ED" and not is_deleted:
            attachments.append(segment)
    for segment in attachments:
        lines = _with_document(lines, _attachment(message, segment))
    return lines


def _in_order(segments: list[Segment]) -> list[Segment]:
    """By their numbers, if each observation has one of its own. A note stays with its observation."""
    groups: list[list[Segment]] = []
    for segment in segments:
        if segment[0] == "OBX":
            groups.append([])
        groups[-1].append(segment)
    by_number = {int(group[0][1]): group for group in groups if _NUMBER.fullmatch(group[0][1])}
    if len(by_number) < len(groups):
        return segments
    return [segment for number in sorted(by_number) for segment in by_number[number]]


def _with_document(lines: list[Line], document: str) -> list[Line]:
    if holds("\n".join(line.text for line in lines), document):
        return lines
    if all(holds(document, line.text) for line in lines):
        return [Line("", document)]
    return [Line("", without_rtf(document)), *lines]


def _text_of(message: Message, segment: Segment, field_number: int) -> str:
    """Each repeat is a line. Text has no components, so a ^ or an & that was not escaped is kept."""
    return "\n".join(map(message.unescaped, message.repeats(segment, field_number)))


def _heading(message: Message, observation: Segment) -> str:
    code, name = message.value(observation, 3), message.value(observation, 3, 2)
    suffix = code.rpartition(message.separators.subcomponent)[2]
    if suffix in _SECTION_OF_SUFFIX:
        return _SECTION_OF_SUFFIX[suffix]
    return _SECTION_OF_LOINC.get(code) or SECTION_NAMED.get(plain_name(name or code), name)


def _attachment(message: Message, observation: Segment) -> str:
    kind = message.value(observation, 5, 3) or message.value(observation, 5, 2)
    if _TEXT_SUBTYPES.isdisjoint(kind.lower().split("/")):
        return ""
    data = message.value(observation, 5, 5)
    match message.value(observation, 5, 4).lower():
        case "base64":
            return attached_text(PurePath(message.place), from_base64(message.place, data))
        case "a":
            return data
    return ""


def composed(lines: list[Line]) -> str:
    """Observations of different kinds each get their heading, unless the text has it. Addenda go last."""
    lines = sorted(lines, key=lambda line: line.heading == "addendum")
    parts = [
        Line(heading, "\n".join(line.text for line in group).strip())
        for heading, group in groupby(lines, key=lambda line: line.heading)
    ]
    parts = [part for part in parts if part.text]
    paragraphs: list[str] = []
    for heading, text in parts:
        opens_the_report = not paragraphs and (heading == "findings" or (len(parts) == 1 and not heading.islower()))
        needs_heading = heading and not opens_the_report and not _HAS_HEADING_OR_MARKUP.match(text)
        paragraphs.append(f"{heading.upper()}: {text}" if needs_heading else text)
    return "\n\n".join(paragraphs)
