"""Replace every id in a dataset's contents with its pseudonym."""

import re
from dataclasses import replace

import pandas as pd
import pyarrow as pa

from hilum.datasets.writing import Contents
from hilum.workspace.pseudonyms import Pseudonyms

_IDENTIFYING_NAME = re.compile(
    r"(?:^|_)(?:id|uid|acc|num|nbr|no|nr|ssn|dob|path|file)$"
    r"|mrn|accession|number|name|(?:patient|subject|study|report)id|birth|address|phone|email"
)
_SHORTEST_ID_IN_TEXT = 5  # characters; a shorter one is more likely a number that means something else


def pseudonymised(contents: Contents, pseudonyms: Pseudonyms) -> Contents:
    """The images' paths stay, so they must be copied."""

    def with_pseudonyms(table: pd.DataFrame, *columns: str) -> pd.DataFrame:
        return table.assign(**{column: pseudonyms.of(table[column]) for column in {"report_id", *columns}})

    ids = pd.concat([contents.labels["report_id"], contents.labels["subject_id"]]).drop_duplicates()
    long_ids = ids[ids.str.len() >= _SHORTEST_ID_IN_TEXT].str.lower()

    def task_name(name: str) -> str:
        holds_an_id = any(given in name.lower() for given in long_ids)
        return str(pseudonyms.of(pd.Series([name])).item()) if holds_an_id else name

    tasks = {name: task_name(name) for name in contents.answers["task"].unique()}
    sentences = contents.sentences
    if sentences is not None:
        report_ids = pa.array(pseudonyms.of(sentences["report_id"].to_pandas()), pa.string())
        sentences = sentences.set_column(sentences.schema.get_field_index("report_id"), "report_id", report_ids)
    return replace(
        contents,
        labels=with_pseudonyms(contents.labels, "subject_id"),
        details=with_pseudonyms(contents.details, *_identifying_columns(contents)),
        images=with_pseudonyms(contents.images),
        evidence=with_pseudonyms(contents.evidence),
        reviewed=with_pseudonyms(contents.reviewed),
        answers=with_pseudonyms(contents.answers.replace({"task": tasks})),
        audits=[audit._replace(task=task_name(audit.task)) for audit in contents.audits],
        image_reference=with_pseudonyms(contents.image_reference),
        sentences=sentences,
    )


def _identifying_columns(contents: Contents) -> list[str]:
    """Those of the details that are named like an identifier, or that repeat their own report's or patient's id."""
    ids = contents.labels.set_index("report_id", drop=False).loc[contents.details["report_id"]]
    own_ids = list(zip(ids["report_id"], ids["subject_id"], strict=True))
    further = contents.details.drop(columns=["report_id", "age", "sex", "flag"])
    return [name for name in further.columns if _IDENTIFYING_NAME.search(name) or _repeats_ids(further[name], own_ids)]


def _repeats_ids(values: pd.Series, own_ids: list[tuple[str, str]]) -> bool:
    """A long id counts wherever it stands. A short one counts only if most rows are their own."""
    equal_count = 0
    for value, ids in zip(values, own_ids, strict=True):
        if any(len(given) >= _SHORTEST_ID_IN_TEXT and given in value for given in ids):
            return True
        equal_count += value in ids
    return equal_count > len(values) / 2
