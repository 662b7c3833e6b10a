"""The CSV files that existing training code reads."""

import pandas as pd

from hilum.datasets.dataset import KEYS
from hilum.datasets.splits import TEST, TRAIN, VALIDATION
from hilum.images import is_frontal


def chexpert_layout(labels: pd.DataFrame, details: pd.DataFrame, images: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """A row an image, as in CheXpert's train.csv."""
    columns = list(labels.columns.drop(KEYS))
    if columns[3:5] == ["Lung Lesion", "Lung Opacity"]:  # the data set has them the other way round from its labeler
        columns[3:5] = columns[4], columns[3]
    rows = labels.merge(images).merge(details[["report_id", "age", "sex"]])
    described = {
        "Path": rows["image"],
        "Sex": rows["sex"].map({"F": "Female", "M": "Male"}).fillna("Unknown"),
        "Age": (pd.to_numeric(rows["age"]) // 1).astype("Int64"),
        "Frontal/Lateral": rows["view"].map(is_frontal).map({True: "Frontal", False: "Lateral"}),
        "AP/PA": rows["view"].where(rows["view"].isin(["AP", "PA"])),
    }
    table = pd.DataFrame(described).join(rows[columns].astype("float32"))
    names = {TRAIN: "train", VALIDATION: "valid", TEST: "test"}
    return {f"chexpert/{name}.csv": table[rows["split"] == split] for split, name in names.items()}


def mimic_layout(labels: pd.DataFrame, images: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The side files of MIMIC-CXR-JPG. An image's id is its name, or its path where names repeat."""
    studies, columns = labels.rename(columns={"report_id": "study_id"}), sorted(labels.columns.drop(KEYS))
    rows = studies[["study_id", "subject_id", "split"]].merge(images, left_on="study_id", right_on="report_id")
    names = rows["image"].str.replace(r"^.*[/\\]|\.[A-Za-z]+$", "", regex=True)
    rows = rows.assign(
        dicom_id=names if names.is_unique else rows["image"], ViewPosition=rows["view"], path=rows["image"]
    )
    tables = {
        "chexpert": studies[["subject_id", "study_id"]].join(studies[columns].astype("float32")),
        "split": rows[["dicom_id", "study_id", "subject_id", "split"]].replace({"split": {VALIDATION: "validate"}}),
        "metadata": rows[["dicom_id", "subject_id", "study_id", "ViewPosition", "path"]],
    }
    return {f"mimic/mimic-cxr-2.0.0-{name}.csv": table for name, table in tables.items()}
