"""`hilum labels`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import hilum
from hilum.cli import options
from hilum.cli.options import open_workspace
from hilum.cli.progress_bars import progress
from hilum.cli.terminal import note, show_table
from hilum.errors import NAME_THE_PATIENTS, InputError, some

if TYPE_CHECKING:
    import pandas as pd

_CURATED = "curated"


def labels(
    labels: options.Labels = options.DEFAULT_LABELS,
    workspace: options.Workspace = None,
    min_subjects: options.MinSubjects = 50,
    derive: Annotated[
        str | None, typer.Option(metavar="NAME", help="Build a new set by merging rare disorders.")
    ] = None,
    output: options.Output = None,
    matrix: Annotated[Path | None, typer.Option(help="Also write every report's labels to this table.")] = None,
    evidence: options.Evidence = None,
) -> None:
    """Count each label's subjects in the workspace, and say which labels stand."""
    from hilum.files import check_outputs, write_table

    check_outputs([output, matrix, evidence], inputs=[])
    site = open_workspace(workspace)
    if derive is not None:
        if matrix or evidence:
            raise InputError(
                f"--derive only writes the set. Afterwards, run: hilum labels --labels {derive} --matrix FILE"
            )
        _derive(site, derive, min_subjects, output)
        return
    with progress("Labelling") as on_progress:
        labeling = site.labeling(labels, on_progress=on_progress)
    counts = site.counts(labels, min_subjects=min_subjects, labeling=labeling)
    if matrix:
        write_table(labeling.labels, matrix)
    if evidence:
        write_table(labeling.evidence, evidence)
    if output:
        write_table(counts, output)
    else:
        _show_counts(counts, _names_of(site, labels) if labels == _CURATED else {})
    note(f"\n{counts['stands'].sum()} of {len(counts)} labels stand, at {min_subjects} subjects or more.")
    if labels == options.DEFAULT_LABELS:
        _mention_curated(site)
    without_patient = int((labeling.patients == "").sum())
    if without_patient:
        note(f"Reports with no patient, which count for no subject: {without_patient:,}. {NAME_THE_PATIENTS}")


def _derive(site: "hilum.Workspace", name: str, min_subjects: int, output: Path | None) -> None:
    from hilum.files import write_table

    derived = site.derive(name, min_subjects=min_subjects)
    if output:
        write_table(derived, output)
    else:
        show_table(derived)
    note(f"\nWrote {len(derived)} labels to {site.path / 'labels' / name}. Use them with --labels {name}")


def _names_of(site: "hilum.Workspace", labels: str) -> dict[str, str]:
    return {label.column: label.name for label in site.storage.label_set(labels).labels}


def _mention_curated(site: "hilum.Workspace") -> None:
    default = _names_of(site, options.DEFAULT_LABELS)
    own_names = [name for column, name in _names_of(site, _CURATED).items() if default.get(column) != name]
    if own_names:
        note(f"Reviewers have added or renamed labels: {some(own_names)}. To count those, add --labels {_CURATED}")


def _show_counts(counts: "pd.DataFrame", names: dict[str, str]) -> None:
    """A column keeps its id when reviewers rename its label, so `names` are shown beside the ids."""
    stands = counts["stands"].map({True: "yes", False: "no"}).fillna("unknown")
    stands = stands.mask(counts["exempt"], "yes (exempt)")
    shown = counts.assign(stands=stands).drop(columns="exempt")
    if not counts["reviewed"].any():
        shown = shown.drop(columns="reviewed")
    if names:
        shown.insert(1, "name", counts["label"].map(names))
    show_table(shown)
