"""Parse a whole report as a radiologist reads it: in any layout, only this film, and only chest radiographs.

plain_text.py   decodes markup, and keeps the way back to the text as given
blanking.py     takes out what is no part of the report: struck-out text, unticked boxes, a message's fields
line_breaks.py  tells a wrap from the end of a sentence
segments.py     cuts the text at headings (headings.py) and sentence ends (sentence_ends.py)
roles.py        gives each sentence its role and its section; spans.py finds quotations and second examinations
examination.py  tells which examination it is; language.py, which language
doubts.py       tells when a report cannot be read safely
parser.py       runs those steps, with the small networks of networks.py
"""

from hilum.reports.parsing.parser import parse_reports, parser_digest
from hilum.reports.parsing.records import (
    ADDENDUM,
    FILM_SECTIONS,
    FINDINGS,
    IMPRESSION,
    ParsedReport,
    Role,
    Section,
    Sentence,
    Status,
)

__all__ = [
    "ADDENDUM",
    "FILM_SECTIONS",
    "FINDINGS",
    "IMPRESSION",
    "ParsedReport",
    "Role",
    "Section",
    "Sentence",
    "Status",
    "parse_reports",
    "parser_digest",
]
