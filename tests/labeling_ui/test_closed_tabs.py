"""A tab that closes while it is being sent something."""

import asyncio

import pytest
from starlette.websockets import WebSocket, WebSocketDisconnect
from uvicorn.protocols.utils import ClientDisconnected

from hilum.labeling_ui.closed_tabs import DropMessagesToClosedTabs


def serve_until_sending_fails(error):
    incoming = iter([{"type": "websocket.connect"}, {"type": "websocket.disconnect", "code": 1001}])

    async def receive():
        return next(incoming)

    async def send(message):
        if message["type"] == "websocket.send":
            raise error

    async def app(scope, receive, send):
        websocket = WebSocket(scope, receive, send)
        await websocket.accept()
        await websocket.send_bytes(b"a page")
        await websocket.receive_bytes()

    asyncio.run(DropMessagesToClosedTabs(app)({"type": "websocket"}, receive, send))


def test_the_next_read_learns_that_the_tab_has_gone():
    with pytest.raises(WebSocketDisconnect) as raised:
        serve_until_sending_fails(ClientDisconnected())
    assert raised.value.code == 1001


def test_any_other_error_is_still_raised():
    with pytest.raises(RuntimeError, match="a fault"):
        serve_until_sending_fails(RuntimeError("a fault"))
