"""Merge rare disorders into their parents, until each label has enough patients (Zhang et al., 2023)."""

from collections import defaultdict
from collections.abc import Mapping

import networkx as nx
import pandas as pd

from hilum.ontology import Concept, Kind, Ontology
from hilum.ontology.changes import UNCLASSIFIED

Subjects = Mapping[str, set[str]]  # by disorder

_TOPS = ("abnormality", "finding")


def subjects_below(
    ontology: Ontology, subjects_of: Subjects, of_labels: Subjects | None = None
) -> dict[Concept, set[str]]:
    """The patients of each disorder and of all below it, with each disorder before its parents.

    `of_labels` has those of the disorders that are labels, which reviewers may have corrected.
    """
    below: dict[Concept, set[str]] = {}
    disorders = ontology.hierarchy.subgraph(ontology.of_kind(Kind.DISORDER))
    for disorder in nx.lexicographical_topological_sort(disorders, key=lambda concept: concept.id):
        below[disorder] = set(subjects_of.get(disorder.id, ()))
        for child in disorders.predecessors(disorder):
            below[disorder] |= below[child]
        if of_labels and disorder.id in of_labels:
            below[disorder] = of_labels[disorder.id]
    return below


def is_region(ontology: Ontology, disorder: Concept) -> bool:
    """Whether it heads a branch of the tree: it lies just below the top, and has several kinds of its own."""
    is_just_below_top = disorder.id not in _TOPS and any(parent.id in _TOPS for parent in disorder.parents)
    return is_just_below_top and ontology.hierarchy.in_degree(disorder) > 1


def roll_up(
    ontology: Ontology, subjects_of: Subjects, min_subjects: int, of_labels: Subjects | None = None
) -> pd.DataFrame:
    """From the leaves up. `subjects_of` gives the patients whose findings link to each disorder itself.

    The result has a row a label, with its subjects and the disorders that were merged into it.
    """
    merged_into: dict[Concept, set[str]] = defaultdict(set)
    rows = []
    for disorder, subjects in subjects_below(ontology, subjects_of, of_labels).items():
        merged = merged_into[disorder]
        itself = {disorder.id} if subjects_of.get(disorder.id) or (of_labels or {}).get(disorder.id) else set()
        if len(subjects) < min_subjects and "rareButImportant" not in disorder.flags:
            for parent in disorder.parents:
                merged_into[parent] |= merged | itself
        elif (itself or merged) and disorder.parents and disorder.id != UNCLASSIFIED:
            rows.append((disorder.id, len(subjects), ", ".join(sorted(merged))))
    return pd.DataFrame(sorted(rows), columns=["label", "subjects", "merged"])
