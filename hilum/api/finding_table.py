"""`hilum.findings()`."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from hilum.api.labeling import choose_labeler
from hilum.labeling.finding_rows import read_findings
from hilum.reports import Columns, Source, read_reports
from hilum.workspace import Storage


def findings(
    reports: Source,
    *,
    workspace: str | Path | None = None,
    extractor: str | None = None,
    model: str | Path | None = None,
    id_column: str | None = None,
    text_column: str | None = None,
    join_rows: bool = False,
    exams: str | None = None,
    sections: str | Sequence[str] | None = None,
    cluster: str | None = None,
) -> pd.DataFrame:
    """List what reports say is there, may be there or is not there. No graph is opened, and no label is run.

    Args:
        reports: A text, a list of texts, a DataFrame, or the `Path` of a file or folder. A `str` is always a report.
        workspace: Use this workspace's terms and model.
        extractor: "bert" or "lexicon". By default the workspace's, or else "bert".
        model: A folder that `finetune` wrote.
        id_column: The column of report ids, if its name is unusual.
        text_column: The column of report text, if its name is unusual.
        join_rows: Read the rows that share an id as the lines of one report.
        exams: "chest-xray", the default, gives other examinations no findings. "any" reads them all the same.
        sections: Read only these: "findings", "impression" or "addendum". By default, all three.
        cluster: The address of a Dask scheduler to work on.

    Returns:
        A row a finding, in the order of the text: report_id, text, sentence, section, start, end, certainty, disorders
        (a tuple of ids), and then the details, as in the evidence. `attrs["flagged"]` gives, by its id, the status of
        each report that was not read. Such a report has no rows, unless it is `unrecognised`: then some may be missing.

    Example:
        >>> found = findings(["No pneumothorax. 9 mm left nodule.", ""])
        >>> found[["certainty", "disorders", "side", "size_mm"]].to_numpy().tolist()
        [['absent', ('pneumothorax',), nan, nan], ['present', ('lung_nodule',), 'left', 9.0]]
        >>> found.attrs["flagged"]
        {'2': 'empty'}
    """
    storage = Storage(Path(workspace)) if workspace else None
    table = read_reports(
        reports, columns=Columns(id=id_column, text=text_column), join_rows=join_rows, exams=exams, sections=sections
    )
    return read_findings(choose_labeler(storage, extractor, model), table, cluster)
