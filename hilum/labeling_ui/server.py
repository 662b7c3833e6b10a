"""Start the server, with settings that no Streamlit file or variable on the machine can loosen."""

import os
import socket
import ssl
from pathlib import Path

from hilum.api.workspace import Workspace
from hilum.errors import InputError, reason_of
from hilum.labeling_ui.addresses import is_loopback
from hilum.labeling_ui.hospital_sign_in import Provider
from hilum.labeling_ui.theme import THEME

_SETTINGS = {
    "browser.gatherUsageStats": False,
    "client.disableDataExport": True,  # a download of a table would not be safe to open in a spreadsheet
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "minimal",
    "global.developmentMode": False,
    "global.disableWidgetStateDuplicationWarning": True,  # st.pagination has a default even when it is given none
    "logger.enableRich": False,
    "logger.hideWelcomeMessage": True,
    "logger.level": "warning",
    "runner.magicEnabled": False,
    "runner.postScriptGC": False,  # a full collection after every key press would take longer than the press
    "runner.fastReruns": False,  # so that a click never cuts short the saving of the one before
    "secrets.files": [],
    "server.baseUrlPath": "",  # routes.py guards Streamlit's addresses by their paths
    "server.enableAgentApi": False,
    "server.enableCORS": True,
    "server.enableStaticServing": False,
    "server.enableXsrfProtection": True,
    "server.fileWatcherType": "none",
    "server.headless": True,
    "server.maxUploadSize": 500,  # MB
    "server.trustedUserHeaders": "{}",  # or a request's header could pass for the answer of the hospital's sign-in
}


def check_server(host: str, port: int, *, cert: Path | None, key: Path | None, behind_proxy: bool) -> None:
    """Refuse to serve where that would fail, or would send reports over a network unencrypted."""
    if bool(cert) != bool(key):
        raise InputError("HTTPS needs both --cert and --key.")
    if not (cert or behind_proxy or is_loopback(host)):
        raise InputError(f"On {host}, reports would cross the network unencrypted. Give --cert and --key for HTTPS.")
    if cert and key:
        _check_certificate(cert, key)
    _check_address(host, port)


def _check_certificate(cert: Path, key: Path) -> None:
    try:
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        context.load_cert_chain(cert, key, password="")
    except OSError as error:
        raise InputError(
            f"{cert} and {key} are not a certificate and its key ({reason_of(error)}). "
            "Give PEM files with no passphrase."
        ) from error


def _check_address(host: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        raise InputError(
            f"Cannot serve on {host}:{port}: {error.strerror}. Choose another --host or --port."
        ) from error


def serve(
    path: Path, host: str, port: int, *, address: str, cert: Path | None, key: Path | None, provider: Provider | None
) -> None:
    """Serve the app for the workspace in this folder, until the process is stopped. Reviewers open `address`."""
    import streamlit as st
    from starlette.middleware import Middleware
    from streamlit import net_util

    from hilum.labeling_ui.access import WORKSPACE_VARIABLE
    from hilum.labeling_ui.closed_tabs import DropMessagesToClosedTabs
    from hilum.labeling_ui.routes import StreamlitGate, download_route

    # Streamlit would ask a public service for this machine's address whenever another origin connects.
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
    net_util.get_internal_ip = lambda: None

    settings = _SETTINGS | THEME | {"server.address": host, "server.port": port}
    settings |= {"server.corsAllowedOrigins": [address.rstrip("/")]}  # for a proxy that gives its own Host header
    if cert:
        settings |= {"server.sslCertFile": str(cert), "server.sslKeyFile": str(key)}

    os.environ[WORKSPACE_VARIABLE] = str(path)
    workspace = Workspace(path)
    app = st.App(
        Path(__file__).with_name("app.py"),
        secrets=provider.streamlit_secrets() if provider else None,
        routes=[download_route(workspace)],
        middleware=[Middleware(StreamlitGate, workspace=workspace), Middleware(DropMessagesToClosedTabs)],
    )
    app.run(config=settings)
