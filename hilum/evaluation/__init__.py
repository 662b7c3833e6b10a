"""Compare a label matrix with a reference."""

from hilum.evaluation.comparison import Evaluation, evaluate

__all__ = ["Evaluation", "evaluate"]
