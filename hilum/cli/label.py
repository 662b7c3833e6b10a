"""`hilum label`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hilum.cli import options
from hilum.cli.terminal import note, progress, show_table
from hilum.errors import some

if TYPE_CHECKING:
    from hilum.labeling import Status


def label(
    reports: options.Reports,
    labels: options.Labels = "zhang2023",
    output: options.Output = None,
    evidence: Annotated[Path | None, typer.Option(help="Also write the words behind each cell to this table.")] = None,
    radgraph: Annotated[Path | None, typer.Option(help="Also write entities and relations as RadGraph JSON.")] = None,
    extractor: options.Extractor = "bert",
    model: options.Model = None,
    id_column: options.IdColumn = None,
    text_column: options.TextColumn = None,
    join_rows: options.JoinRows = False,
) -> None:
    """Label reports: 1 is present, 0 denied, -1 uncertain, and empty not mentioned."""
    from hilum.extraction.radgraph import write_radgraph
    from hilum.files import check_outputs, write_table
    from hilum.labeling import Labeller, load_label_set
    from hilum.ontology import load_ontology
    from hilum.reports import Columns, read_reports

    check_outputs([output, evidence], inputs=reports)
    check_outputs([radgraph], inputs=reports, formats=[".json"])
    label_set = load_label_set(labels)
    table = read_reports(reports, columns=Columns(id=id_column, text=text_column), join_rows=join_rows)
    with progress("Labelling") as on_progress:
        labeller = Labeller(load_ontology(), extractor=extractor, model=model)
        labelling = labeller.label(table, label_set, on_progress)
    if evidence:
        write_table(labelling.evidence, evidence)
    if radgraph:
        write_radgraph(labeller.extractions(table), radgraph, labeller.linker)
    write_table(labelling.labels, output)
    show_table(labelling.counts(), is_result=False)
    note(f"\nReports labelled: {len(table):,}" + (f", in {output}" if output else ""))
    note_flagged(labelling.flagged)


def note_flagged(flagged: "dict[str, Status]") -> None:
    for status, heading in {"empty": "Empty reports", "unrecognised": "Reports with nothing recognised"}.items():
        ids = [report_id for report_id, own in flagged.items() if own == status]
        note(f"{heading}: {len(ids):,}" + (f" ({some(ids)}). Their cells are empty." if ids else ""))
