"""The addresses outside the pages, each of which checks the browser's cookie itself."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection, Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from hilum.api.workspace import Workspace
from hilum.errors import HilumError, InputError
from hilum.labeling_ui.access import cookie_name
from hilum.labeling_ui.downloads import DATASHEET, ZIP, check_not_blind, dataset_named, zip_chunks
from hilum.workspace.accounts import Role

_DOWNLOADS = "download"
_STREAMLIT_MEDIA = "/media/"
_STREAMLIT_UPLOADS = "/_stcore/upload_file/"
_FORBIDDEN = 403
_MEDIA_TYPES = {DATASHEET: "text/html", ZIP: "application/zip"}
_LEAVE_NO_COPY = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}  # in a cache, or on nginx's disk


def download_address(dataset: Path, file: str) -> str:
    """Relative to any page."""
    return f"{_DOWNLOADS}/{quote(dataset.name)}/{file}"


def download_route(workspace: Workspace) -> Route:
    def download(request: Request) -> Response:
        try:
            return _download(workspace, request)
        except HilumError as error:
            return PlainTextResponse(str(error), _FORBIDDEN)

    return Route(f"/{_DOWNLOADS}/{{dataset}}/{{file}}", download)


class StreamlitGate:
    """Streamlit gives its media to anyone who has the address, and takes an upload from any open tab."""

    def __init__(self, app: ASGIApp, workspace: Workspace) -> None:
        self._app = app
        self._workspace = workspace

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "")
        try:
            if path.startswith(_STREAMLIT_MEDIA):
                raise InputError("hilum serves nothing from this address.")
            if path.startswith(_STREAMLIT_UPLOADS):
                await run_in_threadpool(_admin_of, self._workspace, HTTPConnection(scope))
        except HilumError as error:
            await PlainTextResponse(str(error), _FORBIDDEN)(scope, receive, send)
            return
        await self._app(scope, receive, send)


class _Download(StreamingResponse):
    async def stream_response(self, send: Send) -> None:
        """An answer that is left unfinished makes the browser call the download failed."""
        with suppress(HilumError):
            await super().stream_response(send)


def _admin_of(workspace: Workspace, request: HTTPConnection) -> str:
    return workspace.reviewers.permit(request.cookies.get(cookie_name(workspace.path), ""), Role.ADMIN)


def _download(workspace: Workspace, request: Request) -> Response:
    admin = _admin_of(workspace, request)
    check_not_blind(workspace, admin)
    dataset = dataset_named(workspace, request.path_params["dataset"])
    file = request.path_params["file"]
    is_offered = file == ZIP or (file == DATASHEET and (dataset / file).is_file())
    if not is_offered:
        raise InputError("A dataset has no such download. Choose one on the Export page.")
    saved_as = f"{dataset.name}.zip" if file == ZIP else file
    headers = {"Content-Disposition": f"attachment; filename*=utf-8''{quote(saved_as)}", **_LEAVE_NO_COPY}

    def chunks() -> Iterator[bytes]:
        for chunk in zip_chunks(dataset) if file == ZIP else [(dataset / file).read_bytes()]:
            _admin_of(workspace, request)  # a large download may outlast its session
            yield chunk

    workspace.reviewers.log.record("download", str(dataset if file == ZIP else dataset / file), by=admin)
    return _Download(chunks(), media_type=_MEDIA_TYPES[file], headers=headers)
