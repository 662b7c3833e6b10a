"""Files in, one table of reports with their sections out. `readers/` has a file for each input format."""

from hilum.reports.columns import Columns
from hilum.reports.details import standardise_details
from hilum.reports.loading import read_reports
from hilum.reports.readers import SUFFIXES
from hilum.reports.sections import ADDENDUM, Section, split_sections, title_of
from hilum.reports.sources import Source

__all__ = [
    "ADDENDUM",
    "SUFFIXES",
    "Columns",
    "Section",
    "Source",
    "read_reports",
    "split_sections",
    "standardise_details",
    "title_of",
]
