"""A workspace's label sets: its files, and the labels that reviewers have decided on."""

from collections.abc import Iterable
from dataclasses import replace

from hilum.labeling import Label, LabelSet, label_for_disorder
from hilum.ontology import Concept, Kind, Ontology
from hilum.ontology.changes import Action, Change

CURATED = "curated"  # the label set that the pages add to


def with_decided_labels(label_set: LabelSet, changes: Iterable[Change], ontology: Ontology) -> LabelSet:
    """With a label for each cluster that was made one, unless the cluster has gone or the set has that column.

    A built-in label that is just a cluster takes the name that reviewers gave the cluster.
    """
    labels = {label.column: label for label in label_set.labels}
    for change in changes:
        if change.action is Action.LABEL:
            disorder = ontology.concepts.get((Kind.DISORDER, change.cluster or ""))
            if disorder and disorder.id not in labels:
                labels[disorder.id] = label_for_disorder(disorder)
        elif change.action is Action.RENAME:
            for label in label_set.labels:
                disorder = cluster_of(label, ontology)
                if label.is_shipped and disorder and disorder.id == change.cluster:
                    labels[label.column] = replace(label, name=disorder.name)
    return label_set.with_labels(labels.values())


def cluster_of(label: Label, ontology: Ontology) -> Concept | None:
    """The disorder that a label is, if its query is the very one that making that cluster a label would give."""
    query_alone = replace(label, denied_by=()).digest
    return next((each for each in label.disorders(ontology) if label_for_disorder(each).digest == query_alone), None)
