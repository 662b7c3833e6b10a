"""Blank out what is no part of a report's words. The text keeps its length, so every offset still holds.

Each step acts only where it is sure. What it leaves, `doubts.py` flags.
"""

import re

from hilum.reports.parsing.examination import title_at_start
from hilum.reports.parsing.headings import section_named

UNTICKED = r"[☐□❏]|\[ \]"
HL7_SEGMENT = re.compile(r"(?:^|(?<=[\r\n]))(?:MSH\|\^|OB[RX]\|\d*\|)")
JSON_START = re.compile(r"""\s*+(?:\[\s*+)?\{\s*+["']""")

_MAY_NEED_BLANKING = re.compile(r"[<|{\[\f☐□❏]|age \d|AGE \d|ontinued|ONTINUED")
_LINE = re.compile(r"[^\r\n]+")
_STRUCK_OUT = re.compile(
    r"(?is)<(s|del|strike|span(?=[^<>]{0,200}line-through))(?:\s[^<>]{0,200})?>"
    r"(?:[^<]{1,2000}+|</?(?:b|i|u|br|p) ?/?>){0,50}+</\1>"
)

_KEPT_FIELD = {"OBR": 4, "OBX": 5, "NTE": 3}  # the examination's name, and the text
_HL7_TEXT_TYPES = ("TX", "FT", "ST")
_HL7_WITHDRAWN = re.compile(r"\|[DW](?:\||$)")
_JSON_PAIR = re.compile(r'"(?P<key>[^"\\]{1,40})"\s*+:\s*+(?:"(?P<value>(?:[^"\\]|\\.)*+)"|[\w-])')
_JSON_LIST_OF_TEXTS = re.compile(r'\[\s*+"')
_JSON_ESCAPE = re.compile(r'\\u([0-9A-Ca-c][0-9A-Fa-f]{3})|\\["/]')
_JSON_TEXT_KEY = re.compile(r"(?i)(?:report_?)?text|body")
_JSON_DETAIL_KEY = re.compile(r"(?i)(?:id|date|time|accession|mrn|^age|sex|type|display|system|code|reference|status)$")
_ZERO_WIDTH_SPACE = "\u200b"

_HTML_CELL_BORDER = re.compile(r"(?i)(?:</p>\s{0,80})?</t[dh]>\s{0,80}<t[dh]\b[^<>]{0,500}>")
_ENDS_WITH_PUNCTUATION = re.compile(r"(?i)[.:] ?(?:</\w+>){0,3}</t[dh]>\s{0,80}<t[dh]")
_HTML_ROW = re.compile(r"(?is)<tr\b(?:[^<]|<(?!/?tr\b)){0,5000}+")
_DRAWN_RULE = re.compile(r" *[+|][-=+|: ]{5,}")
_DRAWN_PAIR = re.compile(r"( *)\|( *[^| ][^|]*+)\|( *[^| ][^|]*+)\| *")

_TICKED = re.compile(r"[☑☒✓✔■]|\[[xX]\]")
_BOX = re.compile(rf"{UNTICKED}|{_TICKED.pattern}")
_UNTICKED_OPTION = re.compile(rf"(?:{UNTICKED})(?:(?!{_BOX.pattern})[^.;:])*+(?!:)")
_STARTS_WITH_ANSWER = re.compile(rf"(?i)\s*(?:{_BOX.pattern}) *(?:yes|no|y|n|present|absent) *(?:$|{_BOX.pattern})")

_PAGE_MARK = re.compile(r"(?i)\f|\bpage \d+(?: ?(?:of|/) ?\d+|\W*$)|^\W*continued\b[a-z ]{0,20}\W*$")
_UNFINISHED = re.compile(r"(?:^| )[a-z]+,? *$")
_GOES_ON = re.compile(r"^[\f ]*[a-z]+[ .,]")
_LINES_OF_A_MARGIN = 5  # on each side of a page's number


def blank_out(given: str) -> str:
    """
    >>> blank_out("Mass: ☐ Yes ☑ No. <s>Edema.</s>").split()
    ['Mass:', 'No.']
    """
    if not _MAY_NEED_BLANKING.search(given):
        return given
    if HL7_SEGMENT.search(given):
        return _text_of_hl7(given)
    if JSON_START.match(given):
        return _text_of_json(given)
    text = _STRUCK_OUT.sub(_spaces, given)
    text = _HTML_ROW.sub(_html_row, text)
    text = _LINE.sub(lambda line: _ticked_options(_drawn_row(line[0])), text)
    return _without_page_margins(text)


def _spaces(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _text_of_hl7(message: str) -> str:
    """Of a message with one order, whose observations are all text that stands."""
    segments = _LINE.findall(message)
    observations = [segment for segment in segments if segment.startswith("OBX|")]
    is_simple = all(
        segment.count("|") >= _KEPT_FIELD["OBX"]
        and segment.split("|")[2] in _HL7_TEXT_TYPES
        and not _HL7_WITHDRAWN.search(segment)
        for segment in observations
    )
    are_segments = all(segment[3:4] == "|" for segment in segments)
    if not (observations and is_simple and are_segments) or message.count("OBR|") > 1:
        return message
    return _LINE.sub(lambda segment: _text_of_segment(segment[0]), message)


def _text_of_segment(segment: str) -> str:
    fields = segment.split("|")
    kept = _KEPT_FIELD.get(fields[0], len(fields))
    if fields[0] == "OBR" and kept < len(fields) and "^" in fields[kept]:  # code^name^system
        code, name, *_ = fields[kept].split("^")
        fields[kept] = f"{' ' * len(code)} {name}".ljust(len(fields[kept]))
    return " ".join(field if number == kept else " " * len(field) for number, field in enumerate(fields))


def _text_of_json(given: str) -> str:
    """Of one report, each of whose values is under a heading, is its text or title, or is a detail such as an id."""
    pieces = []
    kept_keys = set()
    copied_to = 0
    for pair in _JSON_PAIR.finditer(given):
        key, value = pair["key"], pair["value"] or ""
        is_heading = section_named(key) is not None
        is_text = bool(_JSON_TEXT_KEY.fullmatch(key))
        if not (is_heading or is_text or _JSON_DETAIL_KEY.search(key)) or key in kept_keys:
            return given
        is_title = bool(value) and title_at_start(value) == value
        if value and (is_heading or is_title or (is_text and given.count("{") == 1)):
            if not is_title:
                kept_keys.add(key)
            heading = f"{key.replace('_', ' ')}:" if is_heading else ""
            pieces += [heading.ljust(pair.start("value") - copied_to), _JSON_ESCAPE.sub(_unescaped, value), "\n"]
            copied_to = pair.end()
    has_list = _JSON_LIST_OF_TEXTS.search(given)
    return "".join(pieces).ljust(len(given)) if kept_keys and not has_list else given


def _unescaped(escape: re.Match[str]) -> str:
    character = chr(int(escape[1], 16)) if escape[1] else escape[0][1]
    return character.ljust(len(escape[0]), _ZERO_WIDTH_SPACE)


def _html_row(row: re.Match[str]) -> str:
    """Two cells are a name and its value. More are drawn with bars, to be flagged if they hold findings."""
    is_pair = len(_HTML_CELL_BORDER.findall(row[0])) == 1
    if is_pair and _ENDS_WITH_PUNCTUATION.search(row[0]):
        return row[0]
    return _HTML_CELL_BORDER.sub(lambda border: (":" if is_pair else " ¦").ljust(len(border[0])), row[0])


def _drawn_row(line: str) -> str:
    if _DRAWN_RULE.fullmatch(line):
        return " " * len(line)
    pair = _DRAWN_PAIR.fullmatch(line)
    if pair:
        name = pair[2].rstrip(": ") + ":"
        return f"{pair[1]} {name.ljust(len(pair[2]) + 1)}{pair[3]}".ljust(len(line))
    is_row = line.lstrip().startswith("|") and line.rstrip().endswith("|") and line.count("|") > 3
    return line.replace("|", "¦") if is_row else line


def _ticked_options(line: str) -> str:
    """Where each box stands before its option, and the question is on the same line."""
    boxes = list(_BOX.finditer(line))
    if not boxes or not line[boxes[-1].end() :].strip(" .") or _STARTS_WITH_ANSWER.match(line):
        return line
    is_unanswered = not _TICKED.search(line) and line[: boxes[0].start()].strip()
    return line if is_unanswered else _TICKED.sub(_spaces, _UNTICKED_OPTION.sub(_spaces, line))


def _without_page_margins(text: str) -> str:
    """A page's footer and the next one's header, where they stand in the middle of a sentence."""
    lines = [line for line in _LINE.finditer(text) if line[0].strip(" \t")]
    marks = {number for number, line in enumerate(lines) if _PAGE_MARK.search(line[0])}
    pieces = []
    copied_to = 0
    for mark in sorted(marks):
        above = _nearest(lines, range(mark - 1, max(mark - _LINES_OF_A_MARGIN, 0) - 1, -1), marks, _UNFINISHED)
        below = _nearest(lines, range(mark + 1, min(mark + _LINES_OF_A_MARGIN + 1, len(lines))), marks, _GOES_ON)
        if above and below and above.end() >= copied_to and not _GOES_ON.match(lines[mark][0]):
            start = below.end() - len(below[0].lstrip())
            pieces += [text[copied_to : above.end()], "\n".ljust(start - above.end())]
            copied_to = start
    return "".join(pieces) + text[copied_to:]


def _nearest(
    lines: list[re.Match[str]], numbers: range, marks: set[int], edge: re.Pattern[str]
) -> re.Match[str] | None:
    """The first of these lines that is the edge of a sentence, unless a whole sentence comes first."""
    for line in (lines[number] for number in numbers if number not in marks):
        if edge.search(line[0]):
            return line
        if line[0].rstrip().endswith(".") or ". " in line[0].replace("Dr. ", ""):
            return None
    return None
