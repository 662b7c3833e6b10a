"""`hilum label`."""

from pathlib import Path
from typing import Annotated

import typer

from hilum.cli import options
from hilum.cli.progress_bars import progress
from hilum.cli.terminal import note, note_flagged, note_superseded, show_table, written_to
from hilum.errors import InputError


def label(
    reports: options.Reports,
    labels: Annotated[
        str | None, typer.Option(metavar="SET", help=f"{options.LABELS_HELP} By default zhang2023.")
    ] = None,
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
    patient_column: options.PatientColumn = None,
    date_column: options.DateColumn = None,
    day_first: options.DayFirst = None,
    join_rows: options.JoinRows = False,
    exams: options.Exams = None,
    sections: options.Sections = None,
    sql: options.Sql = None,
    layout: Annotated[
        str | None, typer.Option(metavar="chexpert", help="Write the CheXpert labeler's own columns and numbers.")
    ] = None,
    cluster: options.Cluster = None,
) -> None:
    """Label reports: 1 is present, 0 denied, -1 uncertain, and empty not mentioned."""
    from hilum.api.labeling import run_labeling
    from hilum.files import check_outputs, write_table

    inputs = [Path(given) for given in reports if "://" not in given]
    check_outputs([output, evidence], inputs=inputs)
    check_outputs([radgraph], inputs=inputs, formats=[".json"])
    if layout and (layout != "chexpert" or labels not in (None, "chexpert")):
        raise InputError("The only other layout is --layout chexpert, which goes with --labels chexpert.")
    label_set = labels or layout or options.DEFAULT_LABELS
    reports, sections = options.split_off_sections(reports, sections)
    site = options.find_workspace(workspace, advises=False)
    with progress("Labelling") as on_progress:
        run = run_labeling(
            options.source_of(reports, sql),
            labels=label_set,
            workspace=site.path if site else None,
            extractor=extractor,
            model=model,
            id_column=id_column,
            text_column=text_column,
            patient_column=patient_column,
            date_column=date_column,
            day_first=day_first,
            join_rows=join_rows,
            exams=exams,
            sections=sections,
            cluster=cluster,
            evidence=evidence is not None,
            on_progress=on_progress,
        )
    labeling = run.labeling
    if evidence:
        write_table(labeling.evidence, evidence)
    if radgraph:
        run.write_radgraph(radgraph)
    write_table(labeling.as_chexpert_labeler() if layout else labeling.labels, output)
    show_table(labeling.counts(), is_result=False)
    total = len(labeling.labels)
    note(f"\nReports labelled: {total - len(labeling.flagged):,} of {total:,}{written_to(output)}")
    if site:
        note(f"Terms, labels and model: those of the workspace {site.path}")
    note_superseded(run.superseded)
    note_flagged(labeling.flagged)
    if sections and "empty" in labeling.flagged.values():
        note("A report also counts as empty if it has none of the chosen sections. To read all, leave out --sections.")
