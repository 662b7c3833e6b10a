"""The types of what the API returns, for annotations."""

from hilum.evaluation.comparison import Evaluation
from hilum.evaluation.judgement import Judgement
from hilum.export import ExportSummary
from hilum.labeling import Labeling
from hilum.review.audit import Audit
from hilum.review.finetuning import FinetuneSummary
from hilum.workspace.images import LinkedImages
from hilum.workspace.ingest import AddSummary

__all__ = [
    "AddSummary",
    "Audit",
    "Evaluation",
    "ExportSummary",
    "FinetuneSummary",
    "Judgement",
    "Labeling",
    "LinkedImages",
]
