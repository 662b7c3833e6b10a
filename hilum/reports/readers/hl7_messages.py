"""HL7 v2's syntax: a file's messages, their segments and fields, and the escapes in their text.

The libraries `hl7` and `hl7apy` take longer to parse a report's messages than hilum takes to label it.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePath

from hilum.errors import InputError
from hilum.reports.readers.attachments import attached_text

_START_OF_FRAME = "\x0b"  # MLLP's
_END_OF_FRAME = "\x1c"
_END_OF_FILE = "\x1a"
_FRAME_MARK = re.compile(f"([{_START_OF_FRAME}](?=MSH|FHS|BHS)|{_END_OF_FRAME})")
_HEADER = re.compile(r"MSH(?P<separators>[^\w\s]{5})")
_SEGMENT_NAME = re.compile(r"[A-Z][A-Z0-9]{2}")
_SEGMENT_START = re.compile(r"(?!ADD)[A-Z][A-Z0-9]{2}[^\w\s.,]")
_ENVELOPE = ("FHS", "BHS", "BTS", "FTS")
_STATUS_FIELD = 11  # of an OBX
_TEXT_FIELD = {"OBX": 5, "NTE": 3}
_NULL = '""'
_LINE_BREAK = re.compile(r"\.(?:br|ce|sp) ?\d*")
_SPACING = re.compile(r"\.(?:sk|in|ti) ?[-+]?\d*")
_NO_TEXT = re.compile(r"[HN]|\.fi|\.nf|[CM][0-9A-Fa-f]{4,6}")
_HEXADECIMAL = re.compile(r"X(?:[0-9A-Fa-f]{2})+")

Segment = list[str]  # its name, and then its fields, so that `segment[3]` is field 3


@dataclass(frozen=True, slots=True)
class Separators:
    """In the order in which a message's header gives them."""

    field: str
    component: str
    repeat: str
    escape: str
    subcomponent: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Message:
    place: str  # for errors: the file, and the message's number in it
    separators: Separators
    segments: list[Segment]

    def value(self, segment: Segment, field: int, component: int = 1) -> str:
        """One component of a field's first repeat, or "" if there is none."""
        if field >= len(segment) or not segment[field]:
            return ""
        first_repeat = segment[field].partition(self.separators.repeat)[0]
        return self.component(first_repeat, component)

    def component(self, repeat: str, number: int) -> str:
        components = repeat.split(self.separators.component)
        return self.unescaped(components[number - 1]).strip() if number <= len(components) else ""

    def repeats(self, segment: Segment, field: int) -> list[str]:
        """As they were written, escapes and all."""
        return segment[field].split(self.separators.repeat) if field < len(segment) else [""]

    def unescaped(self, text: str) -> str:
        """What only looks like an escape is kept, since senders forget to escape a backslash."""
        if self.separators.escape not in text:
            return "" if text == _NULL else text
        return _escape_pattern(self.separators.escape).sub(self._meaning_of, text)

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.place} {problem}")

    def _meaning_of(self, escape: re.Match[str]) -> str:
        code = escape[1]
        if _LINE_BREAK.fullmatch(code):
            return "\n\n" if code.startswith(".sp") else "\n"
        if _SPACING.fullmatch(code):
            return " "
        if _NO_TEXT.fullmatch(code):
            return ""
        if _HEXADECIMAL.fullmatch(code):
            return attached_text(PurePath(self.place), bytes.fromhex(code[1:]))
        separators = self.separators
        characters = {
            "F": separators.field,
            "S": separators.component,
            "R": separators.repeat,
            "E": separators.escape,
            "T": separators.subcomponent,
        }
        return characters.get(code, escape[0])


@lru_cache
def _escape_pattern(escape: str) -> re.Pattern[str]:
    mark = re.escape(escape)
    return re.compile(rf"{mark}([FSRETHN]|[XCM][0-9A-Fa-f]+|\.[a-z]{{2}} ?[-+]?\d*){mark}")


def messages_in(path: PurePath, lines: Iterable[str]) -> Iterator[Message]:
    """One at a time, whether they stand alone, in batches or in MLLP's frames."""
    message = None
    count = 0
    count_before_batch = 0
    for line in _unframed(path, lines):
        name = line[:3]
        is_envelope = name in _ENVELOPE and not line[3:4].isalnum() and line[3:4] != " "
        header = _HEADER.match(line)
        if message and (header or is_envelope):
            yield message
            message = None
        if header:
            count += 1
            message = _start_message(f"{path}, message {count}", line, header["separators"])
        elif is_envelope and name == "BHS":
            count_before_batch = count
        elif is_envelope and name == "BTS":
            _check_batch(path, line, count - count_before_batch)
            count_before_batch = count
        elif message:
            _add_line(message, line)
        elif not is_envelope:
            raise InputError(
                f"{path}, message {count + 1} does not start with an MSH segment. "
                "Remove what stands above it, or export the file again."
            )
    if message:
        yield message


def _unframed(path: PurePath, lines: Iterable[str]) -> Iterator[str]:
    """The lines that hold anything, without MLLP's marks. A frame that never ends has lost part of its message."""
    count = 0
    is_in_frame = False
    line = ""
    text = ""
    segment = ""  # the last, with any lines that it runs on into
    for line in lines:
        has_mark = _START_OF_FRAME in line or _END_OF_FRAME in line
        for part in _FRAME_MARK.split(line) if has_mark else (line,):
            if part == _START_OF_FRAME and is_in_frame:
                raise _cut_short(path, count)
            if part in (_START_OF_FRAME, _END_OF_FRAME):
                is_in_frame = part == _START_OF_FRAME
            elif text := part.lstrip("\ufeff \t").rstrip(f"\n{_END_OF_FILE}"):
                count += text.startswith("MSH")
                segment = text if _SEGMENT_START.match(text) else segment + text
                yield text
    if is_in_frame:
        raise _cut_short(path, count)
    has_line_end = line.rstrip(_END_OF_FILE) != line.rstrip(f"\n{_END_OF_FRAME}{_END_OF_FILE}")
    if text and not has_line_end and _stops_before_its_status(segment):
        raise InputError(
            f"{path}, message {count} is cut short: its last OBX has no status and no line end. "
            "Export it again, or end the line if it is whole."
        )


def _stops_before_its_status(segment: str) -> bool:
    return segment.startswith("OBX") and segment.count(segment[3]) < _STATUS_FIELD


def _cut_short(path: PurePath, number: int) -> InputError:
    return InputError(f"{path}, message {number} is cut short. Remove it, or export it again.")


def _start_message(place: str, line: str, characters: str) -> Message:
    separators = Separators(*characters)
    name, *fields = line.split(separators.field)
    return Message(place=place, separators=separators, segments=[[name, separators.field, *fields]])


def _add_line(message: Message, line: str) -> None:
    fields = line.split(message.separators.field)
    last = message.segments[-1]
    if fields[0] == "MSH":
        raise message.error("is followed by one whose MSH segment names no separators. Export that one again.")
    if f"MSH{message.separators.field}{message.separators.component}" in line:
        raise message.error("is cut short: the next one starts in the middle of a line. Export it again.")
    if fields[0] == "ADD" and len(fields) > 1:  # the rest of a long segment
        last[-1] += fields[1]
        last.extend(fields[2:])
    elif len(fields) > 1 and _SEGMENT_NAME.fullmatch(fields[0]):
        message.segments.append(fields)
    elif len(last) - 1 <= _TEXT_FIELD.get(last[0], -1):  # a line break that was not escaped
        last[-1] += f"\n{fields[0]}"
        last.extend(fields[1:])
    elif not _SEGMENT_NAME.fullmatch(line):
        raise message.error(f"has a line after its {last[0]} segment that is no segment. Export it again.")


def _check_batch(path: PurePath, trailer: str, count: int) -> None:
    stated = re.match(r"BTS.(\d+)", trailer)
    if stated and int(stated[1]) != count:
        raise InputError(
            f"{path} has a batch of {count:,} messages whose BTS segment counts {int(stated[1]):,}. "
            "Export it again, or remove that segment if you took messages out."
        )
