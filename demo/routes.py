"""The page's own routes, under /zoo. They are not part of the public API."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import anyio
import pydantic
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from bench import pictures
from demo import benchmarks, compare, draw, inside, messages
from demo.measuring import Measuring
from demo.menu import Menu
from zoo.errors import ZooError

STATIC = Path(__file__).parent / "static"
BUSY = "The server is busy: its queue is full. Trying again."


class Lane:
    """Work of one weight, so that a photo or a look inside never holds up a stroke."""

    def __init__(self, at_once: int, waiting: int) -> None:
        self._workers = anyio.CapacityLimiter(at_once)
        self._places = at_once + waiting

    def route(
        self, path: str, work: Callable[[Request, bytes], Any], method: str = "POST"
    ) -> Route:
        async def endpoint(request: Request) -> Response:
            # A photo takes its place before it is received, which bounds the memory for uploads.
            if not self._places:
                async for _ in request.stream():
                    pass
                return JSONResponse({"error": BUSY}, 503)
            self._places -= 1
            try:
                with anyio.fail_after(120):
                    body = await request.body()
                return await anyio.to_thread.run_sync(
                    _respond, work, request, body, limiter=self._workers
                )
            except (TimeoutError, ClientDisconnect):
                return JSONResponse({"error": "The request did not arrive whole."}, 408)
            finally:
                self._places += 1

        return Route(f"/zoo/{path}", endpoint, methods=[method])


def _respond(work: Callable[[Request, bytes], Any], request: Request, body: bytes) -> Response:
    try:
        result = work(request, body)
    except pydantic.ValidationError as error:
        first = error.errors(include_input=False)[0]
        place = ".".join(map(str, first["loc"]))[:80] or "the body"
        return JSONResponse(
            {"error": f"That request is malformed, in {place}: {first['msg']}."}, 400
        )
    except ZooError as error:
        return JSONResponse({"error": str(error)}, 400)
    return result if isinstance(result, Response) else JSONResponse(result)


def routes(menu: Menu) -> list[BaseRoute]:
    strokes, photos, extras = Lane(2, 96), Lane(1, 12), Lane(1, 48)
    measuring = Measuring()

    def posted(work: Callable[[Menu, Any], Any], kind: type[messages.Message]) -> Any:
        return lambda _, body: work(menu, kind.model_validate_json(body))

    def photo(request: Request, body: bytes) -> Any:
        given = request.query_params
        return draw.read_photo(
            menu, given.get("variant", ""), given.get("name", "The file")[:100], body
        )

    def example(request: Request, _: bytes) -> Response:
        return Response(pictures.png(draw.example(**request.path_params)), media_type="image/png")

    def details(request: Request, _: bytes) -> Any:
        return benchmarks.details(menu, request.query_params.get("variant", ""))

    def download(*_: object) -> Response:
        headers = {"Content-Disposition": 'attachment; filename="results.csv"'}
        return Response(benchmarks.download(), headers=headers, media_type="text/csv")

    return [
        strokes.route("variants", lambda *_: benchmarks.variants(menu), "GET"),
        strokes.route("strokes", posted(draw.read_strokes, messages.Drawing)),
        photos.route("photo", photo),
        extras.route("again", posted(draw.read_again, messages.Rereading)),
        extras.route("example/{kind}/{number:int}", example, "GET"),
        extras.route("compare", posted(compare.compare, messages.FoundMessage)),
        extras.route("inside", posted(inside.look, messages.Probe)),
        extras.route("benchmarks", lambda *_: benchmarks.overview(), "GET"),
        extras.route("details", details, "GET"),
        extras.route("results.csv", download, "GET"),
        extras.route("measure", lambda *_: measuring.start()),
        extras.route("measure", lambda *_: measuring.status(), "GET"),
        # Gradio would serve uploads back from here, and fetch any address for whoever asks.
        Route("/gradio_api/file{rest:path}", Response(status_code=404)),
        Mount("/zoo/static", StaticFiles(directory=STATIC)),
    ]
