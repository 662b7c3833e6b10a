"""The exported format: its splits, files, datasheet and diffs, and its one reader."""

from hilum.datasets.dataset import Dataset, load_dataset
from hilum.datasets.diff import Diff, diff
from hilum.datasets.evaluating import evaluate

__all__ = ["Dataset", "Diff", "diff", "evaluate", "load_dataset"]
