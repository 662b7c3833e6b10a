"""Files in, one table of reports out; and each report's sentences, with their roles.

`readers/` has a file for each input format, `parsing/` finds the sentences, and `training/` trains the parser.
"""

from hilum.reports.columns import Columns
from hilum.reports.details import standardise_details
from hilum.reports.loading import read_reports
from hilum.reports.readers import SUFFIXES
from hilum.reports.readers.database import Database
from hilum.reports.sources import Source
from hilum.reports.stages import parse_reports

__all__ = ["SUFFIXES", "Columns", "Database", "Source", "parse_reports", "read_reports", "standardise_details"]
