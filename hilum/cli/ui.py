"""`hilum ui`."""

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

_EVERY_ADDRESS = ("0.0.0.0", "::")
_BROWSER_DELAY_SECONDS = 2  # for the server to start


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
    scheme = "https" if cert else "http"
    address = f"{scheme}://{_host_in_link(host)}:{port}/"
    is_first_run = not site.reviewers.names()
    if is_first_run:
        site.reviewers.add(getpass.getuser(), "admin")
    names = site.reviewers.names()
    if is_first_run or (len(names) == 1 and is_loopback(host)):
        address += f"?key={site.reviewers.one_time_key(names[0])}"
        note(f"This link signs in {names[0]}, once. For colleagues, run: hilum reviewers add NAME")
    note(f"hilum is at {address}")
    if sys.stderr.isatty() and is_loopback(host):
        threading.Timer(_BROWSER_DELAY_SECONDS, webbrowser.open, [address]).start()
    serve(site.path, host, port, cert=cert, key=key)


def _host_in_link(host: str) -> str:
    if host in _EVERY_ADDRESS:
        return "127.0.0.1"
    is_ipv6 = ":" in host
    return f"[{host}]" if is_ipv6 else host
