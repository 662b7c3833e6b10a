"""`hilum export`: gather a dataset's contents from the workspace."""

import json
from dataclasses import dataclass
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from hilum.datasets.dataset import KEYS
from hilum.datasets.splits import SPLITS, UNPLACED
from hilum.datasets.writing import Contents, check_target, write_dataset
from hilum.errors import InputError, some
from hilum.files import read_text
from hilum.files.digests import digest
from hilum.labeling import DEFAULT_SET, MIN_SUBJECTS, Labelling, LabelSet, Progress, quietly
from hilum.labeling.labeller import part_of
from hilum.labeling.labelling import REVIEWED
from hilum.labeling.rollup import exempt_labels
from hilum.reports.sections import SECTION_NAMED
from hilum.workspace.batches import column_named, patients_of
from hilum.workspace.exported_reviews import answers_and_audits, image_reference, reviewed_cells
from hilum.workspace.sampling import cohort
from hilum.workspace.sentences import describe_sentences
from hilum.workspace.splitting import place, read_own_split
from hilum.workspace.workspace import NAME_THE_PATIENTS, Workspace

_OFFSETS = ["report_id", "label", "value", "section", "start", "end", "side", "size_mm", "change"]
_TAKEN = {*KEYS, "image", "view", "age", "sex", "flag"}


@dataclass(frozen=True, slots=True, kw_only=True)
class Exported:
    path: Path
    splits: dict[str, int]  # reports in each
    labels: list[str]
    left_out: dict[str, int]  # the labels that are too rare, with their patients
    counts: dict[str, int]
    moved: int  # patients whom the user's own split took from their recorded one

    def summary(self) -> list[str]:
        counts, splits = self.counts, ", ".join(f"{name} {self.splits.get(name, 0):,}" for name in SPLITS)
        lines = [
            f"Exported {counts['reports']:,} reports of {counts['subjects']:,} patients ({splits}).",
            f"Labels: {len(self.labels)}. Images: {counts['images']:,}.",
            f"Reports with no image, which keep their rows: {counts['without_image']:,}.",
        ]
        if self.left_out:
            lines.append(
                f"Left out, with too few patients: {', '.join(f'{k} ({n})' for k, n in self.left_out.items())}."
            )
        if counts["flagged"]:
            lines.append(f"Flagged as empty or not recognised, and not for training: {counts['flagged']:,}.")
        if self.moved:
            lines.append(f"Your split moved {self.moved:,} patients, so do not test earlier models on this dataset.")
        return lines


def export(
    workspace: Workspace,
    path: str | Path,
    *,
    labels: str | Path = DEFAULT_SET,
    min_subjects: int = MIN_SUBJECTS,
    where: str | Path | None = None,
    columns: list[str] | None = None,
    split: str | Path | None = None,
    with_text: bool = False,
    copy_images: bool = False,
    overwrite: bool = False,
    seed: int = 0,
    on_progress: Progress = quietly,
) -> Exported:
    path, label_set = Path(path).resolve(), workspace.label_set(labels)
    check_target(path, overwrite=overwrite)
    state, knowledge, everyone = workspace.folder.state(), workspace.knowledge, workspace.reports()
    reports = everyone[everyone["report_id"].isin(cohort(workspace, where))] if where else everyone
    if reports.empty:
        raise InputError(
            f"There is nothing to export: {'the query returns' if where else 'the workspace has'} no report."
        )
    if unknown := int((patients_of(reports) == "").sum()):
        raise InputError(
            f"{unknown:,} reports have no patient, so they cannot be split by patient. {NAME_THE_PATIENTS}"
        )
    named, own_split = _named_columns(reports, columns or [], with_text), read_own_split(reports, split)
    labelling = workspace.labelling(label_set, on_progress=part_of(on_progress, 0, 3))
    if (workspace.folder.state(), workspace.knowledge.key) != (state, knowledge.key):
        raise InputError("The workspace changed while it was being exported. Export it again.")
    on_progress(1 / 3)

    # The rule counts in the whole workspace, and so does not depend on the cohort.
    cells = labelling.labels.set_index("report_id")
    positive = cells.eq(1).fillna(False).astype(bool).groupby(labelling.patients.to_numpy()).any()
    subjects, exempt = positive.drop("", errors="ignore").sum(), exempt_labels(label_set, knowledge.ontology)
    kept = [own for own in cells.columns if subjects[own] >= min_subjects or own in exempt]
    if not set(kept) - exempt and len(kept) < len(cells.columns):
        raise InputError(f"No label has {min_subjects} patients. Add more reports, or ask for fewer (--min-subjects).")
    if clashing := {*_TAKEN, *(f"{own}_call" for own in kept)}.intersection(kept):
        raise InputError(f"A label cannot be called {some(sorted(clashing))} in a dataset. Rename it.")
    ids, patients = reports["report_id"], patients_of(reports)
    cells = cells.loc[ids]
    in_cohort = cells.eq(1).fillna(False).astype(bool).groupby(patients.to_numpy()).any()
    places, moved = place(workspace, everyone, in_cohort, own_split, seed)
    placed = places.loc[patients].rename_axis("subject_id").reset_index()
    matrix = (
        cells[kept]
        .reset_index()
        .join(placed.assign(fold=placed["fold"].astype("Int8").mask(placed["fold"] == UNPLACED)))[[*KEYS, *kept]]
    )

    def chosen(table: pd.DataFrame) -> pd.DataFrame:
        return table[table["report_id"].isin(ids) & (table["label"].isin(kept) if "label" in table else True)]

    details = reports.reindex(columns=["report_id", "age", "sex"], fill_value="").reset_index(drop=True)
    details = details.assign(flag=details["report_id"].map(labelling.flagged).astype(str).fillna(""), **named)
    images, evidence = chosen(workspace.images()), chosen(labelling.evidence_of(*kept, with_text=False))
    answers, audits = answers_and_audits(workspace, label_set)
    counts = {"reports": len(ids), "subjects": len(places), "images": len(images)}
    counts |= {"flagged": int((details["flag"] != "").sum()), "without_image": len(ids) - images["report_id"].nunique()}
    left_out = {str(own): int(count) for own, count in subjects.drop(kept).items()}
    manifest = {
        "hilum": version("hilum"),
        "label_set": label_set.name,
        "labels": _described(label_set, kept),
        "left_out": left_out,
        "min_subjects": min_subjects,
        "where": read_text(where) if isinstance(where, Path) else where,
        "seed": seed,
        "own_split": split is not None,
        "with_text": with_text,
        "counts": counts,
        "hashes": _hashes(workspace, reports, labelling),
    }
    on_progress(2 / 3)
    contents = Contents(
        manifest=manifest,
        labels=matrix,
        details=details,
        images=images,
        evidence=evidence.loc[evidence["section"].notna() & (evidence["section"] != REVIEWED), _OFFSETS],
        reviewed=chosen(reviewed_cells(labelling)),
        answers=chosen(answers),
        image_reference=chosen(image_reference(workspace, labelling, label_set))[["report_id", *kept]],
        audits=audits,
        sentences=describe_sentences(workspace, labelling, label_set, set(ids)) if with_text else None,
    )
    write_dataset(contents, path, copy_images=copy_images)
    splits = {str(name): int(size) for name, size in matrix["split"].value_counts().items()}
    return Exported(path=path, splits=splits, labels=kept, left_out=left_out, counts=counts, moved=moved)


def _named_columns(reports: pd.DataFrame, columns: list[str], with_text: bool) -> dict[str, Any]:
    names = [column_named(reports, own) for own in columns]
    if not with_text and (texts := [name for name in names if name == "text" or name in SECTION_NAMED]):
        raise InputError(f"The column {some(texts)} is report text, which leaves only with --with-text.")
    return {name: reports[name].array for name in names if name not in _TAKEN}


def _described(label_set: LabelSet, kept: list[str]) -> list[dict[str, object]]:
    fields = ("column", "name", "definition", "digest", "cypher")
    return [{own: getattr(label, own) for own in fields} for label in label_set.labels if label.column in kept]


def _hashes(workspace: Workspace, reports: pd.DataFrame, labelling: Labelling) -> dict[str, str]:
    folder, inputs = workspace.folder, sha256()
    for pair in zip(reports["report_id"].tolist(), reports["text"].tolist(), strict=True):
        inputs.update(json.dumps(pair).encode())
    return {
        "ontology": digest(*(read_text(path) for own in folder.ontology_folders for path in sorted(own.glob("*.ttl")))),
        "decisions": digest(json.dumps([change.content() for change in workspace.knowledge.edits])),
        "model": folder.state().model or folder.state().extractor,
        "reviews": digest(labelling.reviewed.to_csv(lineterminator="\n")),
        "inputs": inputs.hexdigest()[:16],
    }
