"""Who may use the page. It can change what a drone steers by, so other web sites may not."""

from __future__ import annotations

import ipaddress
import secrets
from dataclasses import dataclass

from aiohttp import web
from aiohttp.typedefs import Handler

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@dataclass(frozen=True)
class Access:
    """With a token, the page is under /TOKEN/. A cookie would reach the host's other ports too."""

    token: str = ""

    @classmethod
    def for_host(cls, host: str, *, with_token: bool = False) -> Access:
        return cls(secrets.token_urlsafe(16) if with_token or not is_loopback(host) else "")

    @property
    def prefix(self) -> str:
        return f"/{self.token}" if self.token else ""

    @web.middleware
    async def guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if complaint := self._complaint(request):
            return web.Response(status=403, text=complaint, headers=_HEADERS)
        response = await handler(request)
        response.headers.update(_HEADERS)
        return response

    def _complaint(self, request: web.Request) -> str:
        host = request.headers.get("Host", "")
        if self.token:
            given = request.path.split("/")[1:2] or [""]
            if not secrets.compare_digest(given[0].encode(errors="replace"), self.token.encode()):
                return "Open the whole address that roadseg teach printed: it holds a token."
        elif not is_loopback(_without_port(host)):
            return "This page answers only to localhost."
        if request.headers.get("Origin", f"http://{host}").partition("://")[2] != host:
            return "Other sites may not use this page."
        # A site can send a form anywhere, but JSON only after asking, which is never granted.
        if request.method == "POST" and request.content_type != "application/json":
            return "A request must be JSON."
        return ""


def _without_port(host: str) -> str:
    return host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
