"""Each batch's findings as the graph's tables, kept for as long as the ontology stays the same."""

import json
import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from hilum.curation import Change
from hilum.errors import StoreError, reason_of
from hilum.files import replacing
from hilum.files.digests import digest
from hilum.kg import EDGES, Edge, Tables
from hilum.labeling import Labeller, Progress
from hilum.labeling.tables import INSTANCE_OF, STATES, WORDING
from hilum.parallel import executor_for, map_batches
from hilum.workspace.batches import STATUSES, Batch, read_ids
from hilum.workspace.folder import Folder, State, as_parquet, new_id, write_files
from hilum.workspace.knowledge import Knowledge
from hilum.workspace.relinking import differing, reports_touched, spliced

Part = str | Edge
FINDING_PARTS: list[Part] = ["Finding", *(edge for edge in EDGES if "Finding" in edge)]
_CHANGES = "changes.json"


class _Job(NamedTuple):
    batch: str
    path: Path
    before: Path | None  # its tables under other decisions
    touched: set[str]


def linked_path(folder: Folder, batch_id: str, knowledge: Knowledge) -> Path:
    return folder.index / f"{digest(batch_id, knowledge.files_key)}-{knowledge.key}"


def linked_files(tables: Tables, edits: Sequence[Change]) -> dict[str, bytes]:
    return {_file_name(part): as_parquet(table) for part, table in tables.items()} | {_CHANGES: _as_json(edits)}


def read_linked(paths: Sequence[Path], parts: Sequence[Part]) -> Tables:
    try:
        return {
            part: pa.concat_tables(
                pq.ParquetFile(own / _file_name(part), page_checksum_verification=True).read() for own in paths
            )
            for part in parts
        }
    except MemoryError:  # Arrow's is an ArrowException too, and no sign of damage
        raise
    except (OSError, pa.ArrowException) as error:
        raise StoreError(
            f"{paths[0].parent} is damaged ({reason_of(error)}). Delete it, and hilum builds it again."
        ) from error


def link_batches(
    folder: Folder, state: State, knowledge: Knowledge, reports: pd.DataFrame, on_progress: Progress
) -> None:
    """Link the batches that are not, and after a decision only the reports that it can touch."""
    paths = {own: path for own in state.batches if not (path := linked_path(folder, own, knowledge)).exists()}
    earlier = {path.name.partition("-")[0]: path for path in folder.index.glob("*-*")} if paths else {}
    jobs, rows = [], reports.groupby(level=0).indices if paths else {}
    for batch_id, path in paths.items():
        own = reports.iloc[rows[batch_id][0] : rows[batch_id][-1] + 1]
        if before := earlier.get(path.name.partition("-")[0]):
            then = list(map(Change.from_content, json.loads((before / _CHANGES).read_bytes())))
            tables = read_linked([before], [STATES, INSTANCE_OF])
            touched = reports_touched(differing(then, knowledge.edits), own, tables, knowledge.linker)
        if before and not touched:
            with replacing(before / _CHANGES) as draft:
                draft.write_bytes(_as_json(knowledge.edits))
            before.rename(path)
        else:
            jobs.append(_Job(batch_id, path, before, touched if before else set(own["report_id"])))
    if jobs:
        work = partial(_link, knowledge.labeller_of(state), folder, knowledge.key, knowledge.edits)
        with executor_for(sum(len(job.touched) for job in jobs)) as executor:
            for number, (job, files) in enumerate(zip(jobs, map_batches(work, jobs, executor), strict=True), 1):
                write_files(job.path, files)
                if job.before:  # renamed first, so that no half of it is ever read
                    shutil.rmtree(job.before.rename(job.before.with_name(new_id())))
                on_progress(number / len(jobs))


def _link(labeller: Labeller, folder: Folder, key: str, edits: list[Change], job: _Job) -> dict[str, bytes]:
    labeller = labeller.here()
    batch = Batch.load(folder, job.batch, job.touched).under(labeller, key)
    tables = batch.link(labeller)
    if job.before:
        old, ids = (
            read_linked([job.before], [*FINDING_PARTS, WORDING, STATUSES]),
            read_ids(folder, job.batch),
        )
        statuses = dict(zip(ids, old[STATUSES]["status"].to_pylist(), strict=True))
        statuses.update(
            zip(batch.reports["report_id"].tolist(), tables.pop(STATUSES)["status"].to_pylist(), strict=True)
        )
        tables = spliced(old, job.touched, tables) | {STATUSES: pa.table({"status": list(statuses.values())})}
    return linked_files(tables, edits)


def _as_json(edits: Sequence[Change]) -> bytes:
    return json.dumps([change.content() for change in edits]).encode()


def _file_name(part: Part) -> str:
    return f"{part.type if isinstance(part, Edge) else part}.parquet"
