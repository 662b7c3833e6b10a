"""`hilum label`."""

from pathlib import Path
from typing import Annotated

import typer

from hilum.cli import options
from hilum.cli.terminal import note, progress, show_table
from hilum.errors import InputError, some


def label(
    reports: options.Reports,
    labels: Annotated[str | None, typer.Option(metavar="SET", help=f"{options.LABELS} By default zhang2023.")] = None,
    output: options.Output = None,
    evidence: options.Evidence = None,
    radgraph: Annotated[Path | None, typer.Option(help="Also write entities and relations as RadGraph JSON.")] = None,
    workspace: options.Workspace = None,
    extractor: Annotated[
        str | None, typer.Option(metavar="bert|lexicon", help="By default bert, or the workspace's.")
    ] = None,
    model: options.Model = None,
    id_column: options.IdColumn = None,
    text_column: options.TextColumn = None,
    join_rows: options.JoinRows = False,
    layout: Annotated[
        str | None, typer.Option(metavar="chexpert", help="Write the CheXpert labeler's own columns and numbers.")
    ] = None,
    cluster: options.Cluster = None,
) -> None:
    """Label reports: 1 is present, 0 denied, -1 uncertain, and empty not mentioned."""
    from hilum.files import check_outputs, write_table
    from hilum.labeling import DEFAULT_SET, load_label_set
    from hilum.reports import Columns, read_reports
    from hilum.workspace import Workspace, labeller_for

    check_outputs([output, evidence], inputs=reports)
    check_outputs([radgraph], inputs=reports, formats=[".json"])
    if layout and (layout, labels or layout) != ("chexpert", "chexpert"):
        raise InputError("The one other layout is --layout chexpert, which goes with --labels chexpert.")
    labels = labels or layout or DEFAULT_SET
    site = Workspace(workspace) if workspace else Workspace.around()
    label_set = site.label_set(labels) if site else load_label_set(labels)
    table = read_reports(reports, columns=Columns(id=id_column, text=text_column), join_rows=join_rows)
    with progress("Labelling") as on_progress:
        labeller = labeller_for(site, extractor, model)
        labelling = labeller.label(table, label_set, on_progress, cluster)
    if evidence:
        write_table(labelling.evidence, evidence)
    if radgraph:
        from hilum.extraction.formats.radgraph import write_radgraph

        write_radgraph(labeller.extractions(table), radgraph, labeller.linker)
    write_table(labelling.as_chexpert_labeler() if layout else labelling.labels, output)
    show_table(labelling.counts(), is_result=False)
    note(f"\nReports labelled: {len(table):,}" + (f", in {output}" if output else ""))
    if site:
        note(f"Terms, labels and model: those of the workspace {site.folder.path}")
    note_flagged(labelling.flagged)


def note_flagged(flagged: dict[str, str]) -> None:
    for status, heading in {"empty": "Empty reports", "unrecognised": "Reports with nothing recognised"}.items():
        ids = [report_id for report_id, own in flagged.items() if own == status]
        note(f"{heading}: {len(ids):,}" + (f" ({some(ids)}). Their cells are empty." if ids else ""))
