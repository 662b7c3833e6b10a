"""What `hilum status` says of a workspace."""

import shlex

import pandas as pd

from hilum.extraction.bert.model_files import model_digest
from hilum.labeling.result import flagged_reports
from hilum.labeling.tables import patients_of
from hilum.workspace.log import Log
from hilum.workspace.storage import Storage


def describe_workspace(storage: Storage) -> dict[str, object]:
    reports = storage.reports()
    patients = patients_of(reports)
    state = storage.folder.state()
    removals = Log(storage.folder.removal_log).entries()
    return {
        "workspace": str(storage.folder.path),
        "graph": storage.folder.settings().graph,
        "reports": len(reports),
        "subjects": patients[patients != ""].nunique(),
        "images": len(storage.images()),
        "extractor": state.extractor,
        "model": _describe_model(state.model) if state.model else None,
        "label sets": ", ".join(storage.label_set_names()),
        **({"removals": f"{len(removals):,}, the last on {removals[-1].at[:10]}"} if removals else {}),
    }


def removals_in(storage: Storage) -> pd.DataFrame:
    rows = [
        (entry.at, entry.who, entry.body["report_count"], entry.body["patient_count"], entry.body["still_held_by"])
        for entry in Log(storage.folder.removal_log).entries()
    ]
    return pd.DataFrame(rows, columns=["at", "who", "reports", "patients", "still_held_by"])


def flagged_in(storage: Storage) -> dict[str, str]:
    with storage.locked_index() as index:
        return flagged_reports(index.tables(parts=[])["Report"])


def reread_command(storage: Storage) -> str:
    state = storage.folder.state()
    words = ["hilum", "reread", "-w", str(storage.folder.path)]
    if state.extractor != "bert":
        words += ["--extractor", state.extractor]
    elif state.model and state.model != model_digest():
        words += ["--model", str(storage.folder.models / state.model)]
    return shlex.join(words)


def _describe_model(digest: str) -> str:
    return f"{digest} (shipped)" if digest == model_digest() else f"{digest} (not the one now shipped)"
