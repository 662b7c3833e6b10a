"""Files in, one table of reports out; and each report's sentences, with their roles.

`readers/` has a file for each input format, `parsing/` finds the sentences, and `training/` trains the parser.
"""

from hilum.reports.columns import Columns
from hilum.reports.details import standardise_details
from hilum.reports.loading import read_reports
from hilum.reports.readers import SUFFIXES
from hilum.reports.sources import Source

__all__ = ["SUFFIXES", "Columns", "Source", "read_reports", "standardise_details"]
