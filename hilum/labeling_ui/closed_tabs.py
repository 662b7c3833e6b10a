"""Let a tab close while the server is sending to it."""

from contextlib import suppress

from starlette.types import ASGIApp, Message, Receive, Scope, Send


class DropMessagesToClosedTabs:
    """A failed send makes Starlette's next read raise an error that Streamlit takes for a fault, with a traceback.

    With the message dropped, that read is told of the disconnection in the usual way.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_if_open(message: Message) -> None:
            with suppress(OSError):  # which is how ASGI says that the connection has closed
                await send(message)

        await self._app(scope, receive, send_if_open if scope["type"] == "websocket" else send)
