"""Serves the page and its requests over HTTP."""

from __future__ import annotations

import asyncio
import json
import signal
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler

from ..errors import MediaError, RoadsegError
from ..media.samples.document import as_mapping
from .access import Access
from .session import Session

_STATIC = Path(__file__).with_name("static")
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


def serve(
    session: Session, access: Access, host: str, port: int, ready: Callable[[str], None]
) -> None:
    """Serve until Ctrl-C or SIGTERM. `ready` is given the page's address."""
    with ThreadPoolExecutor(1) as worker, ThreadPoolExecutor(1) as illustrator:
        app = _application(session, access, worker, illustrator)
        with suppress(KeyboardInterrupt):
            asyncio.run(_listen(app, host, port, lambda root: ready(f"{root}{access.prefix}/")))


async def _listen(app: web.Application, host: str, port: int, ready: Callable[[str], None]) -> None:
    stopped = asyncio.Event()
    with suppress(NotImplementedError):  # On Windows, Ctrl-C raises instead.
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stopped.set)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except (OSError, OverflowError, UnicodeError) as error:
            advice = "choose another with --host or --port"
            raise MediaError(f"cannot listen on {host}, port {port} ({error}): {advice}") from error
        ready(f"http://{f'[{host}]' if ':' in host else host}:{runner.addresses[0][1]}")
        await stopped.wait()
    finally:
        await runner.cleanup()


def _application(
    session: Session, access: Access, worker: ThreadPoolExecutor, illustrator: ThreadPoolExecutor
) -> web.Application:
    """`worker` takes views and edits in turn. Thumbnails do not wait among them."""
    files = {path.name: path for path in _STATIC.iterdir() if path.suffix in _TYPES}

    async def on(thread: ThreadPoolExecutor, job: Callable[..., Any], *arguments: Any) -> Any:
        return await asyncio.get_running_loop().run_in_executor(thread, job, *arguments)

    async def static(request: web.Request) -> web.Response:
        path = files.get(request.match_info["name"] or "index.html")
        if path is None:
            raise web.HTTPNotFound
        return web.Response(
            body=path.read_bytes(), content_type=_TYPES[path.suffix], charset="utf-8"
        )

    async def state(_: web.Request) -> web.Response:
        return web.json_response(session.describe())

    async def view(request: web.Request) -> web.Response:
        if shown := await on(worker, session.view, await _body(request)):
            headers = {"X-Facts": json.dumps(shown[1])}
            return web.Response(body=shown[0], content_type="image/jpeg", headers=headers)
        return web.Response(status=204)

    async def edit(request: web.Request) -> web.Response:
        action = request.match_info["action"]
        return web.json_response(await on(worker, session.edit, action, await _body(request)))

    async def thumbnail(request: web.Request) -> web.Response:
        picture = await on(illustrator, session.thumbnail, int(request.match_info["id"]))
        return web.Response(body=picture, content_type="image/jpeg")

    async def histogram(request: web.Request) -> web.Response:
        picture = await on(illustrator, session.histogram, request.query.get("target", ""))
        return web.Response(body=picture, content_type="image/png")

    app = web.Application(middlewares=[access.guard, _errors_as_messages])
    app.add_routes(
        [
            web.get(access.prefix + "/{name:[^/]*}", static),
            web.get(access.prefix + "/api/state", state),
            web.get(access.prefix + "/api/thumbnail/{id:[0-9]{1,10}}", thumbnail),
            web.get(access.prefix + "/api/histogram", histogram),
            web.post(access.prefix + "/api/view", view),
            web.post(access.prefix + "/api/{action:add|remove|undo|save}", edit),
        ]
    )
    return app


async def _body(request: web.Request) -> dict[str, Any]:
    try:
        return as_mapping("a request", json.loads(await request.read()))
    except (ValueError, RecursionError) as error:
        raise MediaError("the request is not valid JSON") from error


@web.middleware
async def _errors_as_messages(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except RoadsegError as error:
        return web.Response(status=400, text=str(error).encode(errors="replace").decode())
