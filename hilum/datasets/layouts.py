"""The CSV files that existing training code reads. Each function gives tables by their paths in the dataset."""

import pandas as pd

from hilum.datasets.dataset import KEYS
from hilum.datasets.splits import TEST, TRAIN, VALIDATION
from hilum.datasets.view_choice import has_view
from hilum.images import ViewKind, projection_of

_CHEXPERT_FILES = {TRAIN: "chexpert/train.csv", VALIDATION: "chexpert/valid.csv", TEST: "chexpert/test.csv"}
# CheXpert's data set has these two labels the other way round from its labeler.
_SWAPPED_LABELS = ["Lung Lesion", "Lung Opacity"]
_SWAPPED_POSITIONS = slice(3, 5)
_FOLDER_OR_SUFFIX = r"^.*[/\\]|\.[A-Za-z]+$"


def chexpert_layout(labels: pd.DataFrame, details: pd.DataFrame, images: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """A file for each split, with a row for each image, as in CheXpert's train.csv.

    The layout has only frontal and lateral views, so films of any other kind, or that may be either, are left out.
    """
    label_columns = list(labels.columns.drop(KEYS))
    if label_columns[_SWAPPED_POSITIONS] == _SWAPPED_LABELS:
        label_columns[_SWAPPED_POSITIONS] = reversed(_SWAPPED_LABELS)

    rows = labels.merge(images).merge(details[["report_id", "age", "sex"]])
    rows = rows[has_view(rows, ViewKind.FRONTAL) | has_view(rows, ViewKind.LATERAL)]
    whole_years = pd.to_numeric(rows["age"]) // 1
    table = pd.DataFrame(
        {
            "Path": rows["image"],
            "Sex": rows["sex"].map({"F": "Female", "M": "Male"}).fillna("Unknown"),
            "Age": whole_years.astype("Int64"),
            "Frontal/Lateral": has_view(rows, ViewKind.FRONTAL).map({True: "Frontal", False: "Lateral"}),
            "AP/PA": rows["view"].map(projection_of).astype(str),
        }
    )
    table = table.join(rows[label_columns].astype("float32"))
    return {path: table[rows["split"] == split] for split, path in _CHEXPERT_FILES.items()}


def mimic_layout(labels: pd.DataFrame, images: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The side files of MIMIC-CXR-JPG. An image's id is its name, or its path where names repeat."""
    label_columns = sorted(labels.columns.drop(KEYS))
    studies = labels.rename(columns={"report_id": "study_id"})
    study_labels = studies[["subject_id", "study_id"]].join(studies[label_columns].astype("float32"))

    rows = studies[["study_id", "subject_id", "split"]].merge(images, left_on="study_id", right_on="report_id")
    image_names = rows["image"].str.replace(_FOLDER_OR_SUFFIX, "", regex=True)
    rows["dicom_id"] = image_names if image_names.is_unique else rows["image"]
    rows["ViewPosition"] = rows["view"]
    rows["path"] = rows["image"]
    splits = rows[["dicom_id", "study_id", "subject_id", "split"]].replace({"split": {VALIDATION: "validate"}})
    metadata = rows[["dicom_id", "subject_id", "study_id", "ViewPosition", "path"]]
    return {
        "mimic/mimic-cxr-2.0.0-chexpert.csv": study_labels,
        "mimic/mimic-cxr-2.0.0-split.csv": splits,
        "mimic/mimic-cxr-2.0.0-metadata.csv": metadata,
    }
