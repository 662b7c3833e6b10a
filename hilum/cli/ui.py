"""`hilum ui`, and the reviewers who may sign in to it."""

import getpass
import sys
import threading
import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from hilum.cli import options
from hilum.cli.options import open_workspace
from hilum.cli.terminal import note

reviewers = typer.Typer(no_args_is_help=True, help="Say who may sign in to the review app.")


def ui(
    workspace: options.Workspace = None,
    host: Annotated[
        str, typer.Option(help="The address to serve on. Any but this machine's needs HTTPS.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8501,
    cert: Annotated[Path | None, typer.Option(help="The certificate for HTTPS, as PEM.")] = None,
    key: Annotated[Path | None, typer.Option(help="The certificate's private key, as PEM.")] = None,
    behind_proxy: Annotated[
        bool, typer.Option("--behind-proxy", help="Allow plain HTTP on any address, as in a container or behind HTTPS.")
    ] = False,
) -> None:
    """Serve the review app."""
    from hilum.labeling_ui.server import check_server, is_loopback, serve

    site = open_workspace(workspace)
    check_server(host, port, cert=cert, key=key, behind_proxy=behind_proxy)
    shown = "127.0.0.1" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    address = f"{'https' if cert else 'http'}://{shown}:{port}/"
    is_first_run = not site.reviewers.names()
    if is_first_run:
        site.reviewers.add(getpass.getuser())
    names = site.reviewers.names()
    if is_first_run or (len(names) == 1 and is_loopback(host)):
        address += f"?key={site.reviewers.one_time_key(names[0])}"
        note(f"This link signs in {names[0]}, once. For colleagues, run: hilum reviewers add NAME")
    note(f"hilum is at {address}")
    if sys.stderr.isatty() and is_loopback(host):
        threading.Timer(2, webbrowser.open, [address]).start()
    serve(site.path, host, port, cert=cert, key=key)


@reviewers.command()
def add(name: str, workspace: options.Workspace = None) -> None:
    """Print a new reviewer's access key, or replace the key of one who has lost it."""
    key = open_workspace(workspace).reviewers.add(name)
    note(f"The access key of {name}, which is shown only now:")
    print(key)


@reviewers.command()
def revoke(name: str, workspace: options.Workspace = None) -> None:
    """End a reviewer's access at once. Their settled decisions stay."""
    open_workspace(workspace).reviewers.revoke(name)
    note(f"{name} can no longer sign in.")


@reviewers.command("list")
def list_(workspace: options.Workspace = None) -> None:
    """List the reviewers."""
    for name in open_workspace(workspace).reviewers.names():
        print(name)
