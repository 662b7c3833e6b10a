"""Split the patients of an export: by the user's own split, by the registry, or anew."""

from pathlib import Path

import pandas as pd

from hilum.datasets.splits import TEST, place_patients, user_splits
from hilum.errors import InputError, some
from hilum.files import plain_name, read_table
from hilum.labeling.tables import patients_of
from hilum.reports.columns import ID_COLUMNS
from hilum.review import ReviewTasks
from hilum.review.sampling import evaluation_patients
from hilum.workspace.columns import column_named
from hilum.workspace.splits import read_splits, record_splits

# What a table of splits may be keyed by, and the column of the reports that each key matches.
_KEYS = {**dict.fromkeys(ID_COLUMNS, "report_id"), "subject_id": "patient_id", "patient_id": "patient_id"}
_MIMIC_PREFIX = r"^[sp](?=\d{8}$)"  # which its paths have, and its tables lack


def read_given_split(reports: pd.DataFrame, split: str | Path | None) -> pd.Series:
    """By patient, from a column of the reports or from a table."""
    if split is None:
        return pd.Series(dtype=str)
    if isinstance(split, str) and not Path(split).suffix:
        return user_splits(patients_of(reports), reports[column_named(reports, split)], f"The column {split}")
    table = read_table(Path(split), usual_names={*_KEYS, "split"}).rename(columns=plain_name)
    key = next((name for name in _KEYS if name in table), None)
    if key is None or "split" not in table:
        raise InputError(f"{split} needs a split column, and one of report_id, study_id or subject_id.")
    stored = pd.DataFrame({"key": _plain_ids(reports[_KEYS[key]]), "patient": patients_of(reports)})
    rows = stored.merge(table[["split"]].assign(key=_plain_ids(table[key].str.strip())))
    if rows.empty:
        raise InputError(f"{split} names none of these reports in its column {key}. Check that it is the right file.")
    return user_splits(rows["patient"], rows["split"], str(split))


def split_patients(
    review: ReviewTasks, all_reports: pd.DataFrame, positives: pd.DataFrame, given: pd.Series, seed: int
) -> tuple[pd.DataFrame, int]:
    """Each patient's split and fold, and how many the `given` split took from their recorded one.

    They are recorded before the dataset is written, so that no patient is ever in training without a record of it.
    """
    folder = review.storage.folder
    with folder.locked():
        recorded = read_splits(folder)
        evaluated = evaluation_patients(review.log, all_reports)
        wrongly_in_training = sorted(evaluated.intersection(given.index[given != TEST]))
        if wrongly_in_training:
            raise InputError(
                f"The split puts patient {some(wrongly_in_training)} in training, but they are in an evaluation task. "
                "Put them in test, or withdraw the task."
            )
        required = pd.Series(TEST, sorted(evaluated), dtype=str).combine_first(given)
        known = recorded[["split", "fold"]].reindex(recorded.index.union(required.index))
        known["split"] = required.combine_first(known["split"])
        splits = place_patients(positives, known, seed)
        record_splits(folder, splits)
    before = recorded["split"].reindex(splits.index)
    return splits, int((before.notna() & (before != splits["split"])).sum())


def _plain_ids(ids: pd.Series) -> pd.Series:
    return ids.str.replace(_MIMIC_PREFIX, "", regex=True)
