"""The text of a report that was stored as a JSON object."""

import re

from hilum.reports.parsing.examination import title_at_start
from hilum.reports.parsing.headings import section_named

_START = re.compile(r"""\s*+(?:\[\s*+)?\{\s*+["']""")
_PAIR = re.compile(r'"(?P<key>[^"\\]{1,40})"\s*+:\s*+(?:"(?P<value>(?:[^"\\]|\\.)*+)"|[\w-])')
_LIST_OF_TEXTS = re.compile(r'\[\s*+"')
_ESCAPE = re.compile(r'\\u([0-9A-Ca-c][0-9A-Fa-f]{3})|\\["/]')
_TEXT_KEY = re.compile(r"(?i)(?:report_?)?text|body")
_DETAIL_KEY = re.compile(r"(?i)(?:id|date|time|accession|mrn|^age|sex|type|display|system|code|reference|status)$")
_ZERO_WIDTH_SPACE = "\u200b"


def is_json(given: str) -> bool:
    return bool(_START.match(given))


def text_of_json(given: str) -> str:
    """Of one report, each of whose values is under a heading, is its text or title, or is a detail such as an id."""
    pieces = []
    kept_keys = set()
    copied_to = 0
    for pair in _PAIR.finditer(given):
        key, value = pair["key"], pair["value"] or ""
        is_heading = section_named(key) is not None
        is_text = bool(_TEXT_KEY.fullmatch(key))
        if not (is_heading or is_text or _DETAIL_KEY.search(key)) or key in kept_keys:
            return given
        is_title = bool(value) and title_at_start(value) == value
        if value and (is_heading or is_title or (is_text and given.count("{") == 1)):
            if not is_title:
                kept_keys.add(key)
            heading = f"{key.replace('_', ' ')}:" if is_heading else ""
            pieces += [heading.ljust(pair.start("value") - copied_to), _ESCAPE.sub(_unescaped, value), "\n"]
            copied_to = pair.end()
    has_list = _LIST_OF_TEXTS.search(given)
    return "".join(pieces).ljust(len(given)) if kept_keys and not has_list else given


def _unescaped(escape: re.Match[str]) -> str:
    character = chr(int(escape[1], 16)) if escape[1] else escape[0][1]
    return character.ljust(len(escape[0]), _ZERO_WIDTH_SPACE)
