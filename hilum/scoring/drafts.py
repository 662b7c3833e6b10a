"""The scores of hilum's own drafts, against the findings sections of a dataset's test split."""

import pandas as pd

from hilum.captioning.captioner import Captioner
from hilum.evaluation.bleu import text_scores
from hilum.reports import read_reports
from hilum.scoring.pairing import Reports
from hilum.scoring.scores import score_reports

_F1S = ["label_f1", "finding_f1", "graph_f1"]


def score_drafts(captioner: Captioner) -> pd.DataFrame:
    """A row for the best constant report, and one for each method."""
    rows = []
    for method, drafts, references, fidelity in captioner.drafts_of_test_split():
        scores = score_reports(captioner.labeler, _reports("drafted", drafts), _reports("reference", references))
        f1s = {name: scores.per_report[name].mean() for name in _F1S}
        rows.append(
            {"method": method, "reports": len(drafts), **text_scores(drafts, references), "fidelity": fidelity, **f1s}
        )
    return pd.DataFrame(rows)


def _reports(role: str, texts: list[str]) -> Reports:
    """The dataset has already chosen the examinations."""
    return Reports.of(role, texts, read_reports(texts, exams="any"))
