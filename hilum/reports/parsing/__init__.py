"""Parse a whole report as a radiologist reads it: in any layout, only this film, and only chest radiographs.

plain_text.py   decodes markup, and keeps the way back to the text as given
blanking/       takes out what is no part of the report: struck-out text, unticked boxes, a message's fields
line_breaks.py  tells a wrap from the end of a sentence
segments.py     cuts the text at headings (headings.py) and sentence ends (sentence_ends.py)
roles.py        gives each sentence its role and its section; spans.py finds quotations and replaced drafts
combined.py     tells this film's findings and impression from those of another examination in the same report
examination.py  tells which examination it is; language.py, which language
judging.py      gives the report its status; doubts.py tells when it cannot be read safely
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
