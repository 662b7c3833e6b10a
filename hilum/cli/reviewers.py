"""`hilum reviewers`."""

from typing import Annotated

import typer

import hilum
from hilum.cli import options
from hilum.cli.options import open_workspace
from hilum.cli.terminal import note, show_table

app = typer.Typer(no_args_is_help=True, help="Say who may sign in to the review app, and what they may do.")

_ROLES = "reader|radiologist|admin"
_ROLES_HELP = "A reader only reads cases. A radiologist also curates and adjudicates. An admin uploads and exports too."
_Curates = Annotated[bool, typer.Option("--curates", help="This admin also curates, so proposals wait for their vote.")]


@app.command()
def add(
    name: str,
    workspace: options.Workspace = None,
    role: Annotated[str | None, typer.Option(metavar=_ROLES, help=f"{_ROLES_HELP} By default, radiologist.")] = None,
    curates: _Curates = False,
    login: Annotated[
        str | None, typer.Option(metavar="EMAIL", help="Who they are to the hospital's sign-in, in place of a key.")
    ] = None,
) -> None:
    """Print a new reviewer's access key, or replace the key of one who has lost it."""
    reviewers = open_workspace(workspace).reviewers
    if login is not None:
        reviewers.add_login(name, login, role, curates=curates)
        note(f"{name} can now use the hospital's sign-in, as {login}, and has no access key.")
        return
    key = reviewers.add(name, role, curates=curates)
    note(f"The access key of {name}, which is shown only now:")
    print(key)


@app.command("role")
def set_role(
    name: str,
    role: Annotated[str, typer.Argument(metavar=_ROLES, help=_ROLES_HELP)],
    workspace: options.Workspace = None,
    curates: _Curates = False,
) -> None:
    """Change a reviewer's role, from their next click. Their key stays."""
    site = open_workspace(workspace)
    site.reviewers.set_role(name, role, curates=curates)
    note(f"{name} now has the role {role}.")
    _note_missing_admin(site)


@app.command()
def revoke(name: str, workspace: options.Workspace = None) -> None:
    """End a reviewer's access at once. Their settled decisions stay."""
    site = open_workspace(workspace)
    site.reviewers.revoke(name)
    note(f"{name} can no longer sign in.")
    _note_missing_admin(site)


@app.command("list")
def list_(workspace: options.Workspace = None) -> None:
    """List the reviewers, a line each: the name, the role and any login, with tabs between."""
    for account in open_workspace(workspace).reviewers.accounts():
        fields = [account.name, account.describe_role(), account.login]
        print("\t".join(field for field in fields if field))


@app.command()
def log(workspace: options.Workspace = None, output: options.Output = None) -> None:
    """Show who signed in, exported or downloaded, and whose access was changed."""
    from hilum.files import check_outputs, write_table

    check_outputs([output], inputs=[])
    entries = open_workspace(workspace).reviewers.log.table()
    if output:
        write_table(entries, output)
    else:
        show_table(entries)


def _note_missing_admin(site: "hilum.Workspace") -> None:
    if not any(account.role == "admin" for account in site.reviewers.accounts()):
        note(f"Nobody may upload or export in the app. To become its admin, run: {site.reviewers.command_for_owner()}")
