"""Add reports to a workspace, or extract its reports again. Either happens whole, or not at all."""

from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from hilum.errors import StoreError
from hilum.extraction import SHIPPED_MODEL, check_extractor
from hilum.labeling.labeler import in_batches
from hilum.labeling.result import flagged_reports
from hilum.progress import Progress, part_of
from hilum.reports.parsing import parser_digest
from hilum.reports.withdrawals import with_withdrawals_matched
from hilum.workspace.batches import batches_without, load_texts, read_stored_reports
from hilum.workspace.changed_reports import new_or_changed
from hilum.workspace.columns import count_without_patient
from hilum.workspace.folder import Folder, State, delete_all_but
from hilum.workspace.images import LinkedImages
from hilum.workspace.index import Index, check_graph
from hilum.workspace.kept_model import keep_model
from hilum.workspace.later_versions import merge_versions
from hilum.workspace.pending_batches import PendingBatches
from hilum.workspace.returning_reports import IfRemoved, admitted, restore, were_removed
from hilum.workspace.site_ontology import SiteOntology
from hilum.workspace.splits import keep_splits_of_corrected
from hilum.workspace.storage import Storage

_SHARE_OF_EXTRACTION = 0.75  # of the time; the rest builds the graph


@dataclass(frozen=True, slots=True, kw_only=True)
class AddSummary:
    new: int
    updated: int  # replaced, or given details that they lacked
    unchanged: int
    total: int
    without_patient: int  # in the whole workspace
    flagged: dict[str, str]  # by id, the status of each of these reports that was not read
    superseded: int = 0  # versions that gave way to a later one, in the input or in the workspace
    images: LinkedImages | None = None


def add_reports(
    storage: Storage,
    reports: pd.DataFrame,
    *,
    may_replace: bool,
    if_removed: str = IfRemoved.REFUSE,
    cluster: str | None,
    on_progress: Progress,
) -> AddSummary:
    folder = storage.folder
    site = storage.site_ontology()
    check_graph(folder.settings().graph, folder.state())
    pending: PendingBatches | None = None
    while True:
        with folder.locked() as state:
            state = _with_model_kept(folder, state)
            stored = read_stored_reports(folder, state.batches, with_history=True)
            if pending and if_removed != IfRemoved.RESTORE and were_removed(folder, reports, stored).any():
                pending.discard()  # a removal came while they were being extracted
            reports = admitted(folder, with_withdrawals_matched(reports, stored), stored, if_removed)
            incoming, merged_ids, superseded = merge_versions(stored, reports, may_replace=may_replace)
            changed = new_or_changed(stored, incoming, may_replace=may_replace, merged_ids=merged_ids)
            pending = PendingBatches(folder, site, state, in_batches(changed))
            if pending.are_extracted():
                restore(folder, changed, stored)
                outdated = stored[stored["report_id"].isin(changed["report_id"])]
                keep_splits_of_corrected(folder, outdated, changed)
                batch_ids = [*batches_without(folder, state.batches, outdated), *pending.adopt()]
                changed_count = len(changed)
                del stored, incoming, changed, pending  # the graph needs the memory
                parser = state.parser if state.batches else parser_digest()
                index = _commit(folder, replace(state, batches=batch_ids, parser=parser), site, on_progress)
                return _summary(index, reports, changed=changed_count, updated=len(outdated), superseded=superseded)
        # The slow part runs outside the lock, so queries go on. The loop then checks that it is still what is needed.
        pending.extract(cluster, part_of(on_progress, 0, _SHARE_OF_EXTRACTION))


def reread_reports(storage: Storage, extractor: str, model: Path | None, on_progress: Progress) -> None:
    folder = storage.folder
    site = storage.site_ontology()
    check_graph(folder.settings().graph, folder.state())
    check_extractor(extractor, model)
    with folder.locked() as state:
        kept_model = keep_model(folder.models, model or SHIPPED_MODEL) if extractor == "bert" else None
        state = replace(state, extractor=extractor, model=kept_model, parser=parser_digest())
        pending = PendingBatches(folder, site, state, [load_texts(folder, batch_id) for batch_id in state.batches])
        pending.extract(None, part_of(on_progress, 0, _SHARE_OF_EXTRACTION))
        _commit(folder, replace(state, batches=pending.adopt()), site, on_progress)


def _with_model_kept(folder: Folder, state: State) -> State:
    if state.extractor == "bert" and not state.model:
        state = replace(state, model=keep_model(folder.models, SHIPPED_MODEL))
        folder.commit(state)
    return state


def _commit(folder: Folder, state: State, site: SiteOntology, on_progress: Progress) -> Index:
    folder.commit(state)
    delete_all_but(folder.batches, set(state.batches))
    delete_all_but(folder.models, {state.model or ""})
    index = Index(folder, state, site, part_of(on_progress, _SHARE_OF_EXTRACTION, 1))
    try:
        index.open_graph(folder.settings().graph).close()
    except StoreError as error:
        raise StoreError(f"{error} The reports are safe in the workspace, and the next command loads them.") from error
    return index


def _summary(index: Index, reports: pd.DataFrame, *, changed: int, updated: int, superseded: int) -> AddSummary:
    flagged = flagged_reports(index.tables(parts=[])["Report"])
    return AddSummary(
        new=changed - updated,
        updated=updated,
        unchanged=len(reports) - changed,
        superseded=reports.attrs.get("superseded", 0) + superseded,
        total=len(index.reports),
        without_patient=count_without_patient(index.reports),
        flagged={report_id: flagged[report_id] for report_id in reports["report_id"].tolist() if report_id in flagged},
    )
