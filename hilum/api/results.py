"""The types of what the API returns, and two functions that judge or sort such results."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hilum.evaluation.comparison import Evaluation
    from hilum.evaluation.judgement import Judgement
    from hilum.explaining import Cell, ExplainedFinding, ExplainedSentence, Explanation
    from hilum.export import ExportSummary
    from hilum.extraction.training.finetuning import is_better
    from hilum.labeling import Labeling
    from hilum.reports.parsing.statuses import by_cause
    from hilum.review.audit import Audit
    from hilum.review.finetuning import FinetuneSummary
    from hilum.workspace.images import LinkedImages
    from hilum.workspace.ingest import AddSummary

__all__ = [
    "AddSummary",
    "Audit",
    "Cell",
    "Evaluation",
    "ExplainedFinding",
    "ExplainedSentence",
    "Explanation",
    "ExportSummary",
    "FinetuneSummary",
    "Judgement",
    "Labeling",
    "LinkedImages",
    "by_cause",
    "is_better",
]

# Each is imported on first use, so that `hilum evaluate` does not wait for the labeler and the graph.
_MODULE_OF = {
    "AddSummary": "hilum.workspace.ingest",
    "Audit": "hilum.review.audit",
    "Cell": "hilum.explaining",
    "Evaluation": "hilum.evaluation.comparison",
    "ExplainedFinding": "hilum.explaining",
    "ExplainedSentence": "hilum.explaining",
    "Explanation": "hilum.explaining",
    "ExportSummary": "hilum.export",
    "FinetuneSummary": "hilum.review.finetuning",
    "Judgement": "hilum.evaluation.judgement",
    "Labeling": "hilum.labeling",
    "LinkedImages": "hilum.workspace.images",
    "by_cause": "hilum.reports.parsing.statuses",
    "is_better": "hilum.extraction.training.finetuning",
}


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return getattr(import_module(_MODULE_OF[name]), name)
