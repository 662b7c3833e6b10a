"""Why a report has its cells, as plain records. Nothing here prints, and nothing here decides a label.

records.py    the records
sources.py    takes a text or a stored report through the pipeline
report.py     turns what the pipeline gave into an `Explanation`
trace.py      every finding of a report, with those that later text withdrew
links.py      how a finding was linked
unlabeled.py  what was recognised but led to no label, and why
"""

from hilum.explaining.records import (
    Cell,
    ExplainedEntity,
    ExplainedFinding,
    ExplainedLink,
    ExplainedRecommendation,
    ExplainedSentence,
    Explanation,
    LinkMethod,
    Reason,
    Unlabeled,
)
from hilum.explaining.sources import explain_given, explain_stored

__all__ = [
    "Cell",
    "ExplainedEntity",
    "ExplainedFinding",
    "ExplainedLink",
    "ExplainedRecommendation",
    "ExplainedSentence",
    "Explanation",
    "LinkMethod",
    "Reason",
    "Unlabeled",
    "explain_given",
    "explain_stored",
]
