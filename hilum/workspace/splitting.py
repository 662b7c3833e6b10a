"""Place the patients of an export: by the user's own split, by the record, or anew."""

from pathlib import Path

import pandas as pd

from hilum.datasets.splits import TEST, own_splits, place_patients
from hilum.errors import InputError, some
from hilum.files import plain_name, read_table
from hilum.reports.columns import ID_COLUMNS
from hilum.workspace.batches import column_named, patients_of
from hilum.workspace.places import read_places, record_places
from hilum.workspace.sampling import evaluation_patients
from hilum.workspace.workspace import Workspace


def read_own_split(reports: pd.DataFrame, split: str | Path | None) -> pd.Series:
    if split is None:
        return pd.Series(dtype=str)
    if isinstance(split, str) and not Path(split).suffix:
        return own_splits(patients_of(reports), reports[column_named(reports, split)], f"The column {split}")
    keys = {**dict.fromkeys(ID_COLUMNS, "report_id"), "subject_id": "patient_id", "patient_id": "patient_id"}
    table = read_table(Path(split), usual_names={*keys, "split"}).rename(columns=plain_name)
    key = next((own for own in keys if own in table), None)
    if key is None or "split" not in table:
        raise InputError(f"{split} needs a split column, and one of report_id, study_id or subject_id.")
    ours = reports[keys[key]].str.replace(r"^[sp](?=\d{8}$)", "", regex=True)  # as MIMIC's tables write them
    theirs = table[key].str.strip().str.replace(r"^[sp](?=\d{8}$)", "", regex=True)
    rows = pd.DataFrame({"key": ours, "patient": patients_of(reports)}).merge(table[["split"]].assign(key=theirs))
    if rows.empty:
        raise InputError(f"{split} names none of these reports in its column {key}. Check that it is the right file.")
    return own_splits(rows["patient"], rows["split"], str(split))


def place(
    workspace: Workspace, reports: pd.DataFrame, positive: pd.DataFrame, own: pd.Series, seed: int
) -> tuple[pd.DataFrame, int]:
    """Recorded before the dataset is written, so that no patient is ever in training without a record of it."""
    with workspace.folder.locked():
        recorded, evaluated = read_places(workspace.folder), evaluation_patients(workspace, reports)
        if in_training := sorted(evaluated.intersection(own.index[own != TEST])):
            raise InputError(
                f"The split puts patient {some(in_training)} in training, but they are in an evaluation task. "
                "Put them in test, or withdraw the task."
            )
        wanted = pd.Series(TEST, sorted(evaluated), dtype=str).combine_first(own)
        known = recorded[["split", "fold"]].reindex(recorded.index.union(wanted.index))
        places = place_patients(positive, known.assign(split=wanted.combine_first(known["split"])), seed)
        record_places(workspace.folder, places)
    before = recorded["split"].reindex(places.index)
    return places, int((before.notna() & (before != places["split"])).sum())
