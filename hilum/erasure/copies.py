"""The datasets, models and images that hold the reports which are being removed."""

from pathlib import Path

from hilum.datasets.dataset import MANIFEST, is_dataset
from hilum.erasure.selection import Selection
from hilum.workspace import Storage
from hilum.workspace.exported import datasets_holding
from hilum.workspace.folder import Folder, State
from hilum.workspace.logged_reports import reports_named
from hilum.workspace.parquet import read_parquet
from hilum.workspace.tuned_models import TunedModels


def datasets_with(folder: Folder, selection: Selection) -> list[Path]:
    """By the workspace's records, and by a look into those in its folder, which an earlier release did not record."""
    recorded = {_where_now(path, folder.datasets) for path in datasets_holding(folder, selection.report_ids)}
    manifests = [*folder.datasets.glob(f"[!.]*/{MANIFEST}"), *folder.path.glob(f"*/{MANIFEST}")]
    nearby = {path.parent for path in manifests if is_dataset(path.parent)} - recorded
    return sorted(recorded | {dataset for dataset in nearby if _holds(dataset, selection)})


def models_with(storage: Storage, state: State, selection: Selection) -> list[Path]:
    """The fine-tuned models that learnt from the reports. One with no record did, if any of them was reviewed."""
    folder = storage.folder
    report_ids = set(selection.report_ids)
    records = TunedModels(folder)
    reviewed = {report for entry in storage.task_log.entries() for report in reports_named(entry.body)}
    learnt = dict.fromkeys(folder.finetuned.glob("[!.]*"), reviewed)
    learnt |= {_where_now(path, folder.finetuned): reports for path, reports in records.reports_by_place().items()}
    if state.model:
        learnt[folder.models / state.model] = records.reports_by_digest().get(state.model, set())
    return sorted(model for model, reports in learnt.items() if reports & report_ids)


def images_of(storage: Storage, selection: Selection) -> list[Path]:
    images = storage.images()
    return sorted(map(Path, images["image"][images["report_id"].isin(selection.report_ids)].unique()))


def _where_now(recorded: Path, own_folder: Path) -> Path:
    """What a workspace keeps in a folder of its own has moved with it."""
    was_inside = recorded.parent.parts[-2:] == own_folder.parts[-2:]
    moved = own_folder / recorded.name
    return moved if was_inside and moved.exists() else recorded


def _holds(dataset: Path, selection: Selection) -> bool:
    labels = read_parquet(dataset / "labels.parquet", remedy=f"Delete the dataset {dataset}, or restore it.")
    has_report = not set(selection.report_ids).isdisjoint(labels["report_id"].to_pylist())
    return has_report or not set(selection.patients).isdisjoint(labels["subject_id"].to_pylist())
