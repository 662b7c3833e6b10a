"""`hilum labels`."""

from pathlib import Path
from typing import Annotated

import typer

from hilum.cli import options
from hilum.cli.options import open_workspace
from hilum.cli.terminal import note, progress, show_table
from hilum.errors import NAME_THE_PATIENTS, InputError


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
        derived = site.derive(derive, min_subjects=min_subjects)
        write_table(derived, output) if output else show_table(derived)
        note(f"\nWrote {len(derived)} labels to {site.path / 'labels' / derive}. Use them with --labels {derive}")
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
        stands = counts["stands"].map({True: "yes", False: "no"}).fillna("unknown")
        hidden = ["exempt"] if counts["reviewed"].any() else ["exempt", "reviewed"]
        show_table(counts.assign(stands=stands.mask(counts["exempt"], "yes (exempt)")).drop(columns=hidden))
    note(f"\n{counts['stands'].sum()} of {len(counts)} labels stand, at {min_subjects} subjects or more.")
    if unknown := int((labeling.patients == "").sum()):
        note(f"Reports with no patient, which count for no subject: {unknown:,}. {NAME_THE_PATIENTS}")
