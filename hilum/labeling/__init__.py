"""Label sets as Cypher files, and the path from reports to their cells."""

from hilum.labeling.label_sets import DEFAULT_SET, Label, LabelSet, label_set_names, load_label_set
from hilum.labeling.labeller import Labeller, Progress, quietly
from hilum.labeling.labelling import Labelling
from hilum.labeling.reading import Status
from hilum.labeling.rollup import MIN_SUBJECTS

__all__ = [
    "DEFAULT_SET",
    "MIN_SUBJECTS",
    "Label",
    "LabelSet",
    "Labeller",
    "Labelling",
    "Progress",
    "Status",
    "label_set_names",
    "load_label_set",
    "quietly",
]
