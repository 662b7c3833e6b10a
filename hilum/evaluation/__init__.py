"""Metrics, agreement and intervals, for labels, for probabilities and for captions.

`compare` scores a label matrix and gives an `Evaluation`. `judge` scores a classifier's probabilities and gives a
`Judgement`. Both take their tables as a `Matrix`.

The scores of captions are in `hilum.evaluation.bleu`. It is not imported here, because sacrebleu is slow to load.
"""

from hilum.evaluation.agreement import cohen_kappas, fleiss_kappas
from hilum.evaluation.comparison import POOLED, Evaluation, check_uncertain, compare
from hilum.evaluation.judgement import Judgement
from hilum.evaluation.judging import judge
from hilum.evaluation.matrices import Matrix, Table
from hilum.evaluation.metrics import Floats, outcomes_of, readable, score_outcomes
from hilum.evaluation.ranking import areas
from hilum.evaluation.thresholds import best_thresholds

__all__ = [
    "POOLED",
    "Evaluation",
    "Floats",
    "Judgement",
    "Matrix",
    "Table",
    "areas",
    "best_thresholds",
    "check_uncertain",
    "cohen_kappas",
    "compare",
    "fleiss_kappas",
    "judge",
    "outcomes_of",
    "readable",
    "score_outcomes",
]
