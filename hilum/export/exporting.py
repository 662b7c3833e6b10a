"""The steps of an export: choose the reports, label them, drop rare labels, split by patient, and write."""

from collections.abc import Collection

import pandas as pd

from hilum.datasets.dataset import KEYS
from hilum.datasets.splits import UNPLACED, untestable_labels
from hilum.datasets.view_choice import count_views, is_doubtful_frontal
from hilum.datasets.writing import Contents, check_target, write_dataset
from hilum.errors import InputError, some
from hilum.export.manifest import hashes_of, manifest_of
from hilum.export.pseudonymising import pseudonymised
from hilum.export.request import ExportRequest
from hilum.export.reviews import answers_and_audits, image_reference, reviewed_cells
from hilum.export.sentences import describe_sentences
from hilum.export.splitting import read_given_split, split_patients
from hilum.export.summary import ExportSummary
from hilum.labeling import Labeling
from hilum.labeling.evidence import OTHER_REPORT
from hilum.labeling.subjects import exempt_labels, positive_patients
from hilum.labeling.tables import patients_of
from hilum.progress import Progress, part_of
from hilum.reports.parsing.headings import SECTION_NAMED
from hilum.review import ReviewTasks
from hilum.workspace import Storage
from hilum.workspace.columns import column_named, require_patients
from hilum.workspace.exported import recording_export
from hilum.workspace.patients import look_alikes
from hilum.workspace.pseudonyms import Pseudonyms

_RESERVED_COLUMNS = {*KEYS, "image", "view", "age", "sex", "flag"}


def export_dataset(review: ReviewTasks, request: ExportRequest, on_progress: Progress) -> ExportSummary:
    storage = review.storage
    check_target(request.path, overwrite=request.overwrite)
    version = storage.version()
    reports = _chosen_reports(storage, request)
    extra_columns = _extra_columns(reports, request)
    given_split = read_given_split(reports, request.split)

    labeling = review.labeling(request.label_set, part_of(on_progress, 0, 1 / 3))
    on_progress(1 / 3)

    left_out = _rare_labels(storage, labeling, request)
    columns = [column for column in labeling.columns if column not in left_out]
    presence_columns = [column for column in labeling.presence_columns if column not in left_out]
    _check_label_names(columns)
    placement = split_patients(review, reports, labeling, request, given_split, version)
    reports = reports[~reports["report_id"].isin(placement.withheld)]
    matrix = _matrix(labeling, reports, columns, placement.splits)
    details = _details(reports, labeling, extra_columns)
    images = _rows_for(storage.images(), reports)
    flagged = dict(details.loc[details["flag"] != "", ["report_id", "flag"]].to_numpy().tolist())
    counts = {
        "reports": len(reports),
        "subjects": matrix["subject_id"].nunique(),
        "images": len(images),
        "flagged": len(flagged),
        "without_image": len(reports) - images["report_id"].nunique(),
        "doubtful_frontal": int(is_doubtful_frontal(images).sum()),
    }
    untestable = untestable_labels(_usable_rows(matrix, flagged, images), presence_columns)
    answers, audits = answers_and_audits(review, request.label_set)
    hashes = hashes_of(storage, reports, labeling)
    on_progress(2 / 3)

    contents = Contents(
        manifest=manifest_of(request, left_out=left_out, untestable=untestable, counts=counts, hashes=hashes),
        labels=matrix,
        details=details,
        images=images,
        evidence=_rows_for(_evidence(labeling, columns), reports),
        reviewed=_rows_for(reviewed_cells(labeling), reports, columns),
        answers=_rows_for(answers, reports, columns),
        image_reference=_rows_for(image_reference(review, labeling, request.label_set), reports)[
            ["report_id", *presence_columns]
        ],
        audits=audits,
        sentences=describe_sentences(storage, labeling, request.label_set, reports) if request.with_text else None,
    )
    if request.pseudonymise:
        contents = pseudonymised(contents, Pseudonyms(storage.folder))
    with recording_export(storage, version, request.path, reports["report_id"]):
        write_dataset(contents, request.path, copy_images=request.copy_images or request.pseudonymise)
    sizes = {str(split): int(size) for split, size in matrix["split"].value_counts().items()}
    return ExportSummary(
        path=request.path,
        splits=sizes,
        labels=columns,
        left_out=left_out,
        counts=counts,
        views=count_views(images),
        flagged=flagged,
        moved=placement.moved,
        untestable=untestable,
        look_alikes=look_alikes(matrix["subject_id"]),
        withheld=placement.withheld,
    )


def _chosen_reports(storage: Storage, request: ExportRequest) -> pd.DataFrame:
    reports = storage.reports()
    if request.where:
        reports = reports[reports["report_id"].isin(storage.cohort(request.where))]
    if reports.empty:
        cause = "the query returns" if request.where else "the workspace has"
        raise InputError(f"There is nothing to export: {cause} no report.")
    require_patients(reports, "they cannot be split by patient")
    return reports


def _extra_columns(reports: pd.DataFrame, request: ExportRequest) -> list[str]:
    names = [column_named(reports, given) for given in request.columns]
    texts = [name for name in names if name == "text" or name in SECTION_NAMED]
    if texts and not request.with_text:
        raise InputError(f"The column {some(texts)} is report text, which leaves only with --with-text.")
    return [name for name in names if name not in _RESERVED_COLUMNS]


def _rare_labels(storage: Storage, labeling: Labeling, request: ExportRequest) -> dict[str, int]:
    """With their patients. The rule counts in the whole workspace, and so does not depend on the cohort."""
    subjects = positive_patients(labeling).sum()
    exempt = exempt_labels(request.label_set, storage.ontology)
    ruled = [column for column in labeling.columns if column not in exempt]
    rare = {column: int(subjects[column]) for column in ruled if subjects[column] < request.min_subjects}
    if rare and len(rare) == len(ruled):
        raise InputError(
            f"No label has {request.min_subjects} patients. Add more reports, or ask for fewer (--min-subjects)."
        )
    return rare


def _check_label_names(columns: list[str]) -> None:
    reserved = _RESERVED_COLUMNS | {f"{column}_call" for column in columns}
    clashing = sorted(reserved.intersection(columns))
    if clashing:
        raise InputError(f"A label cannot be called {some(clashing)} in a dataset. Rename it.")


def _matrix(labeling: Labeling, reports: pd.DataFrame, columns: list[str], splits: pd.DataFrame) -> pd.DataFrame:
    cells = labeling.labels.set_index("report_id").loc[reports["report_id"], columns].reset_index()
    placed = splits.loc[patients_of(reports)].rename_axis("subject_id").reset_index()
    placed["fold"] = placed["fold"].astype("Int8").mask(placed["fold"] == UNPLACED)
    return cells.join(placed)[[*KEYS, *columns]]


def _usable_rows(matrix: pd.DataFrame, flagged: Collection[str], images: pd.DataFrame) -> pd.DataFrame:
    """The reports that were read and, if the dataset has images, have one."""
    rows = matrix[~matrix["report_id"].isin(list(flagged))]
    return rows if images.empty else _rows_for(rows, images)


def _details(reports: pd.DataFrame, labeling: Labeling, extra_columns: list[str]) -> pd.DataFrame:
    details = reports.reindex(columns=["report_id", "age", "sex"], fill_value="").reset_index(drop=True)
    details["flag"] = details["report_id"].map(labeling.flagged).astype(str).fillna("")
    return details.assign(**{name: reports[name].array for name in extra_columns})


def _evidence(labeling: Labeling, columns: list[str]) -> pd.DataFrame:
    """The reviewed cells, and only a report's own findings, since another report need not be in the dataset."""
    evidence = labeling.evidence_of(*columns, with_text=False).drop(columns=OTHER_REPORT, errors="ignore")
    return evidence[evidence["section"].notna()]


def _rows_for(table: pd.DataFrame, reports: pd.DataFrame, labels: Collection[str] | None = None) -> pd.DataFrame:
    rows = table[table["report_id"].isin(reports["report_id"])]
    return rows if labels is None else rows[rows["label"].isin(labels)]
