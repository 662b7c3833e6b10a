"""`hilum reviewers`."""

import typer

from hilum.cli import options
from hilum.cli.options import open_workspace
from hilum.cli.terminal import note

app = typer.Typer(no_args_is_help=True, help="Say who may sign in to the review app.")


@app.command()
def add(name: str, workspace: options.Workspace = None) -> None:
    """Print a new reviewer's access key, or replace the key of one who has lost it."""
    key = open_workspace(workspace).reviewers.add(name)
    note(f"The access key of {name}, which is shown only now:")
    print(key)


@app.command()
def revoke(name: str, workspace: options.Workspace = None) -> None:
    """End a reviewer's access at once. Their settled decisions stay."""
    open_workspace(workspace).reviewers.revoke(name)
    note(f"{name} can no longer sign in.")


@app.command("list")
def list_(workspace: options.Workspace = None) -> None:
    """List the reviewers."""
    for name in open_workspace(workspace).reviewers.names():
        print(name)
