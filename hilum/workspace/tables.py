"""The small tables beside the batches, such as the links to images. Each is a Parquet file with a revision."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from hilum.files import replacing
from hilum.workspace.inventory import WatchedFile
from hilum.workspace.parquet import explaining_damage, read_parquet

_REVISION = b"hilum.revision"


def read_table_file(path: Path) -> pd.DataFrame | None:
    """None until it is first written."""
    WatchedFile(path).check(revision_of_table(path))
    return read_parquet(path).to_pandas() if path.exists() else None


def write_table_file(path: Path, table: pd.DataFrame) -> None:
    """Call it under the workspace's lock."""
    watched = WatchedFile(path)
    revision = revision_of_table(path)
    watched.check(revision)
    content = pa.Table.from_pandas(table, preserve_index=False)
    content = content.replace_schema_metadata({**content.schema.metadata, _REVISION: str(revision + 1)})
    with replacing(path) as draft:
        pq.write_table(content, draft, write_page_checksum=True)
    watched.record(revision + 1)


def revision_of_table(path: Path) -> int:
    """For the inventory. It is 0 for a file that is missing, and 1 for one that an earlier release wrote."""
    if not path.exists():
        return 0
    with explaining_damage(path):
        metadata = pq.read_schema(path).metadata or {}
    return int(metadata.get(_REVISION, 1))
