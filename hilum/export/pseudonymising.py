"""Replace every id in a dataset's contents with its pseudonym."""

import re
from dataclasses import replace

import pandas as pd
import pyarrow as pa

from hilum.datasets.writing import Contents
from hilum.workspace.pseudonyms import Pseudonyms

_DETAIL_WITH_IDS = re.compile(r"(.*_)?(id|uid|mrn|accession|number|num|no|name|path|file)")


def pseudonymised(contents: Contents, pseudonyms: Pseudonyms) -> Contents:
    """The images' paths stay, so they must be copied."""

    def with_pseudonyms(table: pd.DataFrame, *columns: str) -> pd.DataFrame:
        return table.assign(**{column: pseudonyms.of(table[column]) for column in {"report_id", *columns}})

    sentences = contents.sentences
    if sentences is not None:
        report_ids = pa.array(pseudonyms.of(sentences["report_id"].to_pandas()), pa.string())
        sentences = sentences.set_column(sentences.schema.get_field_index("report_id"), "report_id", report_ids)
    return replace(
        contents,
        labels=with_pseudonyms(contents.labels, "subject_id"),
        details=with_pseudonyms(contents.details, *filter(_DETAIL_WITH_IDS.fullmatch, contents.details.columns)),
        images=with_pseudonyms(contents.images),
        evidence=with_pseudonyms(contents.evidence),
        reviewed=with_pseudonyms(contents.reviewed),
        answers=with_pseudonyms(contents.answers),
        image_reference=with_pseudonyms(contents.image_reference),
        sentences=sentences,
    )
