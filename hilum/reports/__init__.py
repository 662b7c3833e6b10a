"""Files in, one table of reports with their sections out."""

from hilum.reports.columns import Columns
from hilum.reports.details import standardise_details
from hilum.reports.reader import Source, read_reports
from hilum.reports.sections import ADDENDUM, Section, split_sections, title_of

__all__ = [
    "ADDENDUM",
    "Columns",
    "Section",
    "Source",
    "read_reports",
    "split_sections",
    "standardise_details",
    "title_of",
]
