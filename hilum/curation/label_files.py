"""Write a workspace's own labels: one from a query, or a whole set that is derived from the reports."""

import re
from pathlib import Path

import pandas as pd

from hilum.curation.proposals import REMOVE_LABEL, SAVE_LABEL
from hilum.curation.rollup import roll_up
from hilum.errors import InputError
from hilum.files import read_text, replacing
from hilum.files.permissions import make_folder
from hilum.labeling import Label, LabelSet, label_for_disorder, parse_label
from hilum.labeling.subjects import subjects_by_disorder
from hilum.labeling.tables import INSTANCE_OF, STATES
from hilum.ontology import Kind, Ontology
from hilum.workspace import CURATED, Storage
from hilum.workspace.columns import require_patients
from hilum.workspace.names import check_name

_LONGEST_COLUMN = 60


def save_label(storage: Storage, who: str, name: str, cypher: str, labels: str = CURATED) -> Path:
    """Check a label's query by running it, and save it as a new file of one of the workspace's sets."""
    column = "_".join(re.findall(r"\w+", name.lower()))[:_LONGEST_COLUMN]
    path = storage.folder.labels / labels / f"{column}.cypher"
    if not column or path.exists() or column in storage.label_set(labels).columns:
        raise InputError(f"Give the label a name that the set {labels} does not have yet.")
    storage.machine_labeling(LabelSet(name=labels, labels=(parse_label(cypher, Path("The query")),)))
    make_folder(path.parent)
    with replacing(path) as draft:
        draft.write_text(f"// {' '.join(name.split())}\n{cypher.strip()}\n", encoding="utf-8")
    _log(storage, who, SAVE_LABEL, parse_label(read_text(path), path))
    return path


def is_own_file(storage: Storage, label: Label) -> bool:
    return label.path.is_relative_to(storage.folder.labels)


def remove_label(storage: Storage, who: str, label: Label, why: str = "") -> None:
    """Take one of the workspace's own labels out of its set, by giving its file another extension."""
    with storage.folder.locked():
        if not label.path.exists() or read_text(label.path) != label.cypher:
            raise InputError(f"A colleague has removed or changed {label.name} meanwhile, so nothing was done.")
        _log(storage, who, REMOVE_LABEL, label, why)
        label.path.replace(label.path.with_suffix(".removed"))


def check_labels_survive(storage: Storage, before: Ontology, after: Ontology) -> None:
    """Refuse to lose a cluster that a query names, since its whole set would stop working."""
    gone = {id_ for _, id_ in before.concepts.keys() - after.concepts.keys()}
    for path in sorted(storage.folder.labels.glob("*/*.cypher")) if gone else ():
        label = parse_label(read_text(path), path)
        if gone.intersection(label.quoted_ids):
            raise InputError(
                f"The label {label.name} of the set {path.parent.name} needs that cluster. Remove it first."
            )


def _log(storage: Storage, who: str, action: str, label: Label, why: str = "") -> None:
    with storage.decision_log.writing() as log:
        log.append(who, action, why, name=label.name, labels=label.path.parent.name, cypher=label.cypher)


def derive_label_set(storage: Storage, name: str, min_subjects: int) -> pd.DataFrame:
    check_name(name, "label set", storage.label_set_names(), is_folder=True)
    with storage.locked_index() as index:
        require_patients(index.reports, "subjects cannot be counted")
        subjects = subjects_by_disorder(index.tables(parts=["Finding", STATES, INSTANCE_OF]))
    ontology = index.site.ontology
    derived = roll_up(ontology, subjects, min_subjects)
    if derived.empty:
        raise InputError(f"No disorder has {min_subjects} subjects. Add more reports, or lower --min-subjects.")
    make_folder(storage.folder.labels)
    with replacing(storage.folder.labels / name) as draft:
        draft.mkdir()
        for disorder_id, merged in zip(derived["label"], derived["merged"], strict=True):
            remark = f"Merged in, being rare: {merged}." if merged else ""
            label = label_for_disorder(ontology.concepts[Kind.DISORDER, disorder_id], remark)
            (draft / label.path).write_text(label.cypher, encoding="utf-8")
    return derived
