"""Blank out what is no part of a report's words. The text keeps its length, so every offset still holds.

Each step acts only where it is sure. What it leaves, `doubts.py` flags.
"""

import re

from hilum.reports.parsing.blanking.hl7 import is_hl7, text_of_hl7
from hilum.reports.parsing.blanking.json_object import is_json, text_of_json
from hilum.reports.parsing.blanking.page_margins import without_page_margins
from hilum.reports.parsing.blanking.tables import with_rows_as_text
from hilum.reports.parsing.blanking.tick_boxes import with_ticked_options

_MAY_NEED_BLANKING = re.compile(r"[<|{\[\f☐□❏]|age \d|AGE \d|ontinued|ONTINUED")
_STRUCK_OUT = re.compile(
    r"(?is)<(s|del|strike|span(?=[^<>]{0,200}line-through))(?:\s[^<>]{0,200})?>"
    r"(?:[^<]{1,2000}+|</?(?:b|i|u|br|p) ?/?>){0,50}+</\1>"
)


def blank_out(given: str) -> str:
    """
    >>> blank_out("Mass: ☐ Yes ☑ No. <s>Edema.</s>").split()
    ['Mass:', 'No.']
    """
    if not _MAY_NEED_BLANKING.search(given):
        return given
    if is_hl7(given):
        return text_of_hl7(given)
    if is_json(given):
        return text_of_json(given)
    text = _STRUCK_OUT.sub(lambda struck: " " * len(struck[0]), given)
    return without_page_margins(with_ticked_options(with_rows_as_text(text)))
