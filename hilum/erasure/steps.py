"""Carry out a removal, under the workspace's lock. Every step can be repeated, so a killed removal starts again."""

import logging
import shutil
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import pandas as pd

from hilum.erasure.log_entries import LogEditor
from hilum.erasure.plan import Plan
from hilum.errors import StoreError
from hilum.files.atomic_writes import drafts_in
from hilum.labeling.tables import patients_of
from hilum.progress import Progress, no_progress
from hilum.workspace.batches import batches_without, read_stored_reports
from hilum.workspace.exported import read_exported, remember_exports
from hilum.workspace.folder import Folder
from hilum.workspace.index import Index
from hilum.workspace.linked_tables import linked_paths_of
from hilum.workspace.log import Log, logs_in
from hilum.workspace.patients import patient_key
from hilum.workspace.removed_ids import Record, RemovedIds
from hilum.workspace.returning_reports import remember_splits, restore_splits
from hilum.workspace.site_ontology import SiteOntology, site_ontology
from hilum.workspace.term_decisions import decisions_in_force


def finish_removal(folder: Folder) -> None:
    """Of a process that was killed. A server that is away does not keep the workspace from opening."""
    logger = logging.getLogger("hilum")
    logger.warning("Finishing a removal that was interrupted…")
    try:
        carry_out(folder, Plan.read(folder.unfinished_removal), no_progress)
    except StoreError as error:
        logger.warning("%s", error)


def carry_out(folder: Folder, plan: Plan, on_progress: Progress) -> None:
    editor = LogEditor(plan)
    stored = read_stored_reports(folder, folder.state().batches)
    is_going = stored["report_id"].isin(plan.report_ids)
    _remember(folder, plan, stored[is_going], editor)  # first, since no log then takes a new entry about these reports
    for log in logs_in(folder.data):  # before the batches, so that no task ever has a case that is not stored
        log.erase(editor.edits)
    _erase_from_tables(folder, plan, staying=stored[~is_going])
    state = folder.state()
    folder.commit(replace(state, batches=batches_without(folder, state.batches, stored[is_going])))
    del stored
    _delete_leftovers(folder, plan)
    _log_removal(folder, plan, editor)
    try:
        Index(folder, folder.state(), _ontology(folder), on_progress).open_graph(folder.settings().graph).close()
    except StoreError as error:
        folder.unfinished_removal.unlink()
        raise StoreError(
            f"{error} The reports are gone from the workspace's files, but its graph may still hold them. "
            "They go from there when the next command uses it, such as `hilum labels`."
        ) from error
    folder.unfinished_removal.unlink()


def _remember(folder: Folder, plan: Plan, going: pd.DataFrame, editor: LogEditor) -> None:
    removed = RemovedIds(folder.data)
    removed.keep(Record.REPORT, dict.fromkeys(plan.report_ids, ""))
    barred_keys = set(patient_key(pd.Series(plan.barred_patients, dtype=str))) - {""}
    removed.keep(Record.PATIENT, dict.fromkeys(barred_keys, ""))
    remember_splits(folder, going, plan.patients)
    exported = read_exported(folder)
    deleted = [str(folder.datasets / name) for name in plan.datasets]
    theirs = exported[exported["report_id"].isin(plan.report_ids) & ~exported["dataset"].isin(deleted)]
    remember_exports(folder, theirs.assign(dataset=theirs["dataset"].map(editor.in_prose)))


def _erase_from_tables(folder: Folder, plan: Plan, staying: pd.DataFrame) -> None:
    going_values = {
        "report_id": plan.report_ids,
        "subject_id": plan.patients,
        "patient_id": plan.patients,
        "dataset": [str(folder.datasets / name) for name in plan.datasets],
    }
    for name, table in folder.tables().items():
        is_going = table.isin(going_values).any(axis=1)
        if is_going.any():
            folder.write_table(name, table[~is_going])
    going_keys = patient_key(pd.Series(plan.patients, dtype=str))
    look_alikes = staying[patient_key(patients_of(staying)).isin(going_keys)]
    restore_splits(folder, look_alikes)  # which they may have had only through a row that has gone


def _delete_leftovers(folder: Folder, plan: Plan) -> None:
    """All that the state does not lead to, and whatever a killed process may have left."""
    batch_ids = folder.state().batches
    _delete(set(folder.batches.iterdir()) - {folder.batches / batch_id for batch_id in batch_ids})
    _delete(set(folder.index.iterdir()) - linked_paths_of(folder, batch_ids, _ontology(folder)))
    _delete(folder.unfinished.iterdir())
    _delete([*drafts_in(folder.datasets), *(folder.datasets / name for name in plan.datasets)])
    _delete(folder.data.glob("tmp*"))  # where an earlier release put uploads
    with folder.inventory.locked():  # whose own draft may be in use otherwise
        _delete(drafts_in(folder.data))


def _delete(paths: Iterable[Path]) -> None:
    for path in list(paths):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def _log_removal(folder: Folder, plan: Plan, editor: LogEditor) -> None:
    with Log(folder.removal_log).writing() as log:
        if not any(entry.body["removal"] == plan.id for entry in log.entries()):
            held_by = [editor.in_prose(path) for path in plan.still_held_by]
            log.append(plan.who, "remove", "", removal=plan.id, still_held_by=held_by, **plan.counts)


def _ontology(folder: Folder) -> SiteOntology:
    decisions = decisions_in_force(Log(folder.decision_log).entries())
    return site_ontology(folder.ontology, list(decisions.values()))
