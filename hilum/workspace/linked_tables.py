"""Each batch's findings as the graph's tables, kept on disk. A decision replaces the touched reports' rows."""

import json
import shutil
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hilum.files import replacing
from hilum.files.digests import digest
from hilum.kg import Edge, Tables
from hilum.labeling import Labeler
from hilum.labeling.tables import FINDING_PARTS, INSTANCE_OF, RECOMMENDS, STATES, STATUSES, WORDING
from hilum.ontology.changes import Change
from hilum.progress import Progress
from hilum.workspace.batches import Batch, read_ids
from hilum.workspace.folder import Folder, State, new_id
from hilum.workspace.parquet import as_parquet, read_parquet, write_folder
from hilum.workspace.site_ontology import SiteOntology, edits_as_json
from hilum.workspace.touched_reports import is_among, touched_reports

Part = str | Edge  # the name of one of the graph's tables

_EDITS = "changes.json"


class _Job(NamedTuple):
    batch_id: str
    report_ids: set[str]  # those to link
    outdated: Path | None  # the batch's tables under other decisions, which hold the other reports


def linked_path(folder: Folder, batch_id: str, site: SiteOntology) -> Path:
    """Its name before the hyphen is the same under any decisions."""
    return folder.index / f"{digest(batch_id, site.files_key)}-{site.key}"


def linked_paths_of(folder: Folder, batch_ids: Iterable[str], site: SiteOntology) -> set[Path]:
    """The tables of these batches that are on disk, under any decisions."""
    prefixes = {linked_path(folder, batch_id, site).name.partition("-")[0] for batch_id in batch_ids}
    return {path for path in folder.index.iterdir() if path.name.partition("-")[0] in prefixes}


def linked_files(tables: Tables, edits: Sequence[Change]) -> dict[str, bytes]:
    files = {_file_name(part): as_parquet(table) for part, table in tables.items()}
    return files | {_EDITS: edits_as_json(edits).encode()}


def read_linked(paths: Sequence[Path], parts: Sequence[Part]) -> Tables:
    remedy = f"Delete its folder from {paths[0].parent}, and hilum builds it again."
    return {
        part: pa.concat_tables(read_parquet(path / _file_name(part), remedy=remedy) for path in paths) for part in parts
    }


def update_linked_tables(
    folder: Folder, state: State, site: SiteOntology, reports: pd.DataFrame, on_progress: Progress
) -> None:
    """`reports` are indexed by their batch."""
    missing = [batch_id for batch_id in state.batches if not linked_path(folder, batch_id, site).exists()]
    if not missing:
        return
    rows_of_batch = reports.groupby(level=0).indices
    jobs = []
    for batch_id in missing:
        rows = rows_of_batch[batch_id]
        job = _plan(folder, batch_id, site, reports.iloc[rows[0] : rows[-1] + 1])
        if job.outdated and not job.report_ids:
            with replacing(job.outdated / _EDITS) as draft:
                draft.write_text(edits_as_json(site.edits), encoding="utf-8")
            job.outdated.rename(linked_path(folder, batch_id, site))
        else:
            jobs.append(job)

    labeler = site.labeler(state.extractor, folder.model_of(state))
    work = partial(_link, folder=folder, ontology_key=site.key, edits=site.edits)
    results = labeler.map(work, jobs, report_count=sum(len(job.report_ids) for job in jobs))
    for done, (job, files) in enumerate(zip(jobs, results, strict=True), 1):
        write_folder(linked_path(folder, job.batch_id, site), files)
        if job.outdated:  # renamed first, so that no half of it is ever read
            shutil.rmtree(job.outdated.rename(job.outdated.with_name(new_id())))
        on_progress(done / len(jobs))


def _plan(folder: Folder, batch_id: str, site: SiteOntology, reports: pd.DataFrame) -> _Job:
    prefix, _, _ = linked_path(folder, batch_id, site).name.partition("-")
    outdated = next(folder.index.glob(f"{prefix}-*"), None)
    if not outdated:
        return _Job(batch_id, set(reports["report_id"]), None)
    old_edits = [Change.from_content(content) for content in json.loads((outdated / _EDITS).read_bytes())]
    touched = touched_reports(old_edits, site, reports, read_linked([outdated], [STATES, INSTANCE_OF]))
    return _Job(batch_id, touched, outdated)


def _link(labeler: Labeler, job: _Job, *, folder: Folder, ontology_key: str, edits: list[Change]) -> dict[str, bytes]:
    batch = Batch.load(folder, job.batch_id, job.report_ids).refreshed(labeler, ontology_key)
    new = batch.link(labeler)
    if not job.outdated:
        return linked_files(new, edits)
    old = read_linked([job.outdated], [*FINDING_PARTS, WORDING, STATUSES])
    statuses = dict(zip(read_ids(folder, job.batch_id), old[STATUSES]["status"].to_pylist(), strict=True))
    statuses.update(zip(batch.reports["report_id"].tolist(), new[STATUSES]["status"].to_pylist(), strict=True))
    tables = _with_findings_replaced(old, new, job.report_ids)
    return linked_files(tables | {STATUSES: pa.table({"status": list(statuses.values())})}, edits)


def _with_findings_replaced(old: Tables, new: Tables, report_ids: set[str]) -> Tables:
    of_reports = pa.concat_tables([old[STATES], old[RECOMMENDS]])
    replaced = of_reports.filter(is_among(of_reports["source"], report_ids))["target"]
    tables: Tables = {}
    for part in (*FINDING_PARTS, WORDING):
        is_replaced = is_among(old[part][_node_column(part)], replaced)
        tables[part] = pa.concat_tables([old[part].filter(pc.invert(is_replaced)), new[part]])
    return tables


def _node_column(part: Part) -> str:
    """The one that holds the id of a finding or a recommendation."""
    if not isinstance(part, Edge):
        return "id"
    return "target" if part.source == "Report" else "source"


def _file_name(part: Part) -> str:
    return f"{part.type if isinstance(part, Edge) else part}.parquet"
