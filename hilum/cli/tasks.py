"""`hilum tasks`."""

from pathlib import Path
from typing import Annotated

import typer

from hilum.cli import options
from hilum.cli.options import open_workspace
from hilum.cli.progress_bars import progress
from hilum.cli.terminal import note, show_table
from hilum.errors import counted

app = typer.Typer(no_args_is_help=True, help="Have radiologists check labels against reports or images.")


@app.command()
def create(
    name: str,
    reader: Annotated[list[str], typer.Option(metavar="NAME", help="One who makes the reference. Repeat for each.")],
    workspace: options.Workspace = None,
    sample: Annotated[
        str | None, typer.Option(metavar="random|rare|doubtful|disagree|evaluation", help="By default random.")
    ] = None,
    size: Annotated[int, typer.Option(help="The most cases.")] = 100,
    labels: options.Labels = options.DEFAULT_LABELS,
    mode: Annotated[str, typer.Option(metavar="report|image", help="What the readers see.")] = "report",
    compare: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="One who is compared with the reference.")
    ] = None,
    share: Annotated[bool, typer.Option("--share", help="Those compared share out the cases.")] = False,
    where: options.Where = None,
    suspects: Annotated[
        Path | None, typer.Option(metavar="MODEL", help="The labels that this classifier contradicts most.")
    ] = None,
    seed: options.Seed = 0,
) -> None:
    """Make a review task. Its readers find it under Read cases."""
    with progress("Sampling"):
        task = open_workspace(workspace).review.create(
            name,
            readers=reader,
            sample=sample,
            size=size,
            labels=labels,
            mode=mode,
            compared=compare or (),
            share=share,
            query=options.cypher_or_file(where) if where else None,
            model=suspects,
            seed=seed,
        )
    cases = counted(len(task.cases), "case")
    note(f"Made the task {name}, with {cases}. Its readers find it in `hilum ui`, under Read cases.")


@app.command("list")
def list_(workspace: options.Workspace = None) -> None:
    """Say how far each task is."""
    show_table(open_workspace(workspace).review.progress())


@app.command()
def audit(
    name: str,
    workspace: options.Workspace = None,
    uncertain: options.Uncertain = "positive",
    output: Annotated[Path | None, typer.Option("--output", "-o", help="A table of the labeller's accuracy.")] = None,
    agreement: Annotated[Path | None, typer.Option(help="A table of every kappa, by label and reader.")] = None,
    reference: Annotated[Path | None, typer.Option(help="The settled labels, as a label matrix.")] = None,
    answers: Annotated[Path | None, typer.Option(help="A table of each reader's answers.")] = None,
    seed: options.Seed = 0,
) -> None:
    """Give the readers' agreement, and the labeller's precision and recall against the settled labels."""
    from hilum.files import check_outputs, write_table

    check_outputs([output, agreement, reference, answers], inputs=[])
    result = open_workspace(workspace).review.audit(name, uncertain=uncertain, seed=seed)
    if output:
        write_table(result.accuracy, output)
    if agreement:
        write_table(result.agreement, agreement)
    if reference:
        write_table(result.reference, reference)
    if answers:
        write_table(result.answers, answers)
    show_table(result.pooled_agreement())
    note("These kappas are pooled over the labels. For each label's, add --agreement FILE.\n")
    if len(result.accuracy):
        show_table(result.accuracy_table())
    note(f"\n{result.scope}")


@app.command()
def release(name: str, reader: str, workspace: options.Workspace = None) -> None:
    """Let a task go on without one of its readers."""
    open_workspace(workspace).review.release(name, reader)
    note(f"The task {name} no longer waits for {reader}, or counts their answers.")


@app.command()
def replace(name: str, reader: str, successor: str, workspace: options.Workspace = None) -> None:
    """Give a reader's unread cases to another reviewer. The answers so far stand."""
    count = open_workspace(workspace).review.replace(name, reader, successor)
    note(f"{successor} takes over {counted(count, 'case')} from {reader}.")


@app.command()
def withdraw(name: str, workspace: options.Workspace = None) -> None:
    """Withdraw a task. Its answers stay in the log, and no longer count."""
    open_workspace(workspace).review.withdraw(name)
    note(f"The task {name} is withdrawn.")
