"""A workspace's label sets: its files, and the labels that reviewers have decided on."""

from collections.abc import Iterable

from hilum.labeling import LabelSet, label_for_disorder
from hilum.ontology import Kind, Ontology
from hilum.ontology.changes import Action, Change

CURATED = "curated"  # the label set that the pages add to


def with_decided_labels(label_set: LabelSet, changes: Iterable[Change], ontology: Ontology) -> LabelSet:
    """With a label for each cluster that was made one, unless the cluster has gone or the set has that column."""
    labels = {label.column: label for label in label_set.labels}
    for change in changes:
        if change.action is Action.LABEL:
            disorder = ontology.concepts.get((Kind.DISORDER, change.cluster or ""))
            if disorder and disorder.id not in labels:
                labels[disorder.id] = label_for_disorder(disorder)
    return label_set.with_labels(labels.values())
