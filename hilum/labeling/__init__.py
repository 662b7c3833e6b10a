"""Label sets as Cypher files, and the path from reports to their cells."""

from hilum.labeling.api import label
from hilum.labeling.label_sets import DEFAULT_SET, Label, LabelSet, load_label_set
from hilum.labeling.labeller import Labeller, Labelling
from hilum.labeling.reading import Status

__all__ = ["DEFAULT_SET", "Label", "LabelSet", "Labeller", "Labelling", "Status", "label", "load_label_set"]
