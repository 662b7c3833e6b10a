"""The rule on the fewest subjects, and the label set that rolling rare disorders up gives (Zhang et al., 2023)."""

from collections import defaultdict
from collections.abc import Mapping

import networkx as nx
import pandas as pd

from hilum.labeling.label_sets import LabelSet
from hilum.labeling.labelling import Labelling
from hilum.ontology import Concept, Kind, Ontology

MIN_SUBJECTS = 50


def exempt_labels(label_set: LabelSet, ontology: Ontology) -> set[str]:
    """The set's own exemptions, and labels named for a disorder that is rare but important, as cavity is."""
    important = {d.id for d in ontology.of_kind(Kind.DISORDER) if "rareButImportant" in d.flags}
    return {*label_set.exempt, *(label.column for label in label_set.labels if label.column.lower() in important)}


def count_subjects(labelling: Labelling, exempt: set[str], min_subjects: int) -> pd.DataFrame:
    """For each label, the distinct patients and the reports with a 1, whether it stands, and its reviewed cells.

    Where the reports with no known patient could decide it, `stands` is missing.
    """
    rows, patients = [], labelling.patients
    for name, cells in labelling.labels.drop(columns="report_id").items():
        own = patients[(cells == 1).fillna(False).to_numpy(bool)]
        subjects, unknown = own[own != ""].nunique(), int((own == "").sum())
        stands = subjects >= min_subjects or name in exempt
        undecided = not stands and subjects + unknown >= min_subjects
        rows.append((name, subjects, len(own), None if undecided else stands, name in exempt))
    counts = pd.DataFrame(rows, columns=["label", "subjects", "reports", "stands", "exempt"]).astype(
        {"stands": "boolean"}
    )
    return counts.assign(reviewed=counts["label"].map(labelling.reviewed["label"].value_counts()).fillna(0).astype(int))


def subjects_below(ontology: Ontology, subjects_of: Mapping[str, set[str]]) -> dict[Concept, set[str]]:
    """The patients of each disorder and of all below it, with each disorder before its parents."""
    below: dict[Concept, set[str]] = {}
    disorders = ontology.hierarchy.subgraph(ontology.of_kind(Kind.DISORDER))
    for disorder in nx.lexicographical_topological_sort(disorders, key=lambda own: own.id):
        children = (below[child] for child in disorders.predecessors(disorder))
        below[disorder] = subjects_of.get(disorder.id, set()).union(*children)
    return below


def roll_up(ontology: Ontology, subjects_of: Mapping[str, set[str]], min_subjects: int) -> pd.DataFrame:
    """Merge each disorder that is too rare into its parents, from the leaves up, until the rule holds.

    `subjects_of` gives the patients whose findings link to each disorder itself. The result has a row a label,
    with its subjects and the disorders that were merged into it.
    """
    merged: dict[Concept, set[str]] = defaultdict(set)
    rows = []
    for disorder, subjects in subjects_below(ontology, subjects_of).items():
        own = subjects_of.get(disorder.id)
        stands = len(subjects) >= min_subjects or "rareButImportant" in disorder.flags
        if stands and disorder.parents and (own or merged[disorder]) and disorder.id != "unclassified":
            rows.append((disorder.id, len(subjects), ", ".join(sorted(merged[disorder]))))
        for parent in disorder.parents:
            merged[parent] |= set() if stands else merged[disorder] | ({disorder.id} if own else set())
    return pd.DataFrame(sorted(rows), columns=["label", "subjects", "merged"])


def label_file(disorder: Concept, definition: str) -> str:
    """The text of a .cypher file whose label is this disorder, with all that lies below it."""
    quoted = disorder.id.replace("\\", "\\\\").replace("'", "\\'")
    return (
        f"// {' '.join(disorder.name.split())}\n// definition: {' '.join(definition.split())}\n"
        f"MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {{id: '{quoted}'}})\n"
        "RETURN f.id AS finding\n"
    )
