"""`hilum ui`."""

import sys
import threading
import webbrowser
from pathlib import Path
from typing import Annotated

import typer

import hilum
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
    url: Annotated[
        str | None, typer.Option(envvar="HILUM_URL", help="The address that reviewers open, if it is not --host's.")
    ] = None,
    oidc_issuer: Annotated[
        str | None,
        typer.Option(
            envvar="HILUM_OIDC_ISSUER",
            metavar="URL",
            help="The hospital's OpenID Connect provider. Put the client's secret in HILUM_OIDC_CLIENT_SECRET.",
        ),
    ] = None,
    oidc_client_id: Annotated[
        str | None, typer.Option(envvar="HILUM_OIDC_CLIENT_ID", metavar="ID", help="What that provider calls hilum.")
    ] = None,
    oidc_claim: Annotated[
        str, typer.Option(envvar="HILUM_OIDC_CLAIM", metavar="NAME", help="The claim that holds a reviewer's --login.")
    ] = "email",
) -> None:
    """Serve the review app."""
    from hilum.labeling_ui.addresses import is_loopback, public_address
    from hilum.labeling_ui.hospital_sign_in import provider_at
    from hilum.labeling_ui.server import check_server, serve

    site = open_workspace(workspace)
    check_server(host, port, cert=cert, key=key, behind_proxy=behind_proxy)
    scheme = "https" if cert else "http"
    address = public_address(url) if url else f"{scheme}://{_host_in_link(host)}:{port}/"
    provider = provider_at(oidc_issuer, oidc_client_id, oidc_claim, address) if oidc_issuer or oidc_client_id else None
    if provider:
        note(f"The provider must allow the redirect URI {provider.redirect_uri}")
    link = address + _let_owner_in(site, is_local=is_loopback(host))
    note(f"hilum is at {link}")
    if sys.stderr.isatty() and is_loopback(host):
        threading.Timer(_BROWSER_DELAY_SECONDS, webbrowser.open, [link]).start()
    serve(site.path, host, port, address=address, cert=cert, key=key, provider=provider)


def _let_owner_in(site: "hilum.Workspace", *, is_local: bool) -> str:
    """Say how to get in. Returns what makes the address a link that signs in, for a first or only reviewer."""
    reviewers = site.reviewers
    is_first_run = not reviewers.names()
    if is_first_run:
        reviewers.add_owner()
    names = reviewers.names()
    note(f"To add a colleague, run: {reviewers.command_to_add('NAME')}")
    note(f"To get a key for yourself, as an admin, run: {reviewers.command_for_owner()}")
    if not (is_first_run or (len(names) == 1 and is_local)):
        return ""
    note(f"This link signs in {names[0]}, once.")
    return f"?key={reviewers.one_time_key(names[0])}"


def _host_in_link(host: str) -> str:
    if host in _EVERY_ADDRESS:
        return "127.0.0.1"
    is_ipv6 = ":" in host
    return f"[{host}]" if is_ipv6 else host
