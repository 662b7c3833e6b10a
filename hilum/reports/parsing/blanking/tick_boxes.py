"""A form's tick boxes. Only the options that were ticked are left."""

import re

from hilum.reports.parsing.blanking.lines import LINE

UNTICKED = r"[☐□❏]|\[ \]"
_TICKED = re.compile(r"[☑☒✓✔■]|\[[xX]\]")
_BOX = re.compile(rf"{UNTICKED}|{_TICKED.pattern}")
_UNTICKED_OPTION = re.compile(rf"(?:{UNTICKED})(?:(?!{_BOX.pattern})[^.;:])*+(?!:)")
_STARTS_WITH_ANSWER = re.compile(rf"(?i)\s*(?:{_BOX.pattern}) *(?:yes|no|y|n|present|absent) *(?:$|{_BOX.pattern})")


def with_ticked_options(text: str) -> str:
    return LINE.sub(lambda line: _ticked_options(line[0]), text)


def _ticked_options(line: str) -> str:
    """Where each box stands before its option, and the question is on the same line."""
    boxes = list(_BOX.finditer(line))
    if not boxes or not line[boxes[-1].end() :].strip(" .") or _STARTS_WITH_ANSWER.match(line):
        return line
    is_unanswered = not _TICKED.search(line) and line[: boxes[0].start()].strip()
    return line if is_unanswered else _TICKED.sub(_spaces, _UNTICKED_OPTION.sub(_spaces, line))


def _spaces(found: re.Match[str]) -> str:
    return " " * len(found[0])
