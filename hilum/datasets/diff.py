"""What changed between two exports, and why it may have."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from hilum.datasets.dataset import Dataset
from hilum.errors import some

_CAUSES = {
    "ontology": "The ontology's files changed.",
    "decisions": "A decision on a term changed.",
    "model": "The model changed.",
    "reviews": "A review changed.",
    "inputs": "The reports changed.",
}
_EMPTY = 9


@dataclass(frozen=True, slots=True, kw_only=True)
class Diff:
    cells: pd.DataFrame  # report_id, label, before, after, and whether the cell was reviewed in either
    labels: pd.DataFrame  # a row for each label that has changed cells or another query
    notes: list[str]  # what else differs


def diff(before: str | Path, after: str | Path) -> Diff:
    """Compare the cells of the reports and labels that both datasets have."""
    old, new = Dataset(before), Dataset(after)
    then, now = (own.labels.set_index("report_id") for own in (old, new))
    ids, columns = then.index.intersection(now.index), pd.Index([own for own in old.columns if own in new.columns])
    was, is_ = (own.loc[ids, columns].to_numpy(np.int8, na_value=_EMPTY) for own in (then, now))
    rows, labels = np.nonzero(was != is_)
    values = {"before": was[rows, labels], "after": is_[rows, labels]}
    cells = pd.DataFrame(
        {"report_id": ids[rows], "label": columns[labels]}
        | {name: pd.arrays.IntegerArray(own, own == _EMPTY) for name, own in values.items()}
    )
    reviewed = pd.concat(own.table("reviewed")[["report_id", "label"]] for own in (old, new))
    cells["reviewed"] = pd.MultiIndex.from_frame(cells[["report_id", "label"]]).isin(pd.MultiIndex.from_frame(reviewed))

    queries = [{label["column"]: label["digest"] for label in own.manifest["labels"]} for own in (old, new)]
    counted = {
        "changed": (was != is_).sum(0),
        "became_present": ((was != 1) & (is_ == 1)).sum(0),
        "no_longer_present": ((was == 1) & (is_ != 1)).sum(0),
        "by_review": np.bincount(labels[cells["reviewed"]], minlength=len(columns)),
        "query_changed": np.array([queries[0][own] != queries[1][own] for own in columns], bool),
    }
    by_label = pd.DataFrame({"label": columns, **counted})
    differing = {
        "The query changed of": list(columns[counted["query_changed"]]),
        "Labels added:": [own for own in new.columns if own not in columns],
        "Labels removed:": [own for own in old.columns if own not in columns],
        "Reports added:": list(now.index.difference(ids)),
        "Reports removed:": list(then.index.difference(ids)),
        "Reports in another split:": list(ids[then.loc[ids, "split"] != now.loc[ids, "split"]]),
    }
    notes = [f"{what} {some(items)}." for what, items in differing.items() if items]
    notes += [note for key, note in _CAUSES.items() if old.manifest["hashes"][key] != new.manifest["hashes"][key]]
    if old.manifest["hilum"] != new.manifest["hilum"]:
        notes.append(f"hilum changed, from {old.manifest['hilum']} to {new.manifest['hilum']}.")
    return Diff(cells=cells, labels=by_label.query("changed > 0 or query_changed").reset_index(drop=True), notes=notes)
