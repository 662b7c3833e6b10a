"""A page's footer and the next one's header, where they stand in the middle of a sentence."""

import re

from hilum.reports.parsing.blanking.lines import LINE

_PAGE_MARK = re.compile(r"(?i)\f|\bpage \d+(?: ?(?:of|/) ?\d+|\W*$)|^\W*continued\b[a-z ]{0,20}\W*$")
_UNFINISHED = re.compile(r"(?:^| )[a-z]+,? *$")
_GOES_ON = re.compile(r"^[\f ]*[a-z]+[ .,]")
_LINES_OF_A_MARGIN = 5  # on each side of a page's number


def without_page_margins(text: str) -> str:
    lines = [line for line in LINE.finditer(text) if line[0].strip(" \t")]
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
