"""Tell an addendum by its heading, and join it to its report."""

import re

from hilum.reports.parsing.plain_text import plain_text

# Not "Corrected report" or "Amended report", which head a whole new text.
_HEADING = (
    r"(?:(?:final|report|signed|attending|radiology|radiologist|begin|start of|first|second|third) )?addend"
    r"|(?:amendment|correction|erratum) ?:"
)
_READERS_HEADINGS = r"(?:\W*(?:findings?|impressions?|conclusions?|report|narrative|text):){0,2}"
_HEADER_FIELD = (
    r"acc(?:ession)?|patient|name|mrn|dob|sex|age|date|time|exam\w*|procedure|study|order\w*|referring|requested"
    r"|location|status|(?:clinical )?(?:history|indications?)|reason|technique|comparisons?"
)
_TITLE = r"(?:xr|cr|dx|cxr|chest|portable)(?: (?:chest|x-?ray|radiograph|portable|views?|pa|ap|and|lat\w*|\d))*+[ \r]*"
_HEADER_LINE = rf"(?!.*(?:findings?|impressions?):)(?:{_HEADER_FIELD})\b[^:\n]{{0,20}}:.{{0,120}}|{_TITLE}"
_HEADER_LINES = rf"(?:[\W_]*+(?:{_HEADER_LINE})\n){{0,12}}"
_OPENING = re.compile(rf"{_READERS_HEADINGS}{_HEADER_LINES}[\W_]*(?:{_HEADING})", re.IGNORECASE)
_BEFORE_AN_ADDENDUM = re.compile(rf"\n(?=[^\w\n]*(?:{_HEADING}))", re.IGNORECASE)
_SECTION_HEADING = re.compile(r"\b(?:findings?|impressions?|conclusions?):", re.IGNORECASE)
_ORIGINAL = re.compile(
    r"\boriginal (?:\w+ )?(?:report|text|dictation|result)\W*?(?::|$|follows|below)"
    r"|\bend (?:of )?(?:the )?addendum|\baddendum ends?\b"
    r"|^[^\w\n]*(?:findings|history|clinical history|indications?|technique|exam|examination)[^\w\n]*?(?::|$)",
    re.IGNORECASE | re.MULTILINE,
)
_FINDINGS_AND_IMPRESSION = re.compile(r"\bfindings?:.*\b(?:impression|conclusion)s?:", re.IGNORECASE | re.DOTALL)
_ONLY_A_HEADING = re.compile(r"\W*addend\w*\W*", re.IGNORECASE)
_REPORT_CHARACTERS = 10_000  # within which its headings are looked for
_MARKUP = re.compile(r"[<&]|\{\\rtf")


def starts_as_addendum(text: str) -> bool:
    """Only a header, with the patient and the examination, may stand above its heading.

    >>> [starts_as_addendum(text) for text in ("<p>** Addendum 1 **</p>", "Clear. Addendum: a mass.")]
    [True, False]
    """
    return bool(_OPENING.match(_decoded(text)))


def marks_its_original(addendum: str) -> bool:
    """Whether a heading below its start opens the report that it adds to.

    >>> [marks_its_original(f"Addendum: no mass.\\n{rest}") for rest in ("FINDINGS: Mass.", "IMPRESSION: No mass.")]
    [True, False]
    """
    text = _decoded(addendum)
    opening = _OPENING.match(text)
    return bool(_ORIGINAL.search(text, opening.end() if opening else 0))


def as_lone_addendum(text: str) -> str:
    """A text that was sent as an addendum gets that heading, unless it shows that it holds its report too."""
    plain = _decoded(text)
    if not plain.strip() or "addend" in plain.lower() or _FINDINGS_AND_IMPRESSION.search(plain[:_REPORT_CHARACTERS]):
        return text
    return text if starts_as_addendum(text) else f"ADDENDUM: {without_rtf(text)}"


def with_addendum(report: str, addendum: str) -> str:
    """One text that says what both say. What the addendum repeats of the report, or of its addenda, is there once."""
    parts = _parts(report)
    if all(holds(addendum, part) for part in parts):
        # Below its addendum, a report with no heading of its own could be taken for more of the addendum.
        hides_the_report = starts_as_addendum(addendum) and not marks_its_original(addendum)
        if not hides_the_report or not parts or starts_as_addendum(report):
            return addendum
    if all(holds(report, part) for part in _parts(addendum)):
        return report
    if starts_as_addendum(report):  # the original may stand below it, with no heading
        parts += [_repeated_ending(part, addendum) for part in parts]
    for part in parts:
        if part and holds(addendum, part):
            addendum = _without(addendum, part)
    if holds(report, addendum):
        return report
    heading = "" if starts_as_addendum(addendum) else "ADDENDUM: "
    return f"{without_rtf(report)}\n\n{heading}{without_rtf(addendum)}"


def holds(text: str, part: str) -> bool:
    """Whether the text has the part word for word, apart from markup, spacing and the usual headings."""
    words = _words(part)
    return not words or f" {words} " in f" {_words(text)} "


def without_rtf(text: str) -> str:
    """RTF can be decoded only as a whole document, so that is done before it is joined to anything."""
    return _decoded(text) if text.lstrip().startswith("{\\rtf") else text


def _parts(text: str) -> list[str]:
    """The report and each of its addenda."""
    return [part for part in _BEFORE_AN_ADDENDUM.split(_decoded(text)) if _words(part)]


def _repeated_ending(part: str, addendum: str) -> str:
    lines = part.splitlines()
    endings = ("\n".join(lines[start:]) for start in range(1, len(lines)))
    return next((ending for ending in endings if holds(addendum, ending)), "")


def _without(addendum: str, part: str) -> str:
    """An addendum that says nothing else stays whole, since it may take back an earlier one."""
    words = r"\s+".join(map(re.escape, part.split()))
    rest = re.sub(words, "", _decoded(addendum), count=1).strip()
    return addendum if _ONLY_A_HEADING.fullmatch(rest) else rest


def _decoded(text: str) -> str:
    return plain_text(text).text.replace("\v", "\n\n") if _MARKUP.search(text) else text


def _words(text: str) -> str:
    return " ".join(_SECTION_HEADING.sub(" ", _decoded(text)).split())
