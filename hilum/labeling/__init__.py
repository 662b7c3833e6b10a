"""Label sets as Cypher files, and the pipeline from reports to their cells."""

from hilum.labeling.label import Label, label_for_disorder, parse_label
from hilum.labeling.label_sets import DEFAULT_SET, LabelSet, label_set_names, load_label_set
from hilum.labeling.labeler import Labeler
from hilum.labeling.result import Labeling
from hilum.labeling.subjects import MIN_SUBJECTS

__all__ = [
    "DEFAULT_SET",
    "MIN_SUBJECTS",
    "Label",
    "LabelSet",
    "Labeler",
    "Labeling",
    "label_for_disorder",
    "label_set_names",
    "load_label_set",
    "parse_label",
]
