"""`hilum export`: gather a dataset from a workspace. `datasets/` holds the format that it is written in."""

from hilum.export.exporting import export_dataset
from hilum.export.request import ExportRequest
from hilum.export.summary import ExportSummary

__all__ = ["ExportRequest", "ExportSummary", "export_dataset"]
