"""Add reports to a workspace, or read its reports again. Either happens whole, or not at all."""

from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from hilum.errors import InputError, StoreError, some
from hilum.extraction import SHIPPED_MODEL, check_extractor
from hilum.labeling import Progress
from hilum.labeling.labeller import in_batches, part_of
from hilum.labeling.labelling import flagged_reports
from hilum.workspace.batches import Batch, load_texts, patients_of, read_stored_reports
from hilum.workspace.folder import EMBEDDED, Folder, State, new_id, write_files
from hilum.workspace.images import Linked
from hilum.workspace.index import Index, connect
from hilum.workspace.knowledge import Knowledge, keep_model
from hilum.workspace.unfinished import Reading


@dataclass(frozen=True, slots=True, kw_only=True)
class Added:
    new: int
    updated: int  # replaced, or given details that they lacked
    unchanged: int
    total: int
    without_patient: int  # in the whole workspace
    flagged: dict[str, str]  # of these reports, the empty and the unrecognised, by id
    images: Linked | None = None


def add_reports(
    folder: Folder,
    knowledge: Knowledge,
    reports: pd.DataFrame,
    *,
    replace_changed: bool,
    cluster: str | None,
    on_progress: Progress,
) -> Added:
    check_graph(folder.graph, folder.state())
    while True:
        with folder.locked() as state:
            if state.extractor == "bert" and not state.model:
                folder.commit(state := replace(state, model=keep_model(folder)))
            stored = read_stored_reports(folder, state.batches)
            wanted = _changes(stored, reports, replace_changed=replace_changed)
            reading = Reading(folder, knowledge, state, in_batches(wanted))
            if reading.is_done():
                outdated, changed = stored[stored["report_id"].isin(wanted["report_id"])], len(wanted)
                kept = [own for old in state.batches for own in _without(folder, old, outdated)]
                state = replace(state, batches=[*kept, *reading.adopt()])
                del stored, wanted, reading  # the graph needs the memory
                index = _commit(folder, state, knowledge, part_of(on_progress, 3, 4))
                flagged = flagged_reports(index.tables(parts=[])["Report"])
                return Added(
                    new=changed - len(outdated),
                    updated=len(outdated),
                    unchanged=len(reports) - changed,
                    total=len(index.reports),
                    without_patient=int((patients_of(index.reports) == "").sum()),
                    flagged={id_: flagged[id_] for id_ in reports["report_id"].tolist() if id_ in flagged},
                )
        # The slow part runs outside the lock, so queries go on. The loop then checks that it is still what is needed.
        reading.run(cluster, lambda share: on_progress(share * 3 / 4))


def reread_reports(folder: Folder, knowledge: Knowledge, name: str, model: Path | None, on_progress: Progress) -> None:
    check_graph(folder.graph, folder.state())
    check_extractor(name, model)
    with folder.locked() as state:
        kept = keep_model(folder, model or SHIPPED_MODEL) if name == "bert" else None
        state = replace(state, extractor=name, model=kept)
        reading = Reading(folder, knowledge, state, [load_texts(folder, own) for own in state.batches])
        reading.run(None, lambda share: on_progress(share * 3 / 4))
        _commit(folder, replace(state, batches=reading.adopt()), knowledge, part_of(on_progress, 3, 4))


def check_graph(address: str, state: State) -> None:
    """Fail now, and not after the work, if the server is away, refuses the password or holds something else."""
    if address != EMBEDDED:
        with closing(connect(address, state)) as graph:
            graph.own_marker()


def _commit(folder: Folder, state: State, knowledge: Knowledge, on_progress: Progress) -> Index:
    folder.commit(state)
    folder.sweep(folder.batches, set(state.batches))
    folder.sweep(folder.models, {state.model or ""})
    index = Index(folder, state, knowledge, on_progress)
    try:
        index.open_graph(folder.graph).close()
    except StoreError as error:
        raise StoreError(f"{error} The reports are safe in the workspace, and the next command loads them.") from error
    return index


def _changes(stored: pd.DataFrame, reports: pd.DataFrame, *, replace_changed: bool) -> pd.DataFrame:
    """The reports that are new or differ. A detail that the new file lacks is kept from the stored report."""
    new = reports.set_index("report_id")
    columns = new.columns.union(stored.columns, sort=False).drop(["report_id", "sections"])
    old = stored.set_index("report_id").reindex(index=new.index, columns=columns).astype(str).fillna("")
    given = new.reindex(columns=columns).astype(str).fillna("")
    known = new.index.isin(stored["report_id"])
    given = given.mask(given == "", old).assign(text=given["text"])
    differs = (given != old).assign(text=_same_line_ends(given["text"]) != _same_line_ends(old["text"]))
    conflicts = (differs & (old != "").assign(text=True))[known]
    if conflicts["text"].any() and reports.attrs.get("numbered"):
        raise InputError(
            "These reports have no ids, and the workspace already has others numbered from 1. Nothing was added. "
            "Give them a report_id column."
        )
    if conflicts.any(axis=None) and not replace_changed:
        ids, names = conflicts.index[conflicts.any(axis=1)], conflicts.columns[conflicts.any(axis=0)]
        raise InputError(
            f"The workspace already has report {some(ids)}, with another {' or '.join(names[:3])}. Nothing was added. "
            "Use --replace to replace such reports, or give the new ones ids of their own."
        )
    return given.assign(sections=new["sections"])[~known | differs.any(axis=1)].reset_index()


def _same_line_ends(texts: pd.Series) -> pd.Series:
    return texts.str.replace(r"\r\n?", "\n", regex=True).str.strip()


def _without(folder: Folder, batch_id: str, outdated: pd.DataFrame) -> list[str]:
    """The batch that remains once these reports are taken out: the same one, a new one, or none."""
    if batch_id not in outdated.index:
        return [batch_id]
    batch = Batch.load(folder, batch_id)
    remaining = batch.reports[~batch.reports["report_id"].isin(outdated["report_id"])]
    if remaining.empty:
        return []
    write_files(folder.batches / (name := new_id()), replace(batch, reports=remaining).files())
    return [name]
