"""A limit on the size of every request. Gradio has one for uploads alone."""

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from zoo.reading.decode import MOST_BYTES

_MOST_JSON = 4_000_000
_FORM_OVERHEAD = 10_000


class BodyLimit:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        is_file = scope["path"].endswith(("/zoo/photo", "/gradio_api/upload"))
        limit = MOST_BYTES + _FORM_OVERHEAD if is_file else _MOST_JSON
        reason = f"That is too large. The limit is {limit // 10**6} MB."
        if int(Headers(scope=scope).get("content-length", 0)) > limit:
            return await JSONResponse({"error": reason}, 413)(scope, receive, send)
        received = 0

        async def counted() -> Message:  # For a body that does not state its length.
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise HTTPException(413, reason)
            return message

        return await self._app(scope, counted, send)
